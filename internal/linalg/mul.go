// Package linalg has the dense linear algebra that the learners need at sizes
// where gonum, which has no AVX and no partial eigensolver, takes minutes. No
// result depends on the number of threads.
package linalg

import (
	"context"

	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
)

// Mul multiplies a matrix of n rows by each of some vectors, reading each row once.
func Mul(ctx context.Context, n int, row RowFunc, vectors [][]float64, threads int) ([][]float64, error) {
	products := NewRows(len(vectors), n)
	// Fresh pages that were read before they were written would fault twice.
	err := parallel.For(ctx, threads, len(products), func(v int) error { clear(products[v]); return nil })
	if err != nil {
		return nil, err
	}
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
