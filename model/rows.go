package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/kernel"
)

func checkedRow(ctx context.Context, gram kernel.Rows, i int) ([]float64, error) {
	row, err := gram.Row(ctx, i)
	if err == nil && len(row) != len(gram.Diagonal()) {
		err = errors.New("a row of the matrix is not as long as its diagonal")
	}
	return row, err
}

// rowFunc is a matrix whose rows come from a function.
type rowFunc struct {
	diagonal []float64
	row      func(ctx context.Context, i int) ([]float64, error)
}

func (r rowFunc) Diagonal() []float64                               { return r.diagonal }
func (r rowFunc) Row(ctx context.Context, i int) ([]float64, error) { return r.row(ctx, i) }

// ownRows returns the matrix that precomputed items carry.
func ownRows(items []*item) kernel.Rows {
	diagonal := make([]float64, len(items))
	for i, x := range items {
		diagonal[i] = x.row[i]
	}
	return rowFunc{diagonal, func(_ context.Context, i int) ([]float64, error) { return items[i].row, nil }}
}

// mappedRows returns the matrix of f of each value and the self-values of its two items.
func mappedRows(gram kernel.Rows, f func(xz, xx, zz float64) float64) kernel.Rows {
	selves, diagonal := gram.Diagonal(), slices.Clone(gram.Diagonal())
	for i, self := range selves {
		diagonal[i] = f(self, self, self)
	}
	return rowFunc{diagonal, func(ctx context.Context, i int) ([]float64, error) {
		row, err := gram.Row(ctx, i)
		mapped := make([]float64, len(row))
		for j, v := range row {
			mapped[j] = f(v, selves[i], selves[j])
		}
		return mapped, err
	}}
}

// restrict returns the matrix of some of the items.
func restrict(all kernel.Rows, items []int) kernel.Rows {
	if dense, ok := all.(*explicit.Dense); ok {
		return explicit.NewDense(pick(dense.Features, items), dense.Variance)
	}
	return rowFunc{pick(all.Diagonal(), items), func(ctx context.Context, i int) ([]float64, error) {
		row, err := all.Row(ctx, items[i])
		if err != nil {
			return nil, err
		}
		return pick(row, items), nil
	}}
}

// copyRows fills dst with the rows from top on.
func copyRows(ctx context.Context, dst *mat.Dense, rows kernel.Rows, top int) error {
	for i := range dst.RawMatrix().Rows {
		row, err := rows.Row(ctx, top+i)
		if err != nil {
			return err
		}
		dst.SetRow(i, row)
	}
	return nil
}

// computedRows is kernel.Stored for a matrix whose values were checked as they were computed.
func computedRows(gram *mat.Dense) kernel.Rows {
	diagonal := make([]float64, gram.RawMatrix().Rows)
	for i := range diagonal {
		diagonal[i] = gram.At(i, i)
	}
	return rowFunc{diagonal, func(_ context.Context, i int) ([]float64, error) {
		if i < 0 || i >= len(diagonal) {
			return nil, fmt.Errorf("there is no row %d among %d", i, len(diagonal))
		}
		return gram.RawRowView(i), nil
	}}
}
