package linalg

import (
	"context"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/parallel"
)

// RowFunc returns row i of a matrix. It is called concurrently.
type RowFunc func(ctx context.Context, i int) ([]float64, error)

// RowsOf returns the RowFunc of rows in memory.
func RowsOf(rows [][]float64) RowFunc {
	return func(_ context.Context, i int) ([]float64, error) { return rows[i], nil }
}

// NewRows returns zeroed rows that share one allocation.
func NewRows(count, length int) [][]float64 {
	return Split(bigmem.Make[float64](count*length), count, length)
}

// Split views data as rows.
func Split(data []float64, count, length int) [][]float64 {
	rows := make([][]float64, count)
	for i := range rows {
		rows[i] = data[i*length : (i+1)*length : (i+1)*length]
	}
	return rows
}

// Transpose transposes a square matrix in place.
func Transpose(a [][]float64) {
	const block = 32
	for top := 0; top < len(a); top += block {
		for left := 0; left <= top; left += block {
			for i := top; i < min(len(a), top+block); i++ {
				for j := left; j < min(i, left+block); j++ {
					a[i][j], a[j][i] = a[j][i], a[i][j]
				}
			}
		}
	}
}

// Copy reads all n rows of a square matrix.
func Copy(ctx context.Context, n int, row RowFunc, threads int) ([][]float64, error) {
	a := NewRows(n, n)
	return a, parallel.For(ctx, threads, n, func(i int) error {
		values, err := row(ctx, i)
		copy(a[i], values)
		return err
	})
}

// CenterMatrix subtracts the row and column means of a symmetric matrix, and
// returns them.
func CenterMatrix(a [][]float64) []float64 {
	means := make([]float64, len(a))
	for i, row := range a {
		means[i] = Mean(row)
	}
	mean := Mean(means)
	for i, row := range a {
		for j := range row {
			row[j] += mean - (means[i] + means[j])
		}
	}
	return means
}
