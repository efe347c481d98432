package model

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// savedPrecision is the share of a matrix's largest value by which others may be off.
// Matrices are often saved with six digits.
const savedPrecision = 1e-5

// newSpaceWithGram keeps the kernel of the items if the matrix turns out to be theirs.
func newSpaceWithGram(ctx context.Context, data Data, opts Options) (*Space, error) {
	kind, n, err := data.shape()
	if err != nil {
		return nil, err
	}
	if kind != Precomputed && opts.Kernel != "precomputed" {
		var warnings []string
		trial := opts
		trial.Warn = func(message string) { warnings = append(warnings, message) }
		s, err := newSpace(ctx, data, trial)
		if err == nil {
			err = s.adopt(ctx, data.Gram)
		}
		if err == nil {
			s.opts.Warn, s.ledger.Warn = opts.Warn, opts.Warn
			for _, message := range warnings {
				opts.warn(message)
			}
			return s, nil
		}
		if opts.Kernel != "" || ctx.Err() != nil {
			return nil, err
		}
	}
	bare := Data{Gram: data.Gram, IDs: make([]string, n)}
	for i := range bare.IDs {
		bare.IDs[i] = data.id(i, 0)
	}
	s, err := newSpace(ctx, bare, opts)
	if err == nil {
		s.given = data.Gram
	}
	return s, err
}

// adopt takes a matrix for that of the kernel, if they agree on a sample.
func (s *Space) adopt(ctx context.Context, gram kernel.Rows) error {
	const sampleSize = 24
	sample, k := shuffled(s.items, 0)[:min(len(s.items), sampleSize)], s.kernel.itemKernel
	if s.kernel.distance {
		k = s.kernel.metric
	}
	want, err := kernel.Gram(ctx, k, pick(s.items, sample), kernel.Options{Threads: 1})
	if err != nil {
		return nameItems(err, pick(s.items, sample), pick(s.items, sample), 0)
	}
	allowed := 10 * savedPrecision * floats.Norm(want.RawMatrix().Data, math.Inf(1))
	for a, i := range sample {
		row, err := checkedRow(ctx, gram, i)
		if err != nil {
			return err
		}
		for b, j := range sample {
			if !(math.Abs(row[j]-want.At(a, b)) <= allowed) {
				return &ItemError{i, s.items[i].ID, fmt.Errorf("against %.60q the matrix has %.6g, but %s gives %.6g; give the kernel, its options and the items that the matrix was made with",
					s.items[j].ID, row[j], s.Kernel(), want.At(a, b))}
			}
		}
	}
	if s.given = gram; s.kernel.distance {
		s.given = mappedRows(gram, func(d, _, _ float64) float64 { return induce(d) })
	}
	for i, x := range s.items {
		x.Column = i
	}
	return nil
}

// checkGiven reads the given matrix once, to see that it is finite and symmetric. It
// multiplies it by a random vector from both sides, and looks closely at the item
// where the products differ most.
func (s *Space) checkGiven(ctx context.Context) error {
	n, random := len(s.items), rand.New(rand.NewPCG(1, 1))
	vector, difference := make([]float64, n), make([]float64, n)
	for i := range vector {
		vector[i] = math.Copysign(1+random.Float64(), random.NormFloat64())
	}
	var scale float64
	for i, x := range s.items {
		row, err := checkedRow(ctx, s.given, i)
		if err != nil {
			return err
		}
		for _, v := range row {
			if !(math.Abs(v) <= scale) {
				if scale = math.Abs(v); !(scale <= math.MaxFloat64) {
					return &ItemError{i, x.ID, errNotFinite}
				}
			}
		}
		difference[i] += simd.Dot(row, vector)
		if simd.Axpy(difference, -vector[i], row); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	worst := floats.MaxIdx(difference)
	if lowest := floats.MinIdx(difference); -difference[lowest] > difference[worst] {
		worst = lowest
	}
	if math.Abs(difference[worst]) <= savedPrecision*scale {
		return nil
	}
	return s.checkColumn(ctx, worst, savedPrecision*scale)
}

func (s *Space) checkColumn(ctx context.Context, i int, allowed float64) error {
	own, err := s.given.Row(ctx, i)
	for j := 0; j < len(own) && err == nil; j++ {
		var other []float64
		if other, err = s.given.Row(ctx, j); err == nil && math.Abs(own[j]-other[i]) > allowed {
			return &ItemError{i, s.items[i].ID, fmt.Errorf("the matrix is not symmetric: against %.60q it has %v one way and %v the other", s.items[j].ID, own[j], other[i])}
		}
	}
	return err
}

// byRows returns the model that takes precomputed rows in place of items.
func (m *Model) byRows() *Model {
	c := m.contents
	c.Form = form{Kind: Precomputed, Length: len(c.Columns)}
	// A row does not tell its item's length, so confidence assumes the usual one.
	c.Witness.usualLength = math.Exp(c.Curve.Clues[0].Mean)
	k := &compiled{term: term{itemKernel: kernel.Func[*item](precomputedValue), node: precomputedNode()}}
	if m.kernel.distance {
		k.itemKernel = kernel.Transform(k.itemKernel, induce)
	}
	return &Model{contents: c, kernel: k}
}
