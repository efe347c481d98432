package model

import (
	"context"
	"errors"
	"math"

	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/seqkernel"
)

// table is one k-mer kernel of a sum.
type table struct {
	*seqkernel.Table
	leaf term
}

// prepareTables makes weight tables if the kernel and the room allow.
func (s *scorer) prepareTables(ctx context.Context, k *compiled, rows footprint.Shape, r Runtime, needRows bool) error {
	const sequenceBytes = 200
	summands := k.summands(1)
	if s.Head.Neighbors > 0 || summands == nil {
		return nil
	}
	// Norms are found for the held items too.
	rows.Longest = max(rows.Longest, s.shape.Longest)
	l, err := s.account(k, rows, r, false, needRows)
	if err != nil {
		return err
	}
	l = l.holding((sequenceBytes+8*float64(len(s.Head.Functions)))*s.shape.Count + 3*s.shape.Total)
	var tables []table
	var bytes float64
	for _, part := range summands {
		opts := kernel.Options{Threads: l.leaving(l.room()).Threads, Memory: int64(l.room() - bytes)}
		if opts.Memory < 1 {
			return nil
		}
		next, err := s.tabulateLeaf(ctx, part.leaf, part.factor, opts)
		if errors.Is(err, errors.ErrUnsupported) {
			return nil
		}
		if err != nil {
			return err
		}
		tables, bytes = append(tables, table{next, part.leaf}), bytes+float64(next.Bytes())
	}
	s.tables, s.own = tables, s.own+bytes
	return nil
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
