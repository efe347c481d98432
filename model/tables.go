package model

import (
	"context"
	"errors"

	"github.com/mercer/mercer/internal/footprint"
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
