package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/gonum/mat"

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

	gram   *mat.Dense
	repair *kernel.Repair
}

// NewSpace checks the data and fits the kernel that the options name.
func NewSpace(ctx context.Context, data Data, opts Options) (*Space, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	in, err := newIntake(data, opts)
	if err != nil {
		return nil, err
	}
	s := &Space{opts: opts}
	if s.items, err = in.read(data); err != nil {
		return nil, err
	}
	r := recipe{Expression: cmp.Or(opts.Kernel, defaultKernel(in.form)), Raw: opts.Raw}
	if s.kernel, err = compile(ctx, r, in.form, s.items, opts.Threads); err != nil {
		return nil, err
	}
	if s.scorable, err = in.admit(s.items, s.kernel); err != nil {
		return nil, err
	}
	if in.Kind == Precomputed {
		if err := s.checkSymmetry(); err != nil {
			return nil, err
		}
		s.gram, _ = data.Precomputed.(*mat.Dense)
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

func (s *Space) checkSymmetry() error {
	var scale float64
	for _, x := range s.items {
		scale = max(scale, slices.Max(x.row), -slices.Min(x.row))
	}
	for i, x := range s.items {
		for j, z := range s.items[:i] {
			// Matrices are often saved with six digits.
			if math.Abs(x.row[j]-z.row[i]) > 1e-5*scale {
				return &ItemError{i, x.ID, fmt.Errorf("the matrix is not symmetric: against %.60q it has %v one way and %v the other", z.ID, x.row[j], z.row[i])}
			}
		}
	}
	return nil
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
	d.kernel, d.gram, d.repair, d.opts.Repair = &k, nil, nil, ""
	return &d
}

func (s *Space) matrixBytes() int64 { return 8 * int64(len(s.items)) * int64(len(s.items)) }

// afford refuses work that needs more than the budget.
func (s *Space) afford(bytes int64, work, instead string) error {
	if bytes <= s.opts.memory() {
		return nil
	}
	return fmt.Errorf("%s on %d items needs %s, over the memory limit of %s; raise the limit, or %s",
		work, len(s.items), humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(s.opts.memory())), instead)
}

// Gram returns the matrix of the items, repaired if the options say so. It must
// not be modified.
func (s *Space) Gram(ctx context.Context) (gram *mat.Dense, err error) {
	if s.opts.Repair != "" {
		err = s.afford(4*s.matrixBytes(), "repair", "leave it out")
	} else if s.gram == nil {
		err = s.afford(s.matrixBytes(), "the whole matrix", "use fewer items")
	}
	if err == nil && s.gram == nil {
		s.gram, err = kernel.Gram(ctx, s.kernel.itemKernel, s.items, s.opts.stage("kernel matrix"))
	}
	if err != nil {
		return nil, nameItems(err, s.items, s.items, 0)
	}
	if s.opts.Repair != "" && s.repair == nil {
		rows, err := kernel.Stored(s.gram)
		if err != nil {
			return nil, err
		}
		mend := kernel.Clip
		if s.opts.Repair == Shift {
			mend = kernel.Shift
		}
		if s.repair, err = mend(ctx, rows, s.opts.stage("repair")); err != nil {
			return nil, err
		}
		s.gram = s.repair.Gram
	}
	return s.gram, nil
}

// Rows returns the matrix for a learner: stored if it fits the memory budget,
// and otherwise computed on demand.
func (s *Space) Rows(ctx context.Context) (kernel.Rows, error) {
	if s.gram == nil && s.opts.Repair == "" && s.matrixBytes() > s.opts.memory() {
		rows, err := kernel.Cached(ctx, s.kernel.itemKernel, s.items, s.opts.memory(), s.opts.stage(""))
		return rows, nameItems(err, s.items, s.items, 0)
	}
	gram, err := s.Gram(ctx)
	if err != nil {
		return nil, err
	}
	return kernel.Stored(gram)
}

// Cross returns the values of other items, one to a row, against those of the space.
func (s *Space) Cross(ctx context.Context, data Data) (*mat.Dense, error) {
	in := intake{form: s.form}
	items, err := in.read(data)
	if err == nil {
		_, err = in.admit(items, s.kernel)
	}
	if err = cmp.Or(err, in.checkAlphabet(), s.afford(8*int64(len(items))*int64(len(s.items)), "the cross matrix", "use fewer items")); err != nil {
		return nil, err
	}
	in.warn(s.opts.Runtime)
	cross, err := kernel.Cross(ctx, s.kernel.itemKernel, items, s.items, s.opts.stage("kernel matrix"))
	if err != nil || s.opts.Repair == "" {
		return cross, nameItems(err, items, s.items, 0)
	}
	if _, err := s.Gram(ctx); err != nil {
		return nil, err
	}
	return cross, s.repair.Apply(cross)
}

// Check tests Mercer's condition on the matrix.
func (s *Space) Check(ctx context.Context) (kernel.Definiteness, error) {
	if err := s.afford(3*s.matrixBytes(), "finding all eigenvalues", "check a sample"); err != nil {
		return kernel.Definiteness{}, err
	}
	rows, err := s.Rows(ctx)
	if err != nil {
		return kernel.Definiteness{}, err
	}
	return kernel.Check(ctx, rows, s.opts.stage("eigenvalues"))
}

// nameItems restates a kernel's failure on a pair in terms of the items.
func nameItems(err error, rows, columns []*item, offset int) error {
	bad, ok := errors.AsType[*kernel.ValueError](err)
	if !ok {
		return err
	}
	return &ItemError{offset + bad.Row, rows[bad.Row].ID, fmt.Errorf(
		"its kernel value against %.60q is %v, as the parameters overflow or cost too much at this size; choose smaller ones", columns[bad.Column].ID, bad.Value)}
}

// shuffled returns the places of the items in a random order that depends on
// their contents and the seed, but not on the order in which they came.
func shuffled(items []*item, seed uint64) []int {
	order, keys := upTo(len(items)), make([]uint64, len(items))
	for i, x := range items {
		keys[i] = rand.NewPCG(x.fingerprint(), seed).Uint64()
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(keys[i], keys[j]) })
	return order
}
