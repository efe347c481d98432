package kernel

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
)

// Rows is a symmetric kernel matrix as a learner reads it. Its methods are safe
// for concurrent use. The slices they return stay valid and must not be modified.
//
// Rows that are costly to come by, and of which only so many are kept, may say how
// many with a method Capacity() int. The SVM then works on that many at a time.
type Rows interface {
	// Diagonal returns k(x, x) for every item; its length is the number of items.
	Diagonal() []float64
	// Row returns the values of item i against every item.
	Row(ctx context.Context, i int) ([]float64, error)
}

// Stored returns the rows of a square matrix of finite values, which the caller
// promises is symmetric. A *mat.Dense is shared; any other matrix is copied.
// The values are checked on GOMAXPROCS goroutines.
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
	err := parallel.For(context.Background(), 0, r, func(i int) error {
		diagonal[i] = dense.At(i, i)
		return checkFinite(dense.RawRowView(i), i, 0)
	})
	if err != nil {
		return nil, err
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
