package seqkernel

import (
	"math/big"
	"slices"
)

// self is the value of a sequence against itself, which normalisation asks of
// every item, if there is a quicker way to it than the routes for a matrix.
func (h *hamming) self(x []byte) (value float64, ok bool) {
	const maxLength = 1 << 19
	n := float64(len(x))
	if h.selfTransforms(n) {
		return h.selfByTransform(x), true
	}
	if !h.hasOwnSelf() || n*n > h.selfIndexCycles(n) || n > maxLength {
		return 0, false
	}
	return h.selfByPairs(x), true
}

// hasOwnSelf reports whether windows are packed, and their sums small enough to be exact.
func (h *hamming) hasOwnSelf() bool { return h.words != nil && h.weights[0] <= 1<<24 }

func (h *hamming) selfIndexCycles(length float64) float64 {
	return length * cyclesPerLookUp * float64(len(h.words.masks))
}

// selfTransforms reports whether a transform is the quickest way. A pair of packed
// windows, like a step of a transform, takes about a cycle.
func (h *hamming) selfTransforms(length float64) bool {
	bits := h.k * h.width
	return h.hasOwnSelf() && bits <= maxFullBits && 200*float64(int(1)<<bits) < min(length*length, h.selfIndexCycles(length))
}

// selfByPairs compares packed windows, and each pair only once.
func (h *hamming) selfByPairs(x []byte) float64 {
	words := pack(x, h.k, h.width)
	against := func(others []uint64) (sum uint64) {
		for i, word := range words {
			sum += 2*h.packed.Sum(word, others[:i]) + h.packed.Weight(word^others[i])
		}
		return sum
	}
	sum := against(words)
	if h.bothStrands {
		opposite := pack(h.strands([][]byte{x})[0][len(x):], h.k, h.width)
		slices.Reverse(opposite)
		sum += against(opposite)
	}
	return float64(sum)
}

// selfByTransform is for a sequence long enough to hold most words. By Parseval's
// identity the value is a sum over the transforms of the counts and of the weights,
// all of which are integers that a float holds exactly.
func (h *hamming) selfByTransform(x []byte) float64 {
	bits := h.k * h.width
	transform := func(codes []byte) []float64 {
		counts := make([]float64, 1<<bits)
		for _, word := range h.words.spell(codes) {
			counts[word]++
		}
		hadamard(counts)
		return counts
	}
	own, others := transform(x), transform(h.strands([][]byte{x})[0])
	var sum, pairs, weight big.Int
	for i, w := range h.filter() {
		if w != 0 {
			pairs.SetInt64(int64(own[i]) * int64(others[i]))
			sum.Add(&sum, weight.Mul(weight.SetInt64(int64(w)), &pairs))
		}
	}
	value, _ := sum.Rsh(&sum, uint(bits)).Float64()
	return value
}
