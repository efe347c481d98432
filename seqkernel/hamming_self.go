package seqkernel

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// self is the value of a sequence against itself, which normalisation asks of
// every item, if there is a quicker way to it than the routes for a matrix.
func (h *hamming) self(x []byte) (value float64, ok bool) {
	const maxLength, maxWeight = 1 << 19, 1 << 24
	n := float64(len(x))
	if h.spreadsSelf(n) {
		dst := mat.NewDense(1, 1, nil)
		err := h.spreader.fill(context.Background(), dst, h.strands([][]byte{x}), [][]byte{x})
		return dst.At(0, 0), err == nil
	}
	// The limits keep the sum within 64 bits.
	if h.words == nil || n*n > h.selfIndexCycles(n) || n > maxLength || h.weights[0] > maxWeight {
		return 0, false
	}
	return h.selfByPairs(x), true
}

func (h *hamming) selfIndexCycles(length float64) float64 {
	return length * cyclesPerLookUp * float64(len(h.words.masks))
}

// spreadsSelf reports whether spreading is the quickest way. A pair of packed windows
// takes about a cycle.
func (h *hamming) spreadsSelf(length float64) bool {
	return h.spreader != nil && h.spreader.cycles(h.rowLength(length), length) < min(length*length, h.selfIndexCycles(length))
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
