package seqkernel

// The distance of two packed words depends only on their XOR, so summing weights by
// distance over many words is a convolution, which the Walsh-Hadamard transform makes
// a product.

import (
	"github.com/mercer/mercer/internal/simd"
)

// maxFullBits is the widest packed word for which every value is given a place.
const maxFullBits = 22

// eigenvalues returns the transform of the weights of two windows by their XOR. Its value
// at a place depends on how many letters there are not zero: a mask adds to it only if it
// hides none of those.
func (h *hamming) eigenvalues() *simd.Words {
	values := make([]uint64, h.k+1)
	for letters := range values {
		for _, m := range h.words.masks {
			if first := uint64(1)<<(letters*h.width) - 1; m.keep&first == first {
				values[letters] += m.weight << ((h.k - m.letters) * h.width)
			}
		}
	}
	return simd.NewWords(h.k, h.width, values)
}

// hadamard transforms values in place.
func hadamard(values []float64) {
	const block = 16
	if len(values) < block {
		hadamardOfRuns(values, 1)
		return
	}
	for rest := values; len(rest) > 0; rest = rest[block:] {
		v := (*[block]float64)(rest)
		for i := 0; i < block; i += 4 {
			v[i], v[i+1], v[i+2], v[i+3] = hadamardOfFour(v[i], v[i+1], v[i+2], v[i+3])
		}
		for i := range 4 {
			v[i], v[i+4], v[i+8], v[i+12] = hadamardOfFour(v[i], v[i+4], v[i+8], v[i+12])
		}
	}
	hadamardOfRuns(values, block)
}

func hadamardOfFour[T float64 | uint64](a, b, c, d T) (_, _, _, _ T) {
	a, b, c, d = a+b, a-b, c+d, c-d
	return a + c, b + d, a - c, b - d
}

// hadamardOfRuns treats each run of values as one element. It goes depth first, so
// that small blocks stay in cache.
func hadamardOfRuns(values []float64, run int) {
	front, back := values[:len(values)/2], values[len(values)/2:]
	if len(front) > run {
		hadamardOfRuns(front, run)
		hadamardOfRuns(back, run)
	}
	if len(front) >= run {
		simd.Butterfly(front, back)
	}
}
