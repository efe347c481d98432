package model

import (
	"context"
	"math"

	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/parallel"
)

// term is a built part of an expression, which keeps its structure for explaining.
type term struct {
	itemKernel
	node     *expr.Node
	parts    []term
	distance bool
	// raw is a sequence kernel before normalisation, and normalized says whether
	// it had any.
	raw                     sequenceKernel
	normalized, countsWords bool
}

func (t term) asDistance() itemKernel {
	if t.distance {
		return t.itemKernel
	}
	return distkernel.Induced(t.itemKernel)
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
