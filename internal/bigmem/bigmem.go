// Package bigmem allocates the large arrays of kernel matrices and indexes.
package bigmem

import (
	"unsafe"

	"gonum.org/v1/gonum/mat"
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

// Matrix returns a matrix of zeros.
func Matrix(rows, columns int) *mat.Dense {
	return mat.NewDense(rows, columns, Make[float64](rows*columns))
}
