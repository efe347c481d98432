package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/kernel"
)

// Space is a set of items in the feature space of a kernel that was fitted to
// them. It computes their matrix once, when that is first needed, and is not
// safe for concurrent use.
type Space struct {
	opts     Options
	form     form
	items    []*item
	scorable []bool
	kernel   *compiled

	shape footprint.Shape
	// ledger has the cost of the items alone.
	ledger ledger
	// given is the matrix if it came with the data.
	given     kernel.Rows
	distances bool

	// The rest are set as the plan needs them.
	rows          kernel.Rows
	spending      spending
	gram          *mat.Dense
	repair        *kernel.Repair
	approximation *kernel.Approximation
	landmarks     []int
}

// NewSpace checks the data and fits the kernel that the options name.
func NewSpace(ctx context.Context, data Data, opts Options) (s *Space, err error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	if _, err := parse(opts.Kernel); opts.Kernel != "" && err != nil {
		return nil, badOption(err)
	}
	if opts.Landmarks > 0 && (data.Gram != nil || data.Precomputed != nil) {
		return nil, badOption(errors.New("landmarks spare computing the matrix; give the items without it"))
	}
	if data.Gram != nil {
		s, err = newSpaceWithGram(ctx, data, opts)
	} else if s, err = newSpace(ctx, data, opts); err == nil && s.form.Kind == Precomputed {
		s.given = ownRows(s.items)
	}
	if err == nil && s.given != nil {
		err = s.checkGiven(ctx)
	}
	if err == nil {
		err = s.warnOfKernel(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func newSpace(ctx context.Context, data Data, opts Options) (*Space, error) {
	in, err := newIntake(data, opts)
	if err != nil {
		return nil, err
	}
	s := &Space{opts: opts}
	if s.items, err = in.read(data); err != nil {
		return nil, err
	}
	s.shape = shapeOf(s.items)
	s.ledger = ledger{Runtime: opts.Runtime}.holding(in.weight(s.shape, false))
	r := recipe{Expression: cmp.Or(opts.Kernel, defaultKernel(in.form)), Raw: opts.Raw}
	if s.kernel, err = compile(ctx, r, in.form, s.items, s.ledger); err != nil {
		return nil, err
	}
	if s.scorable, err = in.admit(s.items, s.kernel); err != nil {
		return nil, err
	}
	s.form = in.form
	in.warn(opts.Runtime)
	return s, nil
}

func newIntake(data Data, opts Options) (*intake, error) {
	kind, n, err := data.shape()
	if err != nil {
		return nil, err
	}
	if opts.ZNormalize && !kind.numeric() {
		return nil, badOption(errors.New("z-normalisation is for series"))
	}
	f := form{Kind: kind, ZNormalize: opts.ZNormalize}
	if kind == Precomputed {
		f.Length = n
	}
	if kind == Sequences {
		var letters composition
		for _, s := range data.Sequences {
			letters.add(rawLetters(s))
		}
		guess, certain := letters.guess()
		if f.Alphabet = cmp.Or(opts.Alphabet, guess); certain && f.Alphabet.nucleic() && !guess.nucleic() {
			return nil, fmt.Errorf("the sequences look like protein, not %s; check the input or the alphabet", f.Alphabet.describe())
		}
	}
	return &intake{form: f}, nil
}

// Kernel returns the expression, with every parameter as it was given or chosen.
func (s *Space) Kernel() string { return s.kernel.Expression }

// IsDistance reports whether the expression is a bare distance d. It then stands
// for the kernel -d^2/2, whose feature space has that distance.
func (s *Space) IsDistance() bool { return s.kernel.distance }

// Distances returns the same items under their distance in feature space, so
// that [Space.Gram] and [Space.Cross] give distances.
func (s *Space) Distances() *Space {
	d, k := *s, *s.kernel
	k.itemKernel = k.metric
	d.kernel, d.distances, d.opts.Repair = &k, true, ""
	if d.forget(); s.given != nil && !s.distances {
		d.given = mappedRows(s.given, func(xz, xx, zz float64) float64 { return math.Sqrt(max(0, xx+zz-2*xz)) })
	}
	return &d
}

func (s *Space) matrixBytes() float64 { return 8 * s.shape.Count * s.shape.Count }

// exact returns the space without its landmarks or linear solver, if it has either.
func (s *Space) exact() *Space {
	if s.opts.Landmarks == 0 && s.opts.Solver != LinearSolver {
		return s
	}
	e := *s
	e.opts.Landmarks, e.opts.Solver = 0, KernelSolver
	e.forget()
	return &e
}

// Gram returns the matrix of the items, repaired if the options say so. It must
// not be modified.
func (s *Space) Gram(ctx context.Context) (*mat.Dense, error) {
	s = s.exact()
	d := demand{work: "the whole matrix", instead: "take it in blocks"}
	if err := s.refuse(s.matrixLedger(d), s.matrixBytes(), d); s.gram == nil && err != nil {
		return nil, err
	}
	rows, err := s.plan(ctx, d)
	if err != nil || s.gram != nil {
		return s.gram, err
	}
	gram := bigmem.Matrix(len(s.items), len(s.items))
	if err := copyRows(ctx, gram, rows, 0); err != nil {
		return nil, err
	}
	s.gram = gram
	return gram, nil
}

// Check tests Mercer's condition on the matrix.
func (s *Space) Check(ctx context.Context) (kernel.Definiteness, error) {
	s = s.exact()
	d := demand{work: "finding all eigenvalues", instead: "check a sample", copies: 2}
	if err := s.refuse(s.ledgerFor(d), s.matrixBytes(), d); err != nil {
		return kernel.Definiteness{}, err
	}
	rows, err := s.plan(ctx, d)
	if err != nil {
		return kernel.Definiteness{}, err
	}
	return kernel.Check(ctx, rows, s.spending.stage("eigenvalues"))
}
