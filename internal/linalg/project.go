package linalg

import (
	"context"

	"github.com/mercer/mercer/internal/simd"
)

// Project sets each row of dst to the inner products of the axes with that of
// points less the origin.
func Project(ctx context.Context, dst, points [][]float64, origin []float64, axes [][]float64, threads int) error {
	const height = 20 * simd.PanelWidth
	moved := NewRows(min(height, len(points)), len(origin))
	for top := 0; top < len(points); top += height {
		end := min(len(points), top+height)
		for i, point := range points[top:end] {
			copy(moved[i], point)
			simd.Axpy(moved[i], -1, origin)
			clear(dst[top+i])
		}
		if err := AddMul(ctx, dst[top:end], len(axes), RowsOf(axes), moved[:end-top], threads); err != nil {
			return err
		}
	}
	return nil
}
