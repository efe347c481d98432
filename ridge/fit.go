package ridge

// With G the inverse of the centred matrix plus the penalty, taken over vectors
// that sum to zero, the coefficients are Gy, and item i's residual when it is
// left out is (Gy)[i] / G[i][i].

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// decomposition is the centred matrix in its eigenbasis.
type decomposition struct {
	values []float64
	// byItem has a row for each item, with its entry in every eigenvector.
	byItem [][]float64
	// targets has each centred target in the eigenbasis.
	targets [][]float64
	means   []float64
	// variance was added to the eigenvalue of the constant vector, to keep it
	// apart from others near zero.
	variance float64
	// centered has the centred targets if the eigenvectors of the value 0 are left
	// out, as they are when they far outnumber the features.
	centered [][]float64
	threads  int
}

func fit(ctx context.Context, gram kernel.Rows, targets [][]float64, opts Options) ([]kernel.Expansion, Choice, error) {
	if n := len(gram.Diagonal()); n != len(targets[0]) || n < 2 {
		return nil, Choice{}, fmt.Errorf("ridge: %d labels or values for %d items; two or more of each are needed", len(targets[0]), n)
	}
	if slices.ContainsFunc(opts.Penalties, func(p float64) bool { return !(p > 0) || math.IsInf(p, 0) }) {
		return nil, Choice{}, errors.New("ridge: a penalty must be positive and finite")
	}
	d, err := decompose(ctx, gram, targets, opts.Threads)
	if err != nil {
		return nil, Choice{}, fmt.Errorf("ridge: %w", err)
	}
	penalties := opts.Penalties
	if len(penalties) == 0 {
		for power := -6.0; power <= 3; power += 0.5 {
			penalties = append(penalties, d.variance*math.Pow(10, power)-2*slices.Min(append([]float64{0}, d.values...)))
		}
	}
	best := Choice{LeaveOneOut: math.Inf(1)}
	var bestCoefs [][]float64
	for _, penalty := range penalties {
		coefs, leaveOneOut, err := d.solve(ctx, penalty)
		if err != nil {
			return nil, Choice{}, err
		}
		if leaveOneOut < best.LeaveOneOut {
			best, bestCoefs = Choice{penalty, leaveOneOut}, coefs
		}
	}
	if bestCoefs == nil {
		return nil, Choice{}, errors.New("ridge: no penalty gives a finite fit; raise it or rescale the values")
	}
	functions := make([]kernel.Expansion, len(targets))
	for t, coef := range bestCoefs {
		linalg.Center(coef)
		functions[t] = kernel.DenseExpansion(coef, linalg.Mean(targets[t])-simd.Dot(coef, d.means))
	}
	return functions, best, nil
}

func decompose(ctx context.Context, gram kernel.Rows, targets [][]float64, threads int) (*decomposition, error) {
	centered := make([][]float64, len(targets))
	for t, target := range targets {
		centered[t] = slices.Clone(target)
		linalg.Center(centered[t])
	}
	if dense, ok := gram.(*explicit.Dense); ok {
		return decomposeFeatures(ctx, dense, centered, threads)
	}
	n := len(targets[0])
	a, err := linalg.Copy(ctx, n, gram.Row, threads)
	if err != nil {
		return nil, err
	}
	d := &decomposition{means: linalg.CenterMatrix(a), threads: threads}
	for i, row := range a {
		d.variance += math.Abs(row[i]) / float64(n)
	}
	if d.variance == 0 {
		d.variance = 1
	}
	for _, row := range a {
		for j := range row {
			row[j] += d.variance / float64(n)
		}
	}
	if d.values, d.byItem, err = linalg.Eigen(ctx, a, true, threads); err != nil {
		return nil, err
	}
	d.targets, err = linalg.Mul(ctx, n, linalg.RowsOf(d.byItem), centered, threads)
	linalg.Transpose(d.byItem)
	return d, err
}

func decomposeFeatures(ctx context.Context, dense *explicit.Dense, centered [][]float64, threads int) (*decomposition, error) {
	s, err := dense.Spectrum(ctx, math.MaxInt, threads)
	if err != nil {
		return nil, err
	}
	d := &decomposition{values: s.Values, byItem: s.ByItem, means: s.Means, centered: centered, threads: threads}
	d.variance = cmp.Or(floats.Sum(s.Values)/float64(len(s.ByItem)), 1)
	d.targets, err = parallel.Map(ctx, threads, centered, func(target []float64) []float64 {
		inBasis := make([]float64, len(s.Values))
		for i, y := range target {
			simd.Axpy(inBasis, y, s.ByItem[i])
		}
		return inBasis
	})
	return d, err
}

// solve returns the coefficients of each target and their leave-one-out error.
func (d *decomposition) solve(ctx context.Context, penalty float64) ([][]float64, float64, error) {
	n := len(d.byItem)
	// G is rest times the identity, plus the eigenvectors' part, plus constant everywhere.
	rest, constant := 0.0, -1/(float64(n)*(d.variance+penalty))
	coefs := linalg.NewRows(len(d.targets), n)
	for t, target := range d.centered {
		rest, constant = 1/penalty, -1/(float64(n)*penalty)
		simd.Axpy(coefs[t], rest, target)
	}
	inverse, scaled := make([]float64, len(d.values)), linalg.NewRows(len(d.targets), len(d.values))
	for e, value := range d.values {
		inverse[e] = 1/(value+penalty) - rest
		for t, target := range d.targets {
			scaled[t][e] = target[e] * inverse[e]
		}
	}
	if err := linalg.AddMul(ctx, coefs, n, linalg.RowsOf(d.byItem), scaled, d.threads); err != nil {
		return nil, 0, err
	}
	var squares float64
	for i, row := range d.byItem {
		self := rest + constant
		for e, v := range row {
			self += v * v * inverse[e]
		}
		for _, coef := range coefs {
			squares += (coef[i] / self) * (coef[i] / self)
		}
	}
	return coefs, squares / float64(n*len(coefs)), nil
}
