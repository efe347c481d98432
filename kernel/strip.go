package kernel

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
)

// FillGram sets dst to the rows of [Gram] from top on, bit for bit, for a matrix too
// large to hold. columns are the items, prepared. dst may stop at any column from the
// end of its square on the diagonal; a value past that costs as much as one before it,
// where Gram has it for nothing.
func FillGram[T any](ctx context.Context, columns Columns[T], dst *mat.Dense, items []T, top int, opts Options) error {
	rows, width := dst.Dims()
	bottom := top + rows
	if top < 0 || width < bottom || width > len(items) {
		return fmt.Errorf("kernel: rows %d to %d and %d columns are no strip of a matrix of %d items", top, bottom, width, len(items))
	}
	height := blockHeight(rows/2, opts.Threads)
	var tiles []tile
	// The longest rows go first, so that threads finish together.
	for end := bottom; end > top; end -= height {
		tiles = appendTiles(tiles, max(top, end-height), end, end, tileColumns, end-height)
	}
	// What lies right of the square is computed as it lies below it.
	for below := bottom; below < width; below += maxBlockRows {
		for left := top; left < bottom; left += tileColumns {
			tiles = append(tiles, tile{below, min(width, below+maxBlockRows), left, min(bottom, left+tileColumns)})
		}
	}
	meter := parallel.NewMeter(totalSize(tiles), opts.Progress)
	return parallel.For(ctx, opts.Threads, len(tiles), func(i int) error {
		t := tiles[i]
		defer meter.Add(t.size())
		if t.top >= bottom {
			values := mat.NewDense(t.bottom-t.top, t.right-t.left, nil)
			err := fillTile(ctx, columns, values, items, t)
			dst.Slice(t.left-top, t.right-top, t.top, t.bottom).(*mat.Dense).Copy(values.T())
			return err
		}
		err := fillTile(ctx, columns, dst.Slice(t.top-top, t.bottom-top, t.left, t.right).(*mat.Dense), items, t)
		square := dst.RawMatrix()
		tile{t.top - top, t.bottom - top, max(0, t.left-top), t.right - top}.mirror(square.Data[top:], square.Stride)
		return err
	})
}
