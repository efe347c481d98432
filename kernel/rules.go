package kernel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Sum returns the sum of kernels, which joins their feature spaces.
func Sum[T any](first Kernel[T], rest ...Kernel[T]) Kernel[T] {
	return folded[T]{append([]Kernel[T]{first}, rest...), floats.Add}
}

// Product returns the product of kernels, whose features are products of theirs.
func Product[T any](first Kernel[T], rest ...Kernel[T]) Kernel[T] {
	return folded[T]{append([]Kernel[T]{first}, rest...), floats.Mul}
}

// Scale returns k times a positive factor.
func Scale[T any](k Kernel[T], factor float64) (Kernel[T], error) {
	if !(factor > 0) || math.IsInf(factor, 0) {
		return nil, fmt.Errorf("a kernel's scale must be positive and finite, not %v", factor)
	}
	return Transform(k, func(v float64) float64 { return factor * v }), nil
}

// PowerSeries returns the sum of coefficients[i] k^i. No coefficient is negative.
func PowerSeries[T any](k Kernel[T], coefficients ...float64) (Kernel[T], error) {
	if slices.ContainsFunc(coefficients, func(c float64) bool { return !(c >= 0) || math.IsInf(c, 0) }) {
		return nil, errors.New("the coefficients of a power series must be finite and not negative")
	}
	descending := slices.Clone(coefficients)
	slices.Reverse(descending)
	return Transform(k, func(v float64) (sum float64) {
		for _, c := range descending {
			sum = sum*v + c
		}
		return sum
	}), nil
}

// Conformal returns f(x) k(x, z) f(z), for any function f.
func Conformal[T any](k Kernel[T], f func(T) float64) Kernel[T] {
	return Adjust(k, f, func(v, fx, fz float64) float64 { return v * (fx * fz) })
}

// Transform returns f(k(x, z)). It is positive definite when k is and f is a
// power series without negative coefficients, as [math.Exp] is.
func Transform[T any](k Kernel[T], f func(float64) float64) Kernel[T] {
	return transformed[T]{k, f}
}

type transformed[T any] struct {
	inner Kernel[T]
	f     func(float64) float64
}

func (t transformed[T]) Eval(x, z T) float64 { return t.f(t.inner.Eval(x, z)) }

func (t transformed[T]) Prepare(ctx context.Context, columns []T, opts Options) (Columns[T], error) {
	inner, err := Prepare(ctx, t.inner, columns, opts)
	if err != nil {
		return nil, err
	}
	return fillFunc[T](func(ctx context.Context, dst *mat.Dense, rows []T, first int) error {
		if err := inner.Fill(ctx, dst, rows, first); err != nil {
			return err
		}
		for i := range rows {
			row := dst.RawRowView(i)
			for j, v := range row {
				row[j] = t.f(v)
			}
		}
		return nil
	}), nil
}

type folded[T any] struct {
	parts []Kernel[T]
	fold  func(dst, next []float64)
}

func (f folded[T]) Eval(x, z T) float64 {
	value := []float64{f.parts[0].Eval(x, z)}
	for _, k := range f.parts[1:] {
		f.fold(value, []float64{k.Eval(x, z)})
	}
	return value[0]
}

func (f folded[T]) Prepare(ctx context.Context, columns []T, opts Options) (Columns[T], error) {
	parts := make([]Columns[T], len(f.parts))
	for p, k := range f.parts {
		var err error
		if parts[p], err = Prepare(ctx, k, columns, opts); err != nil {
			return nil, err
		}
	}
	return fillFunc[T](func(ctx context.Context, dst *mat.Dense, rows []T, first int) error {
		if err := parts[0].Fill(ctx, dst, rows, first); err != nil {
			return err
		}
		r, c := dst.Dims()
		next := mat.NewDense(r, c, nil)
		for _, part := range parts[1:] {
			if err := part.Fill(ctx, next, rows, first); err != nil {
				return err
			}
			for i := range rows {
				f.fold(dst.RawRowView(i), next.RawRowView(i))
			}
		}
		return nil
	}), nil
}
