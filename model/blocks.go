package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/kernel"
)

// Blocks yields the rows of [Space.Gram] a few at a time, within the memory budget. It
// ends at the first error. A block is the caller's until the next. If the matrix does
// not fit, most values are computed twice.
func (s *Space) Blocks(ctx context.Context) iter.Seq2[*mat.Dense, error] {
	return blocks(func(yield func(*mat.Dense) error) error {
		n, d := len(s.items), demand{work: "the kernel matrix", results: min(s.matrixBytes(), copiedBytes)}
		if s.given == nil && s.opts.Repair == "" && s.matrixBytes() > s.matrixLedger(d).room() {
			return s.strips(ctx, 0, n, false, yield)
		}
		rows, err := s.exact().plan(ctx, d)
		if err != nil {
			return err
		}
		return eachBlock(0, n, n, copiedBytes, func(block *mat.Dense, top, _ int) error {
			if err := copyRows(ctx, block, rows, top); err != nil {
				return err
			}
			return yield(block)
		})
	})
}

// Sizes of a block that is copied, and of one that gains nothing from being larger.
const copiedBytes, computedBytes = 4 << 20, 128 << 20

// Triangle is [Space.Blocks] for the rows from to to, exclusive. A block stops at the
// column of its last row, so the lower triangle is computed once.
func (s *Space) Triangle(ctx context.Context, from, to int) iter.Seq2[*mat.Dense, error] {
	return blocks(func(yield func(*mat.Dense) error) error {
		switch {
		case from < 0 || from > to || to > len(s.items):
			return fmt.Errorf("there are no rows %d to %d among %d", from, to, len(s.items))
		case s.given != nil || s.opts.Repair != "":
			return badOption(errors.New("a matrix that is given or repaired cannot be computed in parts"))
		case from == to:
			return nil
		}
		return s.strips(ctx, from, to, true, yield)
	})
}

func (s *Space) strips(ctx context.Context, from, to int, lower bool, yield func(*mat.Dense) error) error {
	items := s.items[:to]
	l := s.ledger.with(s.kernel.needs.cost(s.shape, shapeOf(items)))
	bytes := l.room()
	if lower {
		bytes = min(bytes, computedBytes)
	}
	columns, run, err := s.prepareBlocks(ctx, l, items, bytes, to-from)
	if err != nil {
		return err
	}
	return eachBlock(from, to, to, bytes, func(block *mat.Dense, top, height int) error {
		if lower {
			block = block.Slice(0, height, 0, top+height).(*mat.Dense)
		}
		run, rows := within(run, top-from, height, to-from), items[top:top+height]
		if lower || s.kernel.needs.lopsided {
			err = nameItems(kernel.FillGram(ctx, columns, block, items, top, run), items, items, 0)
		} else {
			// An index is far quicker along whole rows than down a narrow strip.
			err = nameItems(kernel.Fill(ctx, columns, block, rows, run), rows, items, top)
		}
		if err != nil {
			return err
		}
		return yield(block)
	})
}

// prepareBlocks readies the columns for so many rows, in blocks of so many bytes.
func (s *Space) prepareBlocks(ctx context.Context, l ledger, columns []*item, bytes float64, rows int) (kernel.Columns[*item], kernel.Options, error) {
	rowBytes := 8 * float64(len(columns))
	if err := l.afford(rowBytes, "a row of the matrix", len(columns), ""); err != nil {
		return nil, kernel.Options{}, err
	}
	s.opts.plan(fmt.Sprintf("%d rows are computed and written in blocks of %d", rows, min(rows, int(bytes/rowBytes))))
	run := l.leaving(bytes).stage("kernel matrix")
	prepared, err := kernel.Prepare(ctx, s.kernel.itemKernel, columns, kernel.Options{Threads: run.Threads, Memory: run.Memory})
	return prepared, run, err
}

// CrossBlocks is [Space.Blocks] for the rows of [Space.Cross].
func (s *Space) CrossBlocks(ctx context.Context, data Data) iter.Seq2[*mat.Dense, error] {
	return blocks(func(yield func(*mat.Dense) error) error {
		items, l, err := s.others(ctx, data)
		if err != nil {
			return err
		}
		return s.crossBlocks(ctx, items, l, min(l.room(), computedBytes), yield)
	})
}

// Cross returns the values of other items, one to a row, against those of the space.
func (s *Space) Cross(ctx context.Context, data Data) (cross *mat.Dense, err error) {
	items, l, err := s.others(ctx, data)
	bytes := 8 * float64(len(items)) * s.shape.Count
	if err = cmp.Or(err, l.afford(bytes, "the cross matrix", len(s.items), "take it in blocks")); err != nil {
		return nil, err
	}
	err = s.crossBlocks(ctx, items, l, bytes, func(whole *mat.Dense) error { cross = whole; return nil })
	return cross, err
}

// others checks items that are to be compared with those of the space.
func (s *Space) others(ctx context.Context, data Data) ([]*item, ledger, error) {
	in := intake{form: s.form}
	items, err := in.readNew(data)
	if err == nil {
		_, err = in.admit(items, s.kernel)
	}
	if err == nil && s.opts.Repair != "" {
		_, err = s.Rows(ctx)
	}
	in.warn(s.opts.Runtime)
	shape, l := shapeOf(items), s.ledger
	if s.gram != nil {
		l = l.holding(s.matrixBytes())
	}
	if s.repair != nil {
		l = l.holding(s.matrixBytes())
	}
	return items, l.holding(s.form.weight(shape, false)).with(s.kernel.needs.cost(shape, s.shape)), err
}

func (s *Space) crossBlocks(ctx context.Context, items []*item, l ledger, bytes float64, yield func(*mat.Dense) error) error {
	columns, run, err := s.prepareBlocks(ctx, l, s.items, bytes, len(items))
	if err != nil {
		return err
	}
	return eachBlock(0, len(items), len(s.items), bytes, func(block *mat.Dense, top, height int) error {
		rows := items[top : top+height]
		err := nameItems(kernel.Fill(ctx, columns, block, rows, within(run, top, height, len(items))), rows, s.items, top)
		if err == nil && s.repair != nil {
			err = s.repair.Apply(block)
		}
		if err != nil {
			return err
		}
		return yield(block)
	})
}

// eachBlock lends one buffer of about so many bytes to each run of rows in turn.
func eachBlock(from, to, width int, bytes float64, use func(block *mat.Dense, top, height int) error) error {
	most := max(1, int(min(float64(to-from), bytes/float64(8*width))))
	storage := bigmem.Make[float64](most * width)
	for top := from; top < to; top += most {
		height := min(most, to-top)
		if err := use(mat.NewDense(height, width, storage[:height*width]), top, height); err != nil {
			return err
		}
	}
	return nil
}

// within makes the progress of some rows that of them all.
func within(opts kernel.Options, top, height, rows int) kernel.Options {
	if report := opts.Progress; report != nil {
		opts.Progress = func(done, total int64) { report(int64(top)+int64(height)*done/total, int64(rows)) }
	}
	return opts
}

// blocks makes an iterator of a function that stops when its yield fails.
func blocks(produce func(yield func(*mat.Dense) error) error) iter.Seq2[*mat.Dense, error] {
	return func(yield func(*mat.Dense, error) bool) {
		stopped := errors.New("stopped")
		err := produce(func(block *mat.Dense) error {
			if !yield(block, nil) {
				return stopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, stopped) {
			yield(nil, err)
		}
	}
}
