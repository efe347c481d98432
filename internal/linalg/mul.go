// Package linalg has the dense linear algebra that the learners need at sizes
// where gonum, which has no AVX and no partial eigensolver, takes minutes. No
// result depends on the number of threads.
package linalg

import (
	"context"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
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

// Mul multiplies a matrix of n rows by each of some vectors, reading each row once.
func Mul(ctx context.Context, n int, row RowFunc, vectors [][]float64, threads int) ([][]float64, error) {
	products := NewRows(len(vectors), n)
	return products, AddMul(ctx, products, n, row, vectors, threads)
}

// AddMul adds the result of [Mul] to products, which has a row for each vector.
func AddMul(ctx context.Context, products [][]float64, n int, row RowFunc, vectors [][]float64, threads int) error {
	const width, taskRows, packed = simd.PanelWidth, 8 * simd.PanelRows, 128
	if len(vectors) == 0 || len(vectors[0]) == 0 {
		return nil
	}
	panels := NewRows((len(vectors)+width-1)/width, width*len(vectors[0]))
	err := parallel.Spans(ctx, threads, (len(vectors[0])+packed-1)/packed, func(from, to int) error {
		for v, vector := range vectors {
			panel := panels[v/width][v%width:]
			for j := from * packed; j < min(len(vector), to*packed); j++ {
				panel[j*width] = vector[j]
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return parallel.For(ctx, threads, (n+taskRows-1)/taskRows, func(task int) (err error) {
		top := task * taskRows
		var groups [taskRows / simd.PanelRows][simd.PanelRows][]float64
		count := min(taskRows, n-top)
		for r := range count {
			if groups[r/simd.PanelRows][r%simd.PanelRows], err = row(ctx, top+r); err != nil {
				return err
			}
		}
		for r := count; r%simd.PanelRows != 0; r++ {
			groups[r/simd.PanelRows][r%simd.PanelRows] = groups[0][0]
		}
		var tile [simd.PanelRows][width]float64
		for p, panel := range panels {
			for r := range count {
				if r%simd.PanelRows == 0 {
					simd.MulPanel(&tile, &groups[r/simd.PanelRows], panel)
				}
				for c, product := range products[p*width : min(len(products), (p+1)*width)] {
					product[top+r] += tile[r%simd.PanelRows][c]
				}
			}
		}
		return nil
	})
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

// Mean returns the mean of some values.
func Mean(values []float64) float64 {
	var sum float64
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// Scale multiplies the values by a factor.
func Scale(values []float64, factor float64) {
	for j := range values {
		values[j] *= factor
	}
}

// Center subtracts their mean from the values.
func Center(values []float64) {
	mean := Mean(values)
	for i := range values {
		values[i] -= mean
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
