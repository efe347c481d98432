package seqkernel

// Normalisation asks for each item's value against itself, to which there are quicker
// ways than the routes for a matrix.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// selfRoute returns the cheapest way for a sequence of some length.
func (h *hamming) selfRoute(length float64) route {
	// The limits keep a sum within 64 bits.
	const maxLength, maxWeight = 1 << 19, 1 << 24
	if h.words == nil {
		return byIndex
	}
	masks := float64(len(h.words.masks))
	best, least := byIndex, length*cyclesPerLookUp*masks
	consider := func(r route, cycles float64) {
		if cycles < least {
			best, least = r, cycles
		}
	}
	consider(bySpreading, h.spreader.cycles(h.rowLength(length), length))
	if length <= maxLength && h.weights[0] <= maxWeight {
		// A pair of packed windows takes about a cycle.
		consider(byPairs, length*length)
		consider(byCounting, h.countedPlaces+masks*(cyclesPerLookUp+cyclesPerCount*length))
	}
	return best
}

// self returns the value of a sequence against itself, unless it is left to the routes for a matrix.
func (h *hamming) self(x []byte) (value float64, ok bool) {
	switch h.selfRoute(float64(len(x))) {
	case byPairs:
		return h.selfByPairs(x), true
	case byCounting:
		return h.selfByCounting(x), true
	case bySpreading:
		dst := mat.NewDense(1, 1, nil)
		err := h.spreader.fill(context.Background(), dst, h.strands([][]byte{x}), [][]byte{x})
		return dst.At(0, 0), err == nil
	default:
		return 0, false
	}
}

// maxCountedWords keeps the counts under one mask within a core's cache.
const maxCountedWords = 1 << 18

// places returns how many words there can be under all masks, or +Inf if one has too many to count.
func (v vocabulary) places() (places float64) {
	for _, m := range v.masks {
		if places += v.possible(m); v.possible(m) > maxCountedWords {
			return math.Inf(1)
		}
	}
	return places
}

// selfByCounting sums the squared counts of the words under each mask. It wraps around
// as the masks' weights do.
func (h *hamming) selfByCounting(x []byte) float64 {
	v, share := h.symmetric()
	words := v.spell(x)
	var counts, numbers []uint32
	var sum uint64
	for _, m := range v.masks {
		// A share of a half is of an even weight.
		weight := uint64(int64(m.weight) * int64(2*share(m)) / 2)
		if weight == 0 {
			continue
		}
		numbering := v.numbering(m, 0)
		counts, numbers = slices.Grow(counts[:0], int(numbering.count))[:numbering.count], numbering.all(numbers, words)
		clear(counts)
		var pairs uint64
		for _, number := range numbers {
			pairs += uint64(counts[number])
			counts[number]++
		}
		sum += weight * (2*pairs + uint64(len(words)))
	}
	return float64(sum)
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
