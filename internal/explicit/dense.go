package explicit

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/simd"
)

// Dense is the matrix of the inner products of some vectors. It is a kernel.Rows.
type Dense struct {
	Features [][]float64
	// Variance is that of the items in the space that the features approximate.
	Variance float64
	diagonal []float64
}

// NewDense takes a vector for each of one or more items.
func NewDense(features [][]float64, variance float64) *Dense {
	d := &Dense{features, variance, make([]float64, len(features))}
	for i, f := range features {
		d.diagonal[i] = simd.Dot(f, f)
	}
	return d
}

// Diagonal returns each item's squared length.
func (d *Dense) Diagonal() []float64 { return d.diagonal }

// Row returns an item's inner products with all.
func (d *Dense) Row(_ context.Context, i int) ([]float64, error) {
	if i < 0 || i >= len(d.Features) {
		return nil, fmt.Errorf("kernel: no row %d among %d", i, len(d.Features))
	}
	return d.Dots(d.Features[i]), nil
}

// Dots returns each item's inner product with a vector.
func (d *Dense) Dots(vector []float64) []float64 {
	dots := make([]float64, len(d.Features))
	for i, f := range d.Features {
		dots[i] = simd.Dot(f, vector)
	}
	return dots
}

// Mul is that of [Matrix].
func (d *Dense) Mul(ctx context.Context, vector []float64, _ int) ([]float64, error) {
	return MulBySum(ctx, d.NewSum(), vector)
}

// Batched is that of [Matrix].
func (*Dense) Batched() bool { return false }

// NewSum is that of [Matrix].
func (d *Dense) NewSum() Sum { return denseSum{d.Features, make([]float64, len(d.Features[0]))} }

type denseSum struct {
	features [][]float64
	total    []float64
}

func (s denseSum) Dot(item int) float64       { return simd.Dot(s.total, s.features[item]) }
func (s denseSum) Add(item int, coef float64) { simd.Axpy(s.total, coef, s.features[item]) }

// Spectrum is the eigenpairs of a centred matrix whose values are not zero.
type Spectrum struct {
	// Values are largest first.
	Values []float64
	// ByItem has a row for each item, with its entry in every unit eigenvector.
	ByItem [][]float64
	// Means are those of the rows before centring.
	Means []float64
}

// Spectrum finds up to count leading eigenpairs, from the features' covariance.
func (d *Dense) Spectrum(ctx context.Context, count, threads int) (Spectrum, error) {
	const height, rounding = 256, 1e-12
	n, width := len(d.Features), len(d.Features[0])
	mean, covariance := make([]float64, width), linalg.NewRows(width, width)
	var noise float64
	for i, f := range d.Features {
		simd.Axpy(mean, 1/float64(n), f)
		noise += 1e-24 * d.diagonal[i]
	}
	byFeature := linalg.NewRows(width, height)
	for top := 0; top < n; top += height {
		for f, values := range byFeature {
			clear(values)
			for i, features := range d.Features[top:min(n, top+height)] {
				values[i] = features[f] - mean[f]
			}
		}
		if err := linalg.AddMul(ctx, covariance, width, linalg.RowsOf(byFeature), byFeature, threads); err != nil {
			return Spectrum{}, err
		}
	}
	values, axes, err := linalg.Eigen(ctx, covariance, true, threads)
	if err != nil {
		return Spectrum{}, err
	}
	for count = min(count, width); count > 0 && values[count-1] <= max(rounding*values[0], noise); {
		count--
	}
	s := Spectrum{values[:count], linalg.NewRows(n, count), d.Dots(mean)}
	for e, axis := range axes[:count] {
		floats.Scale(1/math.Sqrt(values[e]), axis)
	}
	return s, linalg.Project(ctx, s.ByItem, d.Features, mean, axes[:count], threads)
}
