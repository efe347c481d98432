package seqkernel

import (
	"math"

	"github.com/mercer/mercer/internal/simd"
)

const (
	// maxCountedLength keeps a word's count within 32 bits, on both strands.
	maxCountedLength = 1 << 30
	// maxMasks bounds the index; past it sliding takes over.
	maxMasks = 1 << 12
)

// hamming is a kernel that weighs pairs of windows by their Hamming distance.
type hamming struct {
	k, size     int
	width       int      // bits to a letter
	weights     []uint64 // by distance, largest first
	bothStrands bool
	// words and packed are nil when a window does not fit in 64 bits or has too many masks.
	words  *vocabulary
	packed *simd.Words
	// countedPlaces is words.places().
	countedPlaces float64
	// spreader is nil unless every possible word can be given a place.
	spreader *spreader
	// route is taken wherever it is possible; tests set it.
	route route
}

func newHamming(letters *coder, k int, weights []uint64, bothStrands bool) coded {
	if bothStrands {
		// Two strands against two is twice two strands against one.
		for d := range weights {
			weights[d] *= 2
		}
	}
	h := &hamming{k: k, size: letters.size, width: letters.width(), weights: weights, bothStrands: bothStrands}
	if width := h.width; width*k <= 64 {
		if masks := h.masks(width); masks != nil {
			h.packed = simd.NewWords(k, width, weights)
			h.words = &vocabulary{masks: masks, size: h.size, width: width, spell: func(codes []byte) []uint64 { return pack(codes, k, width) }}
			h.countedPlaces = h.words.places()
		}
	}
	h.spreader = newSpreader(h)
	return coded{letters, h, maxCountedLength}
}

// masks turns weights by distance into weights by mask. Two windows at distance
// d agree under C(k-d, t-d) of the masks that hide t letters, so the weights
// follow by substitution from the largest distance down. They wrap around 2^64,
// as do the sums of them, which end up right whenever the true sum fits.
func (h *hamming) masks(width int) []mask {
	byHidden := make([]uint64, len(h.weights))
	var masks []mask
	for d := len(h.weights) - 1; d >= 0; d-- {
		byHidden[d] = h.weights[d]
		for t := d + 1; t < len(byHidden); t++ {
			byHidden[d] -= byHidden[t] * choose(h.k-d, t-d)
		}
		if byHidden[d] == 0 {
			continue
		}
		if choose(h.k, d) > uint64(maxMasks-len(masks)) {
			return nil
		}
		var hide func(keep uint64, from, left int)
		hide = func(keep uint64, from, left int) {
			if left == 0 {
				masks = append(masks, mask{keep: keep, letters: h.k - d, weight: byHidden[d]})
				return
			}
			for p := from; p+left <= h.k; p++ {
				hide(keep&^((1<<width-1)<<(p*width)), p+1, left-1)
			}
		}
		hide(math.MaxUint64, 0, d)
	}
	return masks
}

func longest(seqs [][]byte) float64 {
	n := 0
	for _, s := range seqs {
		n = max(n, len(s))
	}
	return float64(n)
}

// rowLength is about the length of a row with the strands that the kernel wants.
func (h *hamming) rowLength(length float64) float64 {
	if h.bothStrands {
		return 2*length + 1
	}
	return length
}

// strands follows each row with its reverse complement, if the kernel wants it.
func (h *hamming) strands(rows [][]byte) [][]byte {
	if !h.bothStrands {
		return rows
	}
	doubled := make([][]byte, len(rows))
	for i, x := range rows {
		both := make([]byte, 2*len(x)+1)
		both[copy(both, x)] = outside
		for p, code := range x {
			if code != outside {
				code = 3 - code
			}
			both[len(both)-1-p] = code
		}
		doubled[i] = both
	}
	return doubled
}
