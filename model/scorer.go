package model

import (
	"context"
	"errors"
	"math"

	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/seqkernel"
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
}

// table is one k-mer kernel of a sum.
type table struct {
	*seqkernel.Table
	leaf term
}

// prepared returns the model's scorer, with all that the options need.
func (m *Model) prepared(ctx context.Context, opts PredictOptions) (s scorer, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.scorer == nil {
		s = scorer{contents: &m.contents}
		if s.tables, err = s.tabulate(ctx, m.kernel.term, opts.stage("")); err != nil {
			return scorer{}, err
		}
		m.scorer = &s
	}
	if opts.Fast && m.screenable() {
		if m.scorer.screen == nil {
			screen, err := newScreen(ctx, &m.contents, m.kernel.term, kernel.Options{Threads: opts.Threads})
			if err != nil {
				return scorer{}, err
			}
			m.scorer.screen = screen
		}
	} else if m.scorer.columns == nil && (m.scorer.tables == nil || opts.Nearest) {
		columns, err := kernel.Prepare(ctx, m.kernel.itemKernel, m.contents.Items, kernel.Options{Threads: opts.Threads})
		if err != nil {
			return scorer{}, err
		}
		m.scorer.columns = columns
	}
	return *m.scorer, nil
}

// summand is one k-mer kernel of a weighted sum.
type summand struct {
	leaf   term
	factor float64
}

// summands returns nil unless t is a weighted sum of k-mer kernels.
func (t term) summands(factor float64) (all []summand) {
	parts := t.parts
	switch {
	case t.countsWords:
		return []summand{{t, factor}}
	case t.node.Op == expr.Product && len(parts) == 2 && parts[0].node.Op == expr.Number:
		factor, parts = factor*parts[0].node.Value, parts[1:]
	case t.node.Op != expr.Sum:
		return nil
	}
	for _, part := range parts {
		more := part.summands(factor)
		if more == nil {
			return nil
		}
		all = append(all, more...)
	}
	return all
}

func (t term) tabulable() bool { return t.summands(1) != nil }

// tabulate returns a table for each summand, or none if some has none.
func (s scorer) tabulate(ctx context.Context, t term, opts kernel.Options) (tables []table, err error) {
	if s.Head.Neighbors > 0 {
		return nil, nil
	}
	for _, part := range t.summands(1) {
		next, err := s.tabulateLeaf(ctx, part.leaf, part.factor, opts)
		if errors.Is(err, errors.ErrUnsupported) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		tables = append(tables, table{next, part.leaf})
	}
	return tables, nil
}

func (s scorer) tabulateLeaf(ctx context.Context, leaf term, factor float64, opts kernel.Options) (*seqkernel.Table, error) {
	seqs, scales, err := leaf.scaled(ctx, s.Items, opts.Threads)
	if err != nil {
		return nil, err
	}
	weights := make([][]float64, len(s.Head.Functions))
	for f, function := range s.Head.Functions {
		weights[f] = make([]float64, len(seqs))
		for c, j := range function.Index {
			weights[f][j] += factor * function.Coef[c] * scales[j]
		}
	}
	return seqkernel.NewTable(ctx, leaf.raw, seqs, weights, opts)
}

// scale returns the factor by which a sequence kernel's normalisation multiplies
// the values of a sequence.
func (t term) scale(s seq.Sequence) float64 {
	if !t.normalized {
		return 1
	}
	if self := t.raw.Eval(s, s); self != 0 {
		return 1 / math.Sqrt(self)
	}
	return 0
}

// scaled returns the sequences of items with their scales.
func (t term) scaled(ctx context.Context, items []*item, threads int) ([]seq.Sequence, []float64, error) {
	seqs, scales := sequencesOf(items), make([]float64, len(items))
	return seqs, scales, parallel.For(ctx, threads, len(items), func(j int) error {
		scales[j] = t.scale(seqs[j])
		return nil
	})
}

// score hands each item's outputs to use, concurrently, with its kernel row
// unless tables made that needless.
func (s scorer) score(ctx context.Context, items []*item, offset int, opts PredictOptions, use func(i int, outputs, row []float64) error) error {
	height, needRows := len(items), s.tables == nil || opts.Nearest
	var storage []float64
	if needRows {
		height = min(height, max(1, int(min(blockBytes, opts.memory()/8))/(8*len(s.Items))))
		storage = make([]float64, height*len(s.Items))
	}
	for top := 0; top < len(items); top += height {
		part := items[top:min(len(items), top+height)]
		var block *mat.Dense
		if needRows {
			block = mat.NewDense(len(part), len(s.Items), storage[:len(part)*len(s.Items)])
			run := kernel.Options{Threads: opts.Threads}
			if report := opts.stage("predicting").Progress; report != nil {
				run.Progress = func(done, _ int64) { report(int64(top)+done/int64(len(s.Items)), int64(len(items))) }
			}
			if err := s.fill(ctx, block, part, opts.Fast, run); err != nil {
				return nameItems(err, part, s.Items, offset+top)
			}
		}
		err := parallel.For(ctx, opts.Threads, len(part), func(i int) error {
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

func (s scorer) lookUp(x *item) []float64 {
	values, sums := make([]float64, len(s.Head.Functions)), make([]float64, len(s.Head.Functions))
	for f, function := range s.Head.Functions {
		values[f] = function.Bias
	}
	sequence := x.sequence()
	for _, t := range s.tables {
		clear(sums)
		t.Add(sums, sequence)
		simd.Axpy(values, t.leaf.scale(sequence), sums)
	}
	return asScores(values, len(s.Classes))
}
