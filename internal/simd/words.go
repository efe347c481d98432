package simd

import "math/bits"

// Words weighs pairs of words, packed into 64 bits, by their Hamming distance.
type Words struct {
	// high has the highest bit of each letter, and low the rest.
	high, low uint64
	weights   [65]uint64
	far       uint64
}

// NewWords describes words of k letters of width bits. Distances beyond the
// weights weigh nothing.
func NewWords(k, width int, weights []uint64) *Words {
	w := &Words{far: uint64(len(weights))}
	for p := range k {
		w.high |= 1 << (p*width + width - 1)
	}
	w.low = w.high - w.high>>(width-1)
	copy(w.weights[:], weights)
	return w
}

// Weight returns the weight of two words, given their XOR. Adding the low bits
// carries into the high bit of each letter that differs.
func (w *Words) Weight(xor uint64) uint64 {
	return w.weights[bits.OnesCount64((xor&w.low+w.low|xor)&w.high)]
}

// Sum returns the total weight of a word against some others.
func (w *Words) Sum(word uint64, others []uint64) (sum uint64) {
	if n := len(others) &^ 3; AVX2 && n > 0 {
		sum, others = weighWords(others[:n], &w.weights, word, w.high, w.low, w.far), others[n:]
	}
	for _, other := range others {
		sum += w.Weight(word ^ other)
	}
	return sum
}
