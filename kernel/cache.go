package kernel

import (
	"container/list"
	"context"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/mat"
)

// Cached returns rows that are computed when asked for. It keeps the most
// recently used ones, within budget bytes, which must hold two rows of 8 bytes
// an item.
func Cached[T any](ctx context.Context, k Kernel[T], items []T, budget int64, opts Options) (Rows, error) {
	n := len(items)
	if n == 0 {
		return nil, errNoItems
	}
	rowBytes := 8 * int64(n)
	if budget < 2*rowBytes {
		return nil, fmt.Errorf("kernel: a cache of %d bytes cannot hold two rows, which need %d", budget, 2*rowBytes)
	}
	opts = Options{Threads: opts.Threads}
	columns, err := Prepare(ctx, k, items, opts)
	if err != nil {
		return nil, err
	}
	diagonal, err := Diagonal(ctx, k, items, opts)
	if err != nil {
		return nil, err
	}
	return &cache[T]{
		columns:  columns,
		items:    items,
		diagonal: diagonal,
		opts:     opts,
		capacity: int(min(budget/rowBytes, int64(n))),
		held:     make([]*list.Element, n),
	}, nil
}

type cache[T any] struct {
	columns  Columns[T]
	items    []T
	diagonal []float64
	opts     Options
	capacity int

	mu     sync.Mutex
	held   []*list.Element // by item; nil when the row is not held
	recent list.List       // of cachedRow, most recently used first
}

type cachedRow struct {
	item   int
	values []float64
}

func (c *cache[T]) Diagonal() []float64 { return c.diagonal }

func (c *cache[T]) Row(ctx context.Context, i int) ([]float64, error) {
	if err := checkRow(i, len(c.items)); err != nil {
		return nil, err
	}
	if values := c.lookUp(i); values != nil {
		return values, nil
	}
	// An evicted row may still be in a reader's hands, so none is reused.
	values := make([]float64, len(c.items))
	err := Fill(ctx, c.columns, mat.NewDense(1, len(values), values), c.items[i:i+1], c.opts)
	if err != nil {
		return nil, fmt.Errorf("row %d: %w", i, err)
	}
	c.keep(i, values)
	return values, nil
}

func (c *cache[T]) lookUp(i int) []float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held[i] == nil {
		return nil
	}
	c.recent.MoveToFront(c.held[i])
	return c.held[i].Value.(cachedRow).values
}

func (c *cache[T]) keep(i int, values []float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held[i] != nil {
		return
	}
	if c.recent.Len() == c.capacity {
		c.held[c.recent.Remove(c.recent.Back()).(cachedRow).item] = nil
	}
	c.held[i] = c.recent.PushFront(cachedRow{i, values})
}
