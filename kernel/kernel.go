package kernel

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// Kernel is a symmetric similarity between two items.
type Kernel[T any] interface {
	// Eval returns k(x, z), or NaN if the pair has no value. It must be safe
	// for concurrent use.
	Eval(x, z T) float64
}

// Func makes a [Kernel] of a function.
type Func[T any] func(x, z T) float64

// Eval returns f(x, z).
func (f Func[T]) Eval(x, z T) float64 { return f(x, z) }

// Preparer is a kernel that is faster in bulk than pair by pair.
type Preparer[T any] interface {
	Kernel[T]
	// Prepare does the work that depends only on the columns of a matrix, which
	// must not change while the result is in use.
	Prepare(ctx context.Context, columns []T, opts Options) (Columns[T], error)
}

// Columns is a set of items prepared for comparison with others.
type Columns[T any] interface {
	// Fill sets every dst[i][j] to k(rows[i], column first+j), exactly as Eval
	// would. dst has len(rows) rows, may be a view of a larger matrix, and does
	// not reach past the last column. Fill works on the calling goroutine and
	// must be safe for concurrent use.
	Fill(ctx context.Context, dst *mat.Dense, rows []T, first int) error
}

// Options control a long computation. The zero value uses all cores.
type Options struct {
	// Threads is the most goroutines to compute on; 0 means GOMAXPROCS.
	Threads int
	// Progress, if set, is told how much of the work is done. Calls do not overlap.
	Progress func(done, total int64)
	// Memory, if set, is the most bytes that a kernel may prepare only to be faster,
	// as a k-mer kernel does with an index. Values do not depend on it.
	Memory int64
}

// quiet returns the options for a step that reports no progress.
func (o Options) quiet() Options {
	o.Progress = nil
	return o
}

// Prepare readies columns for any kernel, by its fast path if it has one.
func Prepare[T any](ctx context.Context, k Kernel[T], columns []T, opts Options) (Columns[T], error) {
	if p, ok := k.(Preparer[T]); ok {
		return p.Prepare(ctx, columns, opts)
	}
	return pairwise[T]{k, columns}, nil
}

type pairwise[T any] struct {
	kernel  Kernel[T]
	columns []T
}

func (p pairwise[T]) Fill(ctx context.Context, dst *mat.Dense, rows []T, first int) error {
	for i, x := range rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		row := dst.RawRowView(i)
		for j := range row {
			row[j] = p.kernel.Eval(x, p.columns[first+j])
		}
	}
	return nil
}

// fillFunc makes Columns of a function.
type fillFunc[T any] func(ctx context.Context, dst *mat.Dense, rows []T, first int) error

func (f fillFunc[T]) Fill(ctx context.Context, dst *mat.Dense, rows []T, first int) error {
	return f(ctx, dst, rows, first)
}

// partOf returns where rows lie within columns, if they are the same memory, or
// else -1. In a Gram matrix they are, and what is known of a column serves its row.
func partOf[T any](columns, rows []T) int {
	if at := cap(columns) - cap(rows); len(rows) > 0 && at >= 0 && at+len(rows) <= len(columns) && &columns[at] == &rows[0] {
		return at
	}
	return -1
}
