package kernel

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
)

// Map returns the kernel k(f(x), f(z)): a kernel on records from a kernel on
// one of their fields, or on features computed from them.
func Map[T, U any](k Kernel[U], f func(T) U) Kernel[T] {
	return mapped[T, U]{k, f}
}

type mapped[T, U any] struct {
	inner Kernel[U]
	f     func(T) U
}

func (m mapped[T, U]) Eval(x, z T) float64 { return m.inner.Eval(m.f(x), m.f(z)) }

func (m mapped[T, U]) Prepare(ctx context.Context, columns []T, opts Options) (Columns[T], error) {
	images, err := parallel.Map(ctx, opts.Threads, columns, m.f)
	if err != nil {
		return nil, err
	}
	inner, err := Prepare(ctx, m.inner, images, opts)
	if err != nil {
		return nil, err
	}
	return fillFunc[T](func(ctx context.Context, dst *mat.Dense, rows []T, first int) error {
		if at := partOf(columns, rows); at >= 0 {
			return inner.Fill(ctx, dst, images[at:at+len(rows)], first)
		}
		images, err := parallel.Map(ctx, 1, rows, m.f)
		if err != nil {
			return err
		}
		return inner.Fill(ctx, dst, images, first)
	}), nil
}
