package kernel

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// Rows is a symmetric kernel matrix as a learner reads it. Its methods are safe
// for concurrent use. The slices they return stay valid and must not be modified.
type Rows interface {
	// Diagonal returns k(x, x) for every item; its length is the number of items.
	Diagonal() []float64
	// Row returns the values of item i against every item.
	Row(ctx context.Context, i int) ([]float64, error)
}

// Stored returns the rows of a square matrix of finite values, which the caller
// promises is symmetric. A *mat.Dense is shared; any other matrix is copied.
func Stored(m mat.Matrix) (Rows, error) {
	r, c := m.Dims()
	if r != c || r == 0 {
		return nil, fmt.Errorf("kernel: a %d x %d matrix is not a Gram matrix", r, c)
	}
	dense, ok := m.(*mat.Dense)
	if !ok {
		dense = mat.DenseCopyOf(m)
	}
	diagonal := make([]float64, r)
	for i := range diagonal {
		row := dense.RawRowView(i)
		if err := checkFinite(row, i, 0); err != nil {
			return nil, err
		}
		diagonal[i] = row[i]
	}
	return stored{dense, diagonal}, nil
}

type stored struct {
	matrix   *mat.Dense
	diagonal []float64
}

func (s stored) Diagonal() []float64 { return s.diagonal }

func (s stored) Row(_ context.Context, i int) ([]float64, error) {
	if err := checkRow(i, len(s.diagonal)); err != nil {
		return nil, err
	}
	return s.matrix.RawRowView(i), nil
}

func checkRow(i, n int) error {
	if i < 0 || i >= n {
		return fmt.Errorf("kernel: no row %d among %d", i, n)
	}
	return nil
}
