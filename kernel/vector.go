package kernel

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/simd"
)

// Linear returns the dot product of vectors. Vectors of unequal length have no value.
func Linear() Kernel[[]float64] { return onVectors(simd.Dot) }

// Polynomial returns (x . z + c)^degree, for degree >= 1 and c >= 0.
func Polynomial(degree int, c float64) (Kernel[[]float64], error) {
	if degree < 1 {
		return nil, fmt.Errorf("poly: degree must be at least 1, not %d", degree)
	}
	if !(c >= 0) || math.IsInf(c, 0) {
		return nil, fmt.Errorf("poly: c must be finite and not negative, not %v", c)
	}
	return Transform(Linear(), func(v float64) float64 { return math.Pow(v+c, float64(degree)) }), nil
}

// Gaussian returns exp(-|x - z|^2 / 2 sigma^2).
func Gaussian(sigma float64) (Kernel[[]float64], error) {
	if !(sigma >= 1e-150 && sigma <= 1e150) {
		return nil, fmt.Errorf("gaussian: sigma must be positive (1e-150 to 1e150), not %v", sigma)
	}
	factor := -1 / (2 * sigma * sigma)
	return Transform(onVectors(simd.SquaredDistance), func(v float64) float64 { return math.Exp(factor * v) }), nil
}

// onVectors is a function of two vectors of one length.
type onVectors func(x, z []float64) float64

func (f onVectors) Eval(x, z []float64) float64 {
	if len(x) != len(z) {
		return math.NaN()
	}
	return f(x, z)
}

func (f onVectors) Prepare(_ context.Context, columns [][]float64, _ Options) (Columns[[]float64], error) {
	// Each column is read once for a few rows, which stay in cache.
	const together = 4
	return fillFunc[[]float64](func(ctx context.Context, dst *mat.Dense, rows [][]float64, first int) error {
		_, width := dst.Dims()
		for top := 0; top < len(rows) && ctx.Err() == nil; top += together {
			for j, z := range columns[first : first+width] {
				for i := top; i < min(len(rows), top+together); i++ {
					if len(rows[i]) != len(z) {
						return fmt.Errorf("kernel: vectors of lengths %d and %d", len(rows[i]), len(z))
					}
					dst.Set(i, j, f(rows[i], z))
				}
			}
		}
		return ctx.Err()
	}), nil
}
