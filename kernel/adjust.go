package kernel

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
)

// Adjust returns the kernel combine(k(x, z), f(x), f(z)). In a matrix, f is
// called once for a column and once for a row of a block, not for every pair.
// combine should not depend on the order of its last two arguments.
func Adjust[T any](k Kernel[T], f func(T) float64, combine func(kxz, fx, fz float64) float64) Kernel[T] {
	return adjusted[T]{k, f, func(row []float64, fx float64, fz []float64) {
		for j, v := range row {
			row[j] = combine(v, fx, fz[j])
		}
	}}
}

// Normalize returns the cosine k(x, z) / sqrt(k(x, x) k(z, z)), which gives
// every item length 1 in feature space. An item whose self-value is 0 has the
// value 0 against everything.
func Normalize[T any](k Kernel[T]) Kernel[T] {
	self := func(x T) float64 { return k.Eval(x, x) }
	return adjusted[T]{k, self, func(row []float64, xx float64, zz []float64) {
		for j, v := range row {
			// One root of the product makes the diagonal exactly 1.
			if product := xx * zz[j]; product > 1e-300 && product < 1e300 && xx > 0 {
				row[j] = v / math.Sqrt(product)
			} else if xx == 0 || zz[j] == 0 {
				row[j] = 0
			} else {
				row[j] = v / (math.Sqrt(xx) * math.Sqrt(zz[j]))
			}
		}
	}}
}

type adjusted[T any] struct {
	inner Kernel[T]
	f     func(T) float64
	apply func(row []float64, fx float64, fz []float64)
}

func (a adjusted[T]) Eval(x, z T) float64 {
	value := []float64{a.inner.Eval(x, z)}
	a.apply(value, a.f(x), []float64{a.f(z)})
	return value[0]
}

func (a adjusted[T]) Prepare(ctx context.Context, columns []T, opts Options) (Columns[T], error) {
	inner, err := Prepare(ctx, a.inner, columns, opts)
	if err != nil {
		return nil, err
	}
	fz, err := parallel.Map(ctx, opts.Threads, columns, a.f)
	if err != nil {
		return nil, err
	}
	return fillFunc[T](func(ctx context.Context, dst *mat.Dense, rows []T, first int) error {
		if err := inner.Fill(ctx, dst, rows, first); err != nil {
			return err
		}
		at := partOf(columns, rows)
		for i, x := range rows {
			if at >= 0 {
				a.apply(dst.RawRowView(i), fz[at+i], fz[first:])
			} else {
				a.apply(dst.RawRowView(i), a.f(x), fz[first:])
			}
		}
		return nil
	}), nil
}
