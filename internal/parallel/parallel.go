// Package parallel spreads numbered tasks over a fixed number of goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Threads returns requested, or the number of usable cores if it is not positive.
func Threads(requested int) int {
	if requested > 0 {
		return requested
	}
	return runtime.GOMAXPROCS(0)
}

// For runs task(0) to task(n-1), starting them in order. After a failure no
// more are started. The error returned is that of the lowest failed task, so
// it does not depend on the number of threads.
func For(ctx context.Context, threads, n int, task func(i int) error) error {
	var (
		next     atomic.Int64
		failed   atomic.Bool
		mu       sync.Mutex
		first    error
		firstPos = n
		wg       sync.WaitGroup
	)
	work := func() {
		for !failed.Load() && ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			if err := task(i); err != nil {
				failed.Store(true)
				mu.Lock()
				if i < firstPos {
					first, firstPos = err, i
				}
				mu.Unlock()
			}
		}
	}
	for range min(Threads(threads), n) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	return first
}

// Spans is For over runs of the places 0 to n-1, for tasks too small to share out singly.
func Spans(ctx context.Context, threads, n int, task func(from, to int) error) error {
	const spansPerThread, longest = 16, 64
	length := min(max(1, n/(spansPerThread*Threads(threads))), longest)
	return For(ctx, threads, (n+length-1)/length, func(s int) error { return task(s*length, min(n, (s+1)*length)) })
}

// Map returns f of each item.
func Map[T, U any](ctx context.Context, threads int, items []T, f func(T) U) ([]U, error) {
	images := make([]U, len(items))
	return images, Spans(ctx, threads, len(items), func(from, to int) error {
		for i := from; i < to && ctx.Err() == nil; i++ {
			images[i] = f(items[i])
		}
		return nil
	})
}
