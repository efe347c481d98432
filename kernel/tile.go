package kernel

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
)

const (
	// maxBlockRows is enough rows to pay for a kernel's set-up in one Fill.
	maxBlockRows = footprint.BlockRows
	// tileColumns keeps a block of values within a core's share of the cache.
	tileColumns = 8192
	// minTileColumns is the narrowest tile that still fills vector lanes well.
	minTileColumns = 128
	// tasksPerThread leaves enough tasks to even out items of unequal cost.
	tasksPerThread = 8
)

func blockHeight(rows, threads int) int {
	return max(1, min(maxBlockRows, rows/(tasksPerThread*parallel.Threads(threads))))
}

// tile is the half-open rectangle of a matrix that one task fills.
type tile struct{ top, bottom, left, right int }

func (t tile) size() int64 { return int64(t.bottom-t.top) * int64(t.right-t.left) }

// mirror copies the tile's entries below the diagonal to their places above it.
func (t tile) mirror(data []float64, n int) {
	j := max(t.left, min(t.right, t.top))
	if j > t.left {
		simd.Transpose(data[t.left*n+t.top:], data[t.top*n+t.left:], n, t.bottom-t.top, j-t.left)
	}
	for ; j < t.right; j++ {
		for i := max(t.top, j+1); i < t.bottom; i++ {
			data[j*n+i] = data[i*n+j]
		}
	}
}

// appendTiles cuts rows top to bottom into tiles that start at multiples of the
// width, as an index likes them to. The last starts no later than keep, so that in a
// Gram matrix it holds the whole square on the diagonal, and no other task writes
// where that mirrors.
func appendTiles(tiles []tile, top, bottom, columns, width, keep int) []tile {
	left := 0
	for ; left+width < columns && left+width <= keep; left += width {
		tiles = append(tiles, tile{top, bottom, left, left + width})
	}
	return append(tiles, tile{top, bottom, left, columns})
}

func totalSize(tiles []tile) (total int64) {
	for _, t := range tiles {
		total += t.size()
	}
	return total
}

// fillTile sets dst, which has the shape of the tile, to its values.
func fillTile[T any](ctx context.Context, columns Columns[T], dst *mat.Dense, rows []T, t tile) error {
	if err := columns.Fill(ctx, dst, rows[t.top:t.bottom], t.left); err != nil {
		return err
	}
	for r := range t.bottom - t.top {
		if err := checkFinite(dst.RawRowView(r), t.top+r, t.left); err != nil {
			return err
		}
	}
	return nil
}

func checkFinite(values []float64, row, first int) error {
	// A sum of squares is finite unless some value is not, or is huge.
	if simd.Dot(values, values) <= math.MaxFloat64 {
		return nil
	}
	for j, v := range values {
		if !(math.Abs(v) <= math.MaxFloat64) {
			return &ValueError{Row: row, Column: first + j, Value: v}
		}
	}
	return nil
}
