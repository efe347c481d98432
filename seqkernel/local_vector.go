package seqkernel

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/lanes"
	"github.com/mercer/mercer/internal/simd"
)

const (
	// maxSingleExponent keeps the smallest factor clear of float32's underflow.
	maxSingleExponent = 14
	// rowsPerCall spaces the checks for overflow and cancellation.
	rowsPerCall = 32 * simd.StripRows
)

// tier aligns a row with several columns at once in one floating-point width.
type tier[F float32 | float64] struct {
	lanes int
	// An empty alignment weighs 2^-scale, which puts the bottom of the exponent
	// range to use: nothing much smaller can matter.
	scale int
	// ceiling is the largest sum accepted. No cell exceeds the sum, so below it
	// none has overflowed.
	ceiling F
	// maxLength bounds the rounding error of a long row's running sum.
	maxLength int
	advance   func(sums, state, profile []F, rows []int, open, extend, one F)
	rescales  bool
}

var (
	singleTier   = newSingleTier()
	doubleTier   = tier[float64]{4, 700, 0x1p1020, MaxAlignedLength, simd.LocalAlignment64, false}
	rescaledTier = tier[float64]{4, 940, 0x1p1020, MaxAlignedLength, simd.LocalAlignment64, true}
)

func newSingleTier() tier[float32] {
	t := tier[float32]{8, 80, 0x1p125, 2048, simd.LocalAlignment32, false}
	if simd.AVX512 {
		t.lanes, t.advance = 16, simd.LocalAlignment32x16
	}
	return t
}

// fill settles the pending entries of dst that the tier can hold.
func (t tier[F]) fill(ctx context.Context, m *local, dst *mat.Dense, rows, columns [][]byte) {
	wanted := make([][]byte, len(columns))
	used := make([]bool, m.size)
	for i, x := range rows {
		if len(x) > t.maxLength {
			continue
		}
		for j, v := range dst.RawRowView(i) {
			if math.IsNaN(v) && len(columns[j]) <= t.maxLength {
				wanted[j] = columns[j]
			}
		}
		for _, letter := range x {
			used[letter] = true
		}
	}
	var b *batch[F]
	for group := range lanes.Groups(wanted, t.lanes, 1) {
		if b == nil {
			b = newBatch(m, t, used)
		}
		b.load(columns, group)
		for i, x := range rows {
			values := dst.RawRowView(i)
			pending := func(j int) bool { return math.IsNaN(values[j]) }
			if len(x) > t.maxLength || !slices.ContainsFunc(group, pending) {
				continue
			}
			if !b.align(ctx, x, len(group)) {
				return
			}
			for lane, j := range group {
				if sum, s := float64(b.sums[lane]), b.scales[lane]; pending(j) && sum < float64(t.ceiling) && s.trusted(sum, len(x), len(columns[j])) {
					values[j] = m.value(sum, t.scale+s.exponent)
				}
			}
		}
	}
}

// batch is a group of columns laid out in lanes, with buffers to align against it.
type batch[F float32 | float64] struct {
	tier[F]
	open, extend, one F
	// weights has a row for each letter in use, and a column for each letter
	// and for padding, which weighs 0.
	weights [][]F
	slot    []int // a letter's row in weights and profile

	letters []byte // the group's, lane by lane
	// profile has a stretch of vectors for each letter in use, then one of
	// zeros for the rows that pad a strip.
	profile, state, sums []F
	rows                 []int

	scales []laneScale
	growth []float64
}

func newBatch[F float32 | float64](m *local, t tier[F], used []bool) *batch[F] {
	b := &batch[F]{tier: t, open: F(m.open), extend: F(m.extend), one: F(math.Ldexp(1, -t.scale))}
	b.slot, b.sums = make([]int, m.size), make([]F, t.lanes)
	if b.scales = make([]laneScale, t.lanes); t.rescales {
		b.growth = m.growth()
	}
	for letter, inUse := range used {
		if !inUse {
			continue
		}
		row := make([]F, m.size+1)
		for k, w := range m.row(byte(letter)) {
			row[k] = F(w)
		}
		b.slot[letter] = len(b.weights)
		b.weights = append(b.weights, row)
	}
	return b
}

func (b *batch[F]) load(columns [][]byte, group []int) {
	stretch := len(columns[group[0]]) * b.lanes
	b.letters = lanes.Filled(b.letters, stretch, byte(len(b.slot)))
	for lane, j := range group {
		for p, letter := range columns[j] {
			b.letters[p*b.lanes+lane] = letter
		}
	}
	size := (len(b.weights) + 1) * stretch
	b.profile = slices.Grow(b.profile[:0], size)[:size]
	for slot, weights := range b.weights {
		profile := b.profile[slot*stretch:][:stretch]
		for p, letter := range b.letters[:stretch] {
			profile[p] = weights[letter]
		}
	}
	clear(b.profile[size-stretch:])
	b.state = slices.Grow(b.state[:0], 2*stretch)[:2*stretch]
}

// align leaves the sums of x against the first live lanes in b.sums, giving up
// once all have overflowed. It reports false if ctx ended.
func (b *batch[F]) align(ctx context.Context, x []byte, live int) bool {
	clear(b.state)
	clear(b.sums)
	b.scales = lanes.Filled(b.scales, b.lanes, laneScale{stray: math.Inf(-1)})
	stretch := len(b.letters)
	for part := range slices.Chunk(x, rowsPerCall) {
		b.rows = b.rows[:0]
		for _, letter := range part {
			b.rows = append(b.rows, b.slot[letter]*stretch)
		}
		for len(b.rows)%simd.StripRows != 0 {
			b.rows = append(b.rows, len(b.weights)*stretch)
		}
		b.advance(b.sums, b.state, b.profile, b.rows, b.open, b.extend, b.one)
		if ctx.Err() != nil {
			return false
		}
		if b.rescales {
			b.rescale(part)
		}
		if !slices.ContainsFunc(b.sums[:live], func(sum F) bool { return sum < b.ceiling }) {
			break
		}
	}
	return true
}
