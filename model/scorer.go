package model

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/kernel"
)

// blockBytes is the size of the block of kernel values that prediction works in.
const blockBytes = 32 << 20

// scorer computes a model's outputs: from weight tables where the kernel allows,
// and otherwise from rows against the items that the model holds.
type scorer struct {
	*contents
	tables  []table
	columns kernel.Columns[*item]
	screen  *screen
	// shape is that of the held items, and own the bytes of the model and its tables.
	shape footprint.Shape
	own   float64
	// threads and height, the rows of a block, suit the items in hand.
	threads, height int
}

// weight returns the bytes that the contents take.
func (c *contents) weight() float64 {
	bytes := c.Form.weight(shapeOf(c.Items), true) + 48*float64(len(c.Columns))
	for _, f := range c.Head.Functions {
		bytes += 16 * float64(len(f.Coef))
	}
	return bytes
}

// prepared returns the model's scorer, with all that the options and some rows need.
func (m *Model) prepared(ctx context.Context, rows footprint.Shape, opts PredictOptions) (scorer, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.scorer == nil {
		s := &scorer{contents: &m.contents, shape: shapeOf(m.contents.Items), own: m.contents.weight()}
		if err := s.prepareTables(ctx, m.kernel, rows, opts.Runtime, opts.Nearest); err != nil {
			return scorer{}, err
		}
		m.scorer = s
	}
	s := m.scorer
	fast, needRows := opts.Fast && m.screenable(), s.tables == nil || opts.Nearest
	l, err := s.account(m.kernel, rows, opts.Runtime, fast, needRows)
	if err != nil {
		return scorer{}, err
	}
	block := min(blockBytes, l.room()/2)
	spending := l.leaving(block)
	run := kernel.Options{Threads: spending.Threads, Memory: spending.optional}
	switch {
	case fast && s.screen == nil:
		var screen *screen
		if screen, err = newScreen(ctx, &m.contents, m.kernel.term, run); err == nil {
			s.screen = screen
		}
	case !fast && needRows && s.columns == nil:
		s.columns, err = kernel.Prepare(ctx, m.kernel.itemKernel, m.contents.Items, run)
	}
	if needRows {
		opts.plan(fmt.Sprintf("items are compared with the %d that the model holds, a block at a time", len(s.Items)))
	} else {
		opts.plan("items are scored from tables of word weights")
	}
	ready := *s
	ready.threads, ready.height = spending.Threads, max(1, int(block/(8*s.shape.Count)))
	return ready, err
}

// account refuses rows that cannot be scored within the budget.
func (s *scorer) account(k *compiled, rows footprint.Shape, r Runtime, fast, needRows bool) (ledger, error) {
	const predictionBytes, screenBytesPerLetter = 200, 40
	outputs := predictionBytes + 16*float64(max(len(s.Classes), len(s.Head.Functions)))
	l := ledger{Runtime: r}.holding(s.own + s.Form.weight(rows, false) + outputs*rows.Count)
	if !needRows {
		l = l.with(k.needs.cost(rows, footprint.Shape{}))
		return l, l.afford(0, "prediction", int(rows.Count), "")
	}
	if l = l.with(k.needs.cost(rows, s.shape)); fast {
		l = l.with(k.needs.cost(rows, s.shape)).holding(screenBytesPerLetter * s.shape.Total)
	}
	return l, l.afford(8*s.shape.Count, "prediction", int(rows.Count), "")
}

// score hands each item's outputs to use, concurrently, with its kernel row
// unless tables made that needless.
func (s scorer) score(ctx context.Context, items []*item, offset int, opts PredictOptions, use func(i int, outputs, row []float64) error) error {
	height, needRows := len(items), s.tables == nil || opts.Nearest
	var storage []float64
	if needRows {
		height = min(height, s.height)
		storage = bigmem.Make[float64](height * len(s.Items))
	}
	for top := 0; top < len(items); top += height {
		part := items[top:min(len(items), top+height)]
		var block *mat.Dense
		if needRows {
			block = mat.NewDense(len(part), len(s.Items), storage[:len(part)*len(s.Items)])
			run := within(opts.stage("predicting"), top, len(part), len(items))
			run.Threads = s.threads
			if err := s.fill(ctx, block, part, opts.Fast, run); err != nil {
				return nameItems(err, part, s.Items, offset+top)
			}
		}
		err := parallel.For(ctx, s.threads, len(part), func(i int) error {
			var row []float64
			if needRows {
				row = block.RawRowView(i)
			}
			if s.tables != nil {
				return use(top+i, s.lookUp(part[i]), row)
			}
			return use(top+i, s.Head.outputs(row, len(s.Classes)), row)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s scorer) fill(ctx context.Context, block *mat.Dense, items []*item, fast bool, opts kernel.Options) error {
	if fast && s.screen != nil {
		return s.screen.fill(ctx, block, items, opts)
	}
	return kernel.Fill(ctx, s.columns, block, items, opts)
}
