package kpca

import (
	"context"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/kernel"
)

// finding is the leading eigenpairs of a centred matrix.
type finding struct {
	linalg.Pairs
	// means are those of the rows before centring.
	means []float64
	// An eigenvalue no larger than noise is zero. variance is that of the items.
	noise, variance float64
}

// search takes the method that suits how the matrix is held.
func search(ctx context.Context, gram kernel.Rows, count int, opts kernel.Options) (f finding, err error) {
	if dense, ok := gram.(*explicit.Dense); ok {
		return fromCovariance(ctx, dense, count, opts.Threads)
	}
	diagonal := gram.Diagonal()
	n := len(diagonal)
	multiply := linalg.ByRows(n, gram.Row, opts.Threads)
	if m, ok := gram.(explicit.Matrix); ok {
		multiply = func(ctx context.Context, vectors [][]float64) ([][]float64, error) {
			return explicit.MulAll(ctx, m, vectors, opts.Threads)
		}
		f.means, err = m.Mul(ctx, slices.Repeat([]float64{1 / float64(n)}, n), opts.Threads)
	} else {
		var centering kernel.Centering
		centering, err = kernel.NewCentering(ctx, gram, opts)
		f.means = centering.Means
	}
	if err != nil {
		return f, err
	}
	// Centring a matrix of equal values leaves only rounding errors of this size.
	for i, self := range diagonal {
		f.noise += 1e-14 * (math.Abs(self) + math.Abs(f.means[i]))
	}
	f.variance = linalg.Mean(diagonal) - linalg.Mean(f.means)
	f.Pairs, err = linalg.Leading(ctx, linalg.Centered(multiply, opts.Threads),
		linalg.Search{Size: n, Count: count, Tolerance: tolerance, Noise: f.noise, Threads: opts.Threads})
	return f, err
}

func fromCovariance(ctx context.Context, dense *explicit.Dense, count, threads int) (finding, error) {
	s, err := dense.Spectrum(ctx, count, threads)
	vectors := linalg.NewRows(len(s.Values), len(s.ByItem))
	for i, entries := range s.ByItem {
		for e, v := range entries {
			vectors[e][i] = v
		}
	}
	return finding{Pairs: linalg.Pairs{Values: s.Values, Vectors: vectors, Converged: true}, means: s.Means, variance: dense.Variance}, err
}
