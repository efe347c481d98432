package seqkernel

// The subsequence kernel of Lodhi, Saunders, Shawe-Taylor, Cristianini and
// Watkins (2002), in time O(knm) for a pair. Level l of the recurrence is
// shifted l cells along the diagonal, where its first match can be. Each level
// then overwrites the one before it in place, and the k matched letters' own
// decay, lambda^2k, is applied once at the end.

import (
	"context"
	"fmt"
	"math"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/lanes"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// maxSubsequence keeps the count of occurrences within float64 at any length.
const maxSubsequence = 32

// Subsequence returns the kernel whose feature for each word of exactly k
// letters is the sum of lambda^span over the word's occurrences as a
// subsequence, where span counts from its first letter to its last, inclusive.
// k is 1 to 32 and lambda is in (0, 1].
func Subsequence(a alphabet.Alphabet, k int, lambda float64) (kernel.Kernel[seq.Sequence], error) {
	letters, err := newCoder(a)
	if err != nil {
		return nil, fmt.Errorf("subsequence: %w", err)
	}
	if k < 1 || k > maxSubsequence {
		return nil, fmt.Errorf("subsequence: k must be 1 to %d, not %d", maxSubsequence, k)
	}
	if !(lambda > 0 && lambda <= 1) {
		return nil, fmt.Errorf("subsequence: lambda must be in (0, 1], not %v", lambda)
	}
	m := &subsequence{k: k, lambda: lambda, decay: math.Pow(lambda, float64(2*k)), vector: simd.Lanes}
	if m.decay < 1e-200 {
		return nil, fmt.Errorf("subsequence: lambda = %v underflows at k = %d; raise lambda", lambda, k)
	}
	return coded{letters, m, MaxAlignedLength}, nil
}

type subsequence struct {
	k             int
	lambda, decay float64
	vector        bool
}

func (m *subsequence) prepare(_ context.Context, columns [][]byte, _ kernel.Options) (filler, error) {
	return func(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
		tile := tileOf(columns, dst, first)
		dst.Zero()
		if m.vector {
			return m.fillLanes(ctx, dst, rows, tile)
		}
		for i, x := range rows {
			for j, z := range tile {
				dst.Set(i, j, m.pair(ctx, x, z))
			}
		}
		return ctx.Err()
	}, nil
}

// Codes that pad rows and columns; they match nothing, not even each other.
const rowPadding, columnPadding = -1, -2

func (m *subsequence) fillLanes(ctx context.Context, dst *mat.Dense, rows, columns [][]byte) error {
	const width = 4
	wide := make([][]int64, len(rows))
	for i, x := range rows {
		wide[i] = lanes.Filled(nil, len(x)+simd.StripRows, int64(rowPadding))
		spread(wide[i], x, 1)
	}
	var (
		z           []int64
		work, above []float64
	)
	for group := range lanes.Groups(columns, width, m.k) {
		longest := len(columns[group[0]])
		z = lanes.Filled(z, longest*width, columnPadding)
		for lane, j := range group {
			spread(z[lane:], columns[j], width)
		}
		stretch := (longest - m.k + 1) * width
		work = lanes.Filled(work, simd.StripRows*stretch, 1)
		for i, x := range rows {
			above = lanes.Filled(above, (m.k-1)*stretch, 0)
			var sums [width]float64
			for top := 0; top+m.k <= len(x) && ctx.Err() == nil; top += simd.StripRows {
				simd.SubsequenceStrip(&sums, work, above, wide[i][top:][:simd.StripRows+m.k-1], z, m.lambda)
			}
			for lane, j := range group {
				dst.Set(i, j, sums[lane]*m.decay)
			}
		}
	}
	return ctx.Err()
}

// spread copies the letters within the alphabet to every stride-th place of dst.
func spread(dst []int64, codes []byte, stride int) {
	for p, code := range codes {
		if code != outside {
			dst[p*stride] = int64(code)
		}
	}
}

// pair is the portable twin of fillLanes. It takes all levels of a cell together,
// which leaves k independent chains of additions along the row.
func (m *subsequence) pair(ctx context.Context, x, z []byte) float64 {
	// Without a floor, sums that decay along a row would become slow denormals.
	const floor = 1e-280
	k, lambda, columns := m.k, m.lambda, len(z)-m.k+1
	if columns < 1 {
		return 0
	}
	above := make([]float64, columns*(k-1))
	var (
		sum     float64
		storage [maxSubsequence]float64
		letters [maxSubsequence]int
	)
	across := storage[:k-1]
	for i := 0; i+k <= len(x) && ctx.Err() == nil; i++ {
		clear(across)
		for level, code := range x[i:][:k] {
			letters[level] = int(code)
			if code == outside {
				letters[level] = rowPadding
			}
		}
		for j := range columns {
			others, down := z[j:][:k], above[j*(k-1):][:k-1]
			weight := 1.0
			for level := range across {
				a := lambda*across[level] + floor
				if letters[level] == int(others[level]) {
					a += weight
				}
				weight = a + lambda*down[level]
				across[level], down[level] = a, weight
			}
			if letters[k-1] == int(others[k-1]) && weight > 1e-250 {
				sum += weight
			}
		}
	}
	return sum * m.decay
}
