package kernel

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
)

const (
	// maxBlockRows is enough rows to pay for a kernel's set-up in one Fill.
	maxBlockRows = 64
	// tileColumns keeps a block of values within a core's share of the cache.
	tileColumns = 8192
	// minTileColumns is the narrowest tile that still fills vector lanes well.
	minTileColumns = 128
	// tasksPerThread leaves enough tasks to even out items of unequal cost.
	tasksPerThread = 8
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
	columns, err := Prepare(ctx, k, items, Options{Threads: opts.Threads})
	if err != nil {
		return nil, err
	}
	gram := bigmem.Matrix(n, n)
	// Mirroring would have every thread wait on the same fresh pages.
	if err := bigmem.Touch(ctx, gram.RawMatrix().Data, opts.Threads); err != nil {
		return nil, err
	}
	height := blockHeight(n/2, opts.Threads)
	var tiles []tile
	// The longest rows go first, so that threads finish together.
	for bottom := n; bottom > 0; bottom -= height {
		tiles = appendTiles(tiles, max(0, bottom-height), bottom, bottom, tileColumns, bottom-height)
	}
	err = fillTiles(ctx, columns, gram, items, tiles, opts, func(t tile) { t.mirror(gram.RawMatrix().Data, n) })
	if err != nil {
		return nil, err
	}
	return gram, nil
}

// Cross returns the matrix of k(rows[i], columns[j]).
func Cross[T any](ctx context.Context, k Kernel[T], rows, columns []T, opts Options) (*mat.Dense, error) {
	if len(rows) == 0 || len(columns) == 0 {
		return nil, errNoItems
	}
	prepared, err := Prepare(ctx, k, columns, Options{Threads: opts.Threads})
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
	return fillTiles(ctx, columns, dst, rows, tiles, opts, func(tile) {})
}

func blockHeight(rows, threads int) int {
	return max(1, min(maxBlockRows, rows/(tasksPerThread*parallel.Threads(threads))))
}

// tile is the half-open rectangle of a matrix that one task fills.
type tile struct{ top, bottom, left, right int }

func (t tile) size() int64 { return int64(t.bottom-t.top) * int64(t.right-t.left) }

// mirror copies the tile's entries below the diagonal to their places above it.
func (t tile) mirror(data []float64, n int) {
	j := t.left
	// Four columns at a time read half a cache line of each row.
	for height := t.bottom - t.top; j+4 <= min(t.right, t.top); j += 4 {
		a, b, c, d := data[j*n+t.top:][:height], data[(j+1)*n+t.top:][:height], data[(j+2)*n+t.top:][:height], data[(j+3)*n+t.top:][:height]
		for i := range a {
			below := (*[4]float64)(data[(t.top+i)*n+j:])
			a[i], b[i], c[i], d[i] = below[0], below[1], below[2], below[3]
		}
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

func fillTiles[T any](ctx context.Context, columns Columns[T], dst *mat.Dense, rows []T, tiles []tile, opts Options, finish func(tile)) error {
	var total int64
	for _, t := range tiles {
		total += t.size()
	}
	meter := parallel.NewMeter(total, opts.Progress)
	return parallel.For(ctx, opts.Threads, len(tiles), func(i int) error {
		t := tiles[i]
		view := dst.Slice(t.top, t.bottom, t.left, t.right).(*mat.Dense)
		if err := columns.Fill(ctx, view, rows[t.top:t.bottom], t.left); err != nil {
			return err
		}
		for r := range t.bottom - t.top {
			if err := checkFinite(view.RawRowView(r), t.top+r, t.left); err != nil {
				return err
			}
		}
		finish(t)
		meter.Add(t.size())
		return nil
	})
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
