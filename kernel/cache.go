package kernel

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/mat"
)

// Cached returns rows that are computed when asked for. It keeps the most
// recently used ones, within budget bytes, which must hold two rows of 8 bytes
// an item.
func Cached[T any](ctx context.Context, k Kernel[T], items []T, budget int64, opts Options) (Rows, error) {
	if err := checkBudget(len(items), budget); err != nil {
		return nil, err
	}
	opts = opts.quiet()
	columns, err := Prepare(ctx, k, items, opts)
	if err != nil {
		return nil, err
	}
	diagonal, err := Diagonal(ctx, k, items, opts)
	if err != nil {
		return nil, err
	}
	return OnDemand(diagonal, budget, func(ctx context.Context, i int, row []float64) error {
		err := Fill(ctx, columns, mat.NewDense(1, len(row), row), items[i:i+1], opts)
		if bad, ok := errors.AsType[*ValueError](err); ok {
			bad.Row = i
		}
		return err
	})
}

// OnDemand is [Cached] for rows from any source, such as a file. Calls to fetch,
// which fills row i, do not overlap.
func OnDemand(diagonal []float64, budget int64, fetch func(ctx context.Context, i int, row []float64) error) (Rows, error) {
	n := len(diagonal)
	if err := checkBudget(n, budget); err != nil {
		return nil, err
	}
	return &cache{fetch: fetch, diagonal: diagonal, capacity: int(min(budget/(8*int64(n)), int64(n))), held: make([]*list.Element, n)}, nil
}

func checkBudget(n int, budget int64) error {
	if n == 0 {
		return errNoItems
	}
	if budget < 16*int64(n) {
		return fmt.Errorf("kernel: a cache of %d bytes cannot hold two rows, which need %d", budget, 16*int64(n))
	}
	return nil
}

type cache struct {
	diagonal []float64
	capacity int

	// One row at a time is fetched, on all threads, so their scratch does not multiply.
	fetching sync.Mutex
	fetch    func(ctx context.Context, i int, row []float64) error

	mu     sync.Mutex
	held   []*list.Element // by item; nil when the row is not held
	recent list.List       // of cachedRow, most recently used first
}

type cachedRow struct {
	item   int
	values []float64
}

func (c *cache) Diagonal() []float64 { return c.diagonal }

func (c *cache) Capacity() int { return c.capacity }

func (c *cache) Row(ctx context.Context, i int) ([]float64, error) {
	if err := checkRow(i, len(c.diagonal)); err != nil {
		return nil, err
	}
	if values := c.lookUp(i); values != nil {
		return values, nil
	}
	c.fetching.Lock()
	defer c.fetching.Unlock()
	if values := c.lookUp(i); values != nil {
		return values, nil
	}
	// An evicted row may still be in a reader's hands, so none is reused.
	values := make([]float64, len(c.diagonal))
	if err := c.fetch(ctx, i, values); err != nil {
		return nil, fmt.Errorf("row %d: %w", i, err)
	}
	c.keep(i, values)
	return values, nil
}

func (c *cache) lookUp(i int) []float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held[i] == nil {
		return nil
	}
	c.recent.MoveToFront(c.held[i])
	return c.held[i].Value.(cachedRow).values
}

func (c *cache) keep(i int, values []float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recent.Len() == c.capacity {
		c.held[c.recent.Remove(c.recent.Back()).(cachedRow).item] = nil
	}
	c.held[i] = c.recent.PushFront(cachedRow{i, values})
}
