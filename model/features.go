package model

import (
	"context"
	"errors"
	"math"

	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/kernel"
)

var errNoFeatures = badOption(errors.New("the linear solver needs spectrum, mismatch, gapped or gappypair, or a weighted sum of them, with windows of at most 12 amino acids or 32 bases, and no precomputed matrix"))

// kmerMatrix is the matrix of a weighted sum of k-mer kernels, known by their features.
type kmerMatrix struct {
	parts    []kmerPart
	diagonal []float64
}

// kmerPart multiplies each item's features by its scale.
type kmerPart struct {
	explicit.Matrix
	scales []float64
}

func (s *Space) kmerRows(ctx context.Context, d demand) (kernel.Rows, error) {
	summands := s.kernel.summands(1)
	if summands == nil || s.given != nil || s.opts.Repair != "" {
		return nil, errNoFeatures
	}
	const sequenceBytes = 160
	m, seqs := &kmerMatrix{diagonal: make([]float64, len(s.items))}, sequencesOf(s.items)
	l := s.ledgerFor(d).with(s.kernel.needs.cost(s.shape, footprint.Shape{})).holding(sequenceBytes * s.shape.Count)
	for _, part := range summands {
		features := part.leaf.raw.(explicit.Source[seq.Sequence]).Explicit(seqs)
		if features == nil {
			return nil, errNoFeatures
		}
		m.parts, l = append(m.parts, kmerPart{Matrix: features}), l.with(features.(footprint.Features).Footprint())
	}
	if err := s.refuse(l, 0, d); err != nil {
		return nil, err
	}
	s.opts.plan("no matrix is held; the solver works on k-mer features, in time linear in the items")
	s.spending = l.leaving(0)
	for p, part := range summands {
		scales, err := kernel.Diagonal(ctx, part.leaf.raw, seqs, s.spending.stage("norms"))
		if err != nil {
			return nil, err
		}
		for i, self := range scales {
			if scales[i] = math.Sqrt(part.factor); part.leaf.normalized && self > 0 {
				scales[i] /= math.Sqrt(self)
			}
			m.diagonal[i] += scales[i] * scales[i] * self
		}
		m.parts[p].scales = scales
	}
	return m, nil
}

func (m *kmerMatrix) Diagonal() []float64 { return m.diagonal }

// Row costs a pass over all the items. No learner asks for one.
func (m *kmerMatrix) Row(ctx context.Context, i int) ([]float64, error) {
	unit := make([]float64, len(m.diagonal))
	unit[i] = 1
	return m.Mul(ctx, unit, 1)
}

func (m *kmerMatrix) Batched() bool {
	for _, part := range m.parts {
		if part.Batched() {
			return true
		}
	}
	return false
}

func (m *kmerMatrix) Mul(ctx context.Context, vector []float64, threads int) ([]float64, error) {
	total, scaled := make([]float64, len(vector)), make([]float64, len(vector))
	for _, part := range m.parts {
		for i, v := range vector {
			scaled[i] = v * part.scales[i]
		}
		product, err := part.Mul(ctx, scaled, threads)
		if err != nil {
			return nil, err
		}
		for i, v := range product {
			total[i] += v * part.scales[i]
		}
	}
	return total, nil
}

func (m *kmerMatrix) NewSum() explicit.Sum {
	s := kmerSum{parts: m.parts}
	for _, part := range m.parts {
		s.sums = append(s.sums, part.NewSum())
	}
	return s
}

type kmerSum struct {
	parts []kmerPart
	sums  []explicit.Sum
}

func (s kmerSum) Dot(item int) (dot float64) {
	for p, sum := range s.sums {
		dot += s.parts[p].scales[item] * sum.Dot(item)
	}
	return dot
}

func (s kmerSum) Add(item int, coef float64) {
	for p, sum := range s.sums {
		sum.Add(item, coef*s.parts[p].scales[item])
	}
}
