package cli

import (
	"context"
	"iter"
	"math"
	"os"
	"slices"

	"github.com/mercer/mercer/model"
)

// A batch is large enough to keep all cores busy and to judge the alphabet by.
const (
	batchItems = 1024
	batchBytes = 4 << 20
)

// batches returns the query's part of the data piece by piece, and sets its runtime to suit.
func (q *query) batches(ctx context.Context, args []string) (iter.Seq2[model.Data, error], error) {
	if q.precomputed != "" {
		d, err := q.load(args, q.info.Columns)
		from, to := q.part.of(len(d.IDs))
		q.predict.Runtime, q.skipped = q.runtime(), -from
		return d.batches(ctx, from, to), err
	}
	paths, err := q.dataPaths(args)
	if err != nil {
		return nil, err
	}
	first, end := 0, math.MaxInt
	if q.part.count > 0 {
		count, err := q.countItems(paths)
		if err != nil {
			return nil, err
		}
		first, end = q.part.of(count)
	}
	limit := min(batchBytes, int(q.budget.left()/16))
	q.budget.spend(batchItems * record{}.weight())
	q.budget.spendShare(2*float64(limit), 2*batchBytes)
	q.predict.Runtime = q.runtime()
	return q.readBatches(paths, first, end, limit), nil
}

// batches yields the items from to to, or their precomputed rows if they have any.
func (d dataset) batches(ctx context.Context, from, to int) iter.Seq2[model.Data, error] {
	return func(yield func(model.Data, error) bool) {
		height := batchItems
		if d.matrix != nil {
			height = min(max(1, batchBytes/(8*d.matrix.Width)), height)
		}
		for top := from; top < to; top += height {
			end := min(to, top+height)
			if d.matrix == nil {
				if !yield(d.slice(top, end), nil) {
					return
				}
				continue
			}
			block, err := d.matrix.Block(ctx, top, end)
			if !yield(model.Data{IDs: d.IDs[top:end], Precomputed: block}, err) || err != nil {
				return
			}
		}
	}
}

func (q *query) countItems(paths []string) (count int, err error) {
	if slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return path == "-" || (err == nil && !info.Mode().IsRegular())
	}) {
		return 0, usage("--shard reads the data twice; give files, not a pipe")
	}
	for _, err := range q.records(paths) {
		if count++; err != nil {
			return 0, err
		}
	}
	return count, nil
}

// readBatches yields the items from first to end in batches of about limit bytes, and
// makes the progress that of the whole input.
func (q *query) readBatches(paths []string, first, end, limit int) iter.Seq2[model.Data, error] {
	runtime := &q.predict.Runtime
	var from, to int64
	total, report := totalSize(paths), runtime.Progress
	if report != nil {
		runtime.Progress = func(_ string, done, all int64) { report("predicting", from+(to-from)*done/all, total) }
	}
	return func(yield func(model.Data, error) bool) {
		var batch []record
		size, seen := 0, 0
		send := func(position int64) bool {
			from, to = to, max(to, position)
			d := q.newDataset(batch, seen-len(batch))
			batch, size, q.skipped = batch[:0], 0, q.skipped-first
			more := yield(d.Data, nil)
			if more && report != nil {
				runtime.Progress("", 1, 1)
			}
			return more
		}
		for r, err := range q.records(paths) {
			if err != nil {
				yield(model.Data{}, err)
				return
			}
			if seen == end {
				break
			}
			if (len(batch) == batchItems || size > limit) && !send(batch[len(batch)-1].position) {
				return
			}
			if seen++; seen > first {
				batch, size = append(batch, r), size+r.size()
			}
		}
		if len(batch) > 0 {
			send(total)
		}
	}
}

// totalSize returns the bytes in the files, or -1 if that cannot be known.
func totalSize(paths []string) (total int64) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return -1
		}
		total += info.Size()
	}
	if total == 0 {
		return -1
	}
	return total
}
