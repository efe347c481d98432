package distkernel

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/kernel"
)

// Origin returns (k(x,z) - k(x,x0) - k(x0,z) + k(x0,x0)) / 2, which is positive
// definite exactly when k is conditionally so.
func Origin[T any](k kernel.Kernel[T], x0 T) kernel.Kernel[T] {
	return about(k, func(x T) float64 { return k.Eval(x, x0) }, k.Eval(x0, x0))
}

// MeanOrigin is [Origin] about the mean of items in feature space. Each item
// that the kernel meets is compared with all of them.
func MeanOrigin[T any](ctx context.Context, k kernel.Kernel[T], items []T, opts kernel.Options) (kernel.Kernel[T], error) {
	if len(items) == 0 {
		return nil, errors.New("origin: no items to take the mean of")
	}
	columns, err := kernel.Prepare(ctx, k, items, opts)
	if err != nil {
		return nil, err
	}
	later := context.WithoutCancel(ctx)
	toMean := func(x T) float64 {
		row := mat.NewDense(1, len(items), nil)
		if columns.Fill(later, row, []T{x}, 0) != nil {
			return math.NaN()
		}
		return linalg.Mean(row.RawRowView(0))
	}
	means, err := kernel.Diagonal(ctx, kernel.Func[T](func(x, _ T) float64 { return toMean(x) }), items, opts)
	if err != nil {
		return nil, err
	}
	return about(k, toMean, linalg.Mean(means)), nil
}

func about[T any](k kernel.Kernel[T], toOrigin func(T) float64, self float64) kernel.Kernel[T] {
	return kernel.Adjust(k, toOrigin, func(xz, x0, z0 float64) float64 { return (xz - (x0 + z0) + self) / 2 })
}
