package seqkernel

// A kernel that weighs pairs of windows by Hamming distance has three exact
// routes, and takes the one expected to be cheapest. An index of masked words
// visits only the pairs that are close. Sliding along diagonals visits every
// pair, 32 at a time in vector lanes or else one by one.

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

const (
	// maxCountedLength keeps a word's count within 32 bits, on both strands.
	maxCountedLength = 1 << 30
	// maxMasks and maxIndexBytes bound the index; past them sliding takes over.
	maxMasks      = 1 << 12
	maxIndexBytes = 1 << 30
	// maxPairCycles, some minutes, is the most that one pair may cost.
	maxPairCycles = 1e12
)

// Rough costs in processor cycles. They choose a route and never change a value.
const (
	cyclesPerLookUp       = 400
	cyclesPerPosting      = 5
	cyclesPerBitRow       = 15
	cyclesPerScalarWindow = 2.5
	cyclesPerVectorWindow = 2.7
)

type route int

const (
	cheapest route = iota
	byIndex
	byLanes
	byPairs
)

type hamming struct {
	k, size     int
	width       int      // bits to a letter
	weights     []uint64 // by distance, largest first
	bothStrands bool
	// words and packed are nil when a window does not fit in 64 bits or has too many masks.
	words  *vocabulary
	packed *simd.Words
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
		}
	}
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

// choose returns the route that costs least for each letter of a row. If spare is
// set, an index of more bytes is taken only where sliding would be far slower.
func (h *hamming) choose(columns footprint.Shape, spare int64) route {
	const farSlower = 40
	sliding := columns.Total * cyclesPerScalarWindow
	costs := map[route]float64{byPairs: sliding}
	if simd.Lanes && len(h.weights) <= 16 {
		costs[byLanes] = max(columns.Longest, columns.Total/simd.HammingLanes) * cyclesPerVectorWindow * float64(len(h.planes()))
		sliding = min(sliding, costs[byLanes])
	}
	if h.words != nil && columns.Count > 0 {
		var cycles float64
		for _, m := range h.words.masks {
			present, repeated := h.words.holders(m, columns)
			switch h.words.layout(m, columns.Total, int(columns.Count)) {
			case dense:
				cycles += cyclesPerLookUp/2 + columns.Count/simd.BitColumns*cyclesPerBitRow + cyclesPerPosting*repeated
			case listed:
				cycles += cyclesPerLookUp/2 + cyclesPerPosting*present
			case hashed:
				cycles += cyclesPerLookUp + cyclesPerPosting*present
			}
		}
		// A few masks take memory in proportion to the input itself.
		bytes := indexCost([]vocabulary{*h.words}, footprint.Shape{}, columns).Shared
		if bytes <= max(maxIndexBytes, 256*columns.Total) && (spare == 0 || bytes <= float64(spare) || sliding > farSlower*cycles) {
			costs[byIndex] = cycles
		}
	}
	if _, ok := costs[h.route]; ok {
		return h.route
	}
	best := byPairs
	for _, r := range []route{byLanes, byIndex} {
		if cost, ok := costs[r]; ok && cost < costs[best] {
			best = r
		}
	}
	return best
}

func (h *hamming) prepare(ctx context.Context, columns [][]byte, opts kernel.Options) (filler, error) {
	chosen := h.choose(footprint.Of(columns), opts.Memory)
	fill := func(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
		if chosen == byLanes {
			return h.fillLanes(ctx, dst, rows, tileOf(columns, dst, first))
		}
		return h.fillPairs(ctx, dst, rows, tileOf(columns, dst, first))
	}
	if chosen == byIndex {
		index, err := newIndex(ctx, []vocabulary{*h.words}, columns, opts.Threads)
		if err != nil {
			return nil, err
		}
		fill = index.fill
	}
	columnLength := longest(columns)
	return func(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
		rows = h.strands(rows)
		pairs := longest(rows) * columnLength
		wide := pairs*float64(h.weights[0]) >= 0x1p64
		if (wide || chosen != byIndex) && pairs*cyclesPerScalarWindow > maxPairCycles {
			return fmt.Errorf("comparing %.0f letters with %.0f would take too long with these parameters; use shorter windows, fewer mismatches or shorter sequences", longest(rows), columnLength)
		}
		if wide {
			return h.fillPairs(ctx, dst, rows, tileOf(columns, dst, first))
		}
		return fill(ctx, dst, rows, first)
	}, nil
}

func longest(seqs [][]byte) float64 {
	n := 0
	for _, s := range seqs {
		n = max(n, len(s))
	}
	return float64(n)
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
