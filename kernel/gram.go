package kernel

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/parallel"
)

var errNoItems = errors.New("kernel: no items")

// ValueError reports a kernel value that is NaN or infinite.
type ValueError struct {
	Row, Column int // positions of the two items, from 0
	Value       float64
}

func (e *ValueError) Error() string {
	return fmt.Sprintf("kernel: the value for items %d and %d is %v", e.Row, e.Column, e.Value)
}

// Gram returns the symmetric matrix of k over all pairs of items. It computes
// k(items[i], items[j]) for j <= i and mirrors it, so both triangles are filled.
func Gram[T any](ctx context.Context, k Kernel[T], items []T, opts Options) (*mat.Dense, error) {
	n := len(items)
	if n == 0 {
		return nil, errNoItems
	}
	columns, err := Prepare(ctx, k, items, opts.quiet())
	if err != nil {
		return nil, err
	}
	gram := bigmem.Matrix(n, n)
	// Mirroring would have every thread wait on the same fresh pages.
	if err := bigmem.Touch(ctx, gram.RawMatrix().Data, opts.Threads); err != nil {
		return nil, err
	}
	if err := FillGram(ctx, columns, gram, items, 0, opts); err != nil {
		return nil, err
	}
	return gram, nil
}

// Cross returns the matrix of k(rows[i], columns[j]).
func Cross[T any](ctx context.Context, k Kernel[T], rows, columns []T, opts Options) (*mat.Dense, error) {
	if len(rows) == 0 || len(columns) == 0 {
		return nil, errNoItems
	}
	prepared, err := Prepare(ctx, k, columns, opts.quiet())
	if err != nil {
		return nil, err
	}
	cross := bigmem.Matrix(len(rows), len(columns))
	if err := Fill(ctx, prepared, cross, rows, opts); err != nil {
		return nil, err
	}
	return cross, nil
}

// Fill is [Cross] for columns that were prepared once and serve many batches of
// rows. dst has a row for each item of rows and a column for each prepared item.
func Fill[T any](ctx context.Context, columns Columns[T], dst *mat.Dense, rows []T, opts Options) error {
	r, c := dst.Dims()
	if r != len(rows) {
		return fmt.Errorf("kernel: %d items for a matrix of %d rows", len(rows), r)
	}
	if r == 0 {
		return nil
	}
	threads := parallel.Threads(opts.Threads)
	height, width := blockHeight(r, threads), tileColumns
	if r < threads {
		width = min(width, max(minTileColumns, (c*r+threads-1)/threads))
	}
	var tiles []tile
	for top := 0; top < r; top += height {
		tiles = appendTiles(tiles, top, min(r, top+height), c, width, c)
	}
	meter := parallel.NewMeter(totalSize(tiles), opts.Progress)
	return parallel.For(ctx, opts.Threads, len(tiles), func(i int) error {
		t := tiles[i]
		defer meter.Add(t.size())
		return fillTile(ctx, columns, dst.Slice(t.top, t.bottom, t.left, t.right).(*mat.Dense), rows, t)
	})
}

// Diagonal returns k(x, x) for every item.
func Diagonal[T any](ctx context.Context, k Kernel[T], items []T, opts Options) ([]float64, error) {
	diagonal := make([]float64, len(items))
	meter := parallel.NewMeter(int64(len(items)), opts.Progress)
	err := parallel.For(ctx, opts.Threads, len(items), func(i int) error {
		diagonal[i] = k.Eval(items[i], items[i])
		meter.Add(1)
		return checkFinite(diagonal[i:i+1], i, i)
	})
	if err != nil {
		return nil, err
	}
	return diagonal, nil
}
