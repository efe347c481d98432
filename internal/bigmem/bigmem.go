// Package bigmem allocates the large arrays of kernel matrices and indexes.
package bigmem

import (
	"context"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
)

// Make returns n zeros. Where it can, it asks for huge pages, which are several
// times quicker to touch first and to read at random.
func Make[T any](n int) []T {
	const worthwhile = 4 << 20
	values := make([]T, n)
	if n > 0 && uintptr(n)*unsafe.Sizeof(values[0]) >= worthwhile {
		adviseHugePages(values)
	}
	return values
}

// Touch makes the system provide the pages of fresh zeros, on several threads.
func Touch(ctx context.Context, zeros []float64, threads int) error {
	const page, stretch = 1 << 9, 1 << 20
	return parallel.For(ctx, threads, len(zeros)/stretch, func(s int) error {
		for at := s * stretch; at < (s+1)*stretch; at += page {
			zeros[at] = 0
		}
		return nil
	})
}

// Matrix returns a matrix of zeros.
func Matrix(rows, columns int) *mat.Dense {
	return mat.NewDense(rows, columns, Make[float64](rows*columns))
}
