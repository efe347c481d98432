package seqkernel

// A Hamming kernel has four exact routes, and takes the one expected to be cheapest.
// An index of masked words visits only the pairs of windows that are close. Sliding
// along diagonals visits every pair, 32 at a time in vector lanes or else one by one.
// Spreading a row over all possible words visits none.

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
	// maxIndexBytes bounds the index; past it sliding takes over.
	maxIndexBytes = 1 << 30
	// maxPairCycles, some minutes, is the most that one pair may cost.
	maxPairCycles = 1e12
)

// Rough costs in processor cycles. They choose a route and never change a value.
const (
	cyclesPerLookUp       = 400
	cyclesPerEntry        = 15
	cyclesPerCount        = 5
	cyclesPerPosting      = 5
	cyclesPerBitRow       = 12
	cyclesPerScalarWindow = 2.5
	cyclesPerVectorWindow = 2.7
	cyclesPerPlace        = 16
	cyclesPerTableWindow  = 8
)

type route int

const (
	cheapest route = iota
	byIndex
	byLanes
	byPairs
	bySpreading
	// byCounting is only for a sequence against itself.
	byCounting
)

// sliding returns the cheaper way to slide, and its cost for each letter of a row.
func (h *hamming) sliding(columns footprint.Shape) (route, float64) {
	pairs := columns.Total * cyclesPerScalarWindow
	if !simd.Lanes || len(h.weights) > 16 || h.route == byPairs {
		return byPairs, pairs
	}
	planes, _ := h.planes()
	lanes := max(columns.Longest, columns.Total/simd.HammingLanes) * cyclesPerVectorWindow * float64(len(planes))
	if lanes < pairs || h.route == byLanes {
		return byLanes, lanes
	}
	return byPairs, pairs
}

// indexCycles is the cost of the index for each letter of a row.
func (h *hamming) indexCycles(columns footprint.Shape) (cycles float64) {
	for _, m := range h.words.masks {
		present, repeated := h.words.holders(m, columns)
		switch h.words.layout(m, columns.Total, int(columns.Count)) {
		case dense:
			cycles += cyclesPerLookUp/8 + columns.Count/simd.BitColumns*cyclesPerBitRow + cyclesPerPosting*repeated
		case listed:
			cycles += cyclesPerLookUp/2 + cyclesPerPosting*present
		case hashed:
			cycles += cyclesPerLookUp + cyclesPerPosting*present
		}
	}
	return cycles
}

// choose returns the route for the rows that are not spread, and its cost for each of their
// letters. If spare is set, an index of more bytes is taken only where all else is far slower.
func (h *hamming) choose(columns footprint.Shape, spare int64) (route, float64) {
	const farSlower = 40
	slide, sliding := h.sliding(columns)
	if h.words == nil || columns.Count == 0 || (h.route != cheapest && h.route != byIndex) {
		return slide, sliding
	}
	// Rows are taken to be like the columns, of which the longest may be unlike the rest.
	usual := columns.Longest
	if columns.Count > 1 {
		usual = (columns.Total - columns.Longest) / (columns.Count - 1)
	}
	usual = h.rowLength(max(1, usual))
	lookUp := h.indexCycles(columns)
	index := lookUp + cyclesPerEntry*float64(len(h.words.masks))*columns.Total/(columns.Count*usual)
	other := min(sliding, h.spreader.cycles(usual, columns.Total)/usual)
	// A few masks take memory in proportion to the input itself.
	bytes := indexCost([]vocabulary{*h.words}, footprint.Shape{}, columns).Shared
	fits := bytes <= max(maxIndexBytes, 256*columns.Total) && (spare == 0 || bytes <= float64(spare) || other > farSlower*index)
	if fits && (index < other || h.route == byIndex) {
		return byIndex, lookUp
	}
	return slide, sliding
}

// spreads reports whether a row is better spread than taken at so many cycles a letter.
func (h *hamming) spreads(length, columnLetters, letterCycles float64) bool {
	cycles := h.spreader.cycles(length, columnLetters)
	if h.route != cheapest {
		return h.route == bySpreading && !math.IsInf(cycles, 1)
	}
	return cycles < length*letterCycles
}

func (h *hamming) prepare(ctx context.Context, columns [][]byte, opts kernel.Options) (filler, error) {
	shape := footprint.Of(columns)
	chosen, letterCycles := h.choose(shape, opts.Memory)
	fill, err := h.prepareRoute(ctx, chosen, columns, opts.Threads)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) (err error) {
		rows = h.strands(rows)
		tile := tileOf(columns, dst, first)
		letters := float64(totalLength(tile))
		spreads := func(i int) bool { return h.spreads(float64(len(rows[i])), letters, letterCycles*letters/shape.Total) }
		for top, end := 0, 0; top < len(rows) && err == nil; top = end {
			for end < len(rows) && spreads(end) == spreads(top) {
				end++
			}
			if part := dst.Slice(top, end, 0, len(tile)).(*mat.Dense); spreads(top) {
				err = h.spreader.fill(ctx, part, rows[top:end], tile)
			} else {
				err = fill(ctx, part, rows[top:end], first)
			}
		}
		return err
	}, nil
}

// prepareRoute returns a filler of rows that already have their strands.
func (h *hamming) prepareRoute(ctx context.Context, chosen route, columns [][]byte, threads int) (filler, error) {
	var words index
	if chosen == byIndex {
		var err error
		if words, err = newIndex(ctx, []vocabulary{*h.words}, columns, threads); err != nil {
			return nil, err
		}
	}
	columnLength := longest(columns)
	return func(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
		pairs := longest(rows) * columnLength
		wide := pairs*float64(h.weights[0]) >= 0x1p64
		switch {
		case (wide || chosen != byIndex) && pairs*cyclesPerScalarWindow > maxPairCycles:
			return fmt.Errorf("comparing %.0f letters with %.0f would take too long with these parameters; use shorter windows, fewer mismatches or shorter sequences", longest(rows), columnLength)
		case wide || chosen == byPairs:
			return h.fillPairs(ctx, dst, rows, tileOf(columns, dst, first))
		case chosen == byLanes:
			return h.fillLanes(ctx, dst, rows, tileOf(columns, dst, first))
		}
		return words.fill(ctx, dst, rows, first)
	}, nil
}
