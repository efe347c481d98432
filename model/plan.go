package model

import (
	"context"
	"errors"
	"fmt"

	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/kernel"
)

// linearItems is the number of items past which k-mer features beat a stored matrix.
const linearItems = 20_000

// demand is what some work asks of a space beside its rows.
type demand struct {
	work, instead string
	// results is the bytes that the work holds, and copies the matrices that it makes of the rows.
	results, copies float64
	// learner says that the work can do with landmarks, and linear with k-mer features.
	learner, linear bool
}

// Rows returns the matrix for a learner: approximated if the options ask for
// landmarks, stored if it fits the memory budget, and otherwise computed on demand.
func (s *Space) Rows(ctx context.Context) (kernel.Rows, error) {
	return s.plan(ctx, demand{work: "the kernel matrix"})
}

// plan chooses how the rows are held, once, and sets s.spending to suit.
func (s *Space) plan(ctx context.Context, d demand) (rows kernel.Rows, err error) {
	if s.rows == nil {
		s.rows, err = s.choose(ctx, d)
	}
	return s.rows, nameItems(err, s.items, s.items, 0)
}

// forget drops the matrix, which is computed again if it is needed.
func (s *Space) forget() { s.rows, s.gram, s.repair, s.approximation = nil, nil, nil, nil }

// ledgerFor returns the ledger of some work, without the kernel's own cost.
func (s *Space) ledgerFor(d demand) ledger {
	// A solver has thirteen figures for each of two variables an item.
	const solverBytes = 276
	return s.ledger.with(footprint.Cost{Shared: d.results, Scratch: solverBytes * s.shape.Count})
}

// matrixLedger is ledgerFor with the cost of computing the matrix, unless that was given.
func (s *Space) matrixLedger(d demand) ledger {
	if s.given != nil {
		return s.ledgerFor(d)
	}
	return s.ledgerFor(d).with(s.kernel.needs.cost(s.shape, s.shape))
}

func (s *Space) refuse(l ledger, bytes float64, d demand) error {
	e := l.refusal(bytes, d.work, len(s.items))
	if e == nil {
		return nil
	}
	e.Instead, e.Landmarks = d.instead, d.learner && s.given == nil && s.opts.Repair == ""
	return e
}

func (s *Space) choose(ctx context.Context, d demand) (kernel.Rows, error) {
	if s.opts.Landmarks > 0 {
		return s.approximate(ctx, d, upTo(len(s.items)))
	}
	l, matrix, stored := s.matrixLedger(d), s.matrixBytes(), 0.0
	if s.given == nil {
		stored = matrix
	}
	if s.opts.Repair != "" {
		d.work, d.instead, d.copies = "repair", "leave it out", max(d.copies+1, 3)
	}
	whole := stored + d.copies*matrix
	fits := whole <= l.room()
	if wanted := s.opts.Solver == LinearSolver; d.linear && (wanted || (s.opts.Solver == "" && s.gram == nil && (!fits || len(s.items) > linearItems))) {
		if rows, err := s.kmerRows(ctx, d); err == nil || wanted || ctx.Err() != nil {
			return rows, err
		}
	}
	if fits || d.copies > 0 || s.given != nil {
		if err := s.refuse(l, whole, d); err != nil {
			return nil, err
		}
		s.spending = l.leaving(whole)
		return s.wholeRows(ctx)
	}
	// The SVM holds a quarter as much again as the cache.
	const fewestRows, cacheShare = 4, 0.8
	if err := s.refuse(l, fewestRows*8*s.shape.Count, d); err != nil {
		return nil, err
	}
	cache := cacheShare * l.room()
	s.spending = l.leaving(l.room())
	message := fmt.Sprintf("the matrix of %s does not fit, so its rows are recomputed through a cache of %s", size(matrix), size(cache))
	if d.learner {
		message += ", which is far slower than landmarks or a matrix on disk"
	}
	s.opts.plan(message)
	return kernel.Cached(ctx, s.kernel.itemKernel, s.items, int64(cache), s.spending.stage(""))
}

// wholeRows returns the matrix as it was given or else computed, and then repaired.
func (s *Space) wholeRows(ctx context.Context) (rows kernel.Rows, err error) {
	if rows = s.given; rows == nil {
		if s.gram == nil {
			s.opts.plan("the whole matrix is held, in " + size(s.matrixBytes()))
			if s.gram, err = kernel.Gram(ctx, s.kernel.itemKernel, s.items, s.spending.stage("kernel matrix")); err != nil {
				return nil, err
			}
		}
		rows = computedRows(s.gram)
	}
	if s.opts.Repair == "" {
		return rows, nil
	}
	mend := kernel.Clip
	if s.opts.Repair == Shift {
		mend = kernel.Shift
	}
	if s.repair, err = mend(ctx, rows, s.spending.stage("repair")); err != nil {
		return nil, err
	}
	s.gram = s.repair.Gram
	return kernel.Stored(s.gram)
}

// approximate draws the landmarks from some of the items.
func (s *Space) approximate(ctx context.Context, d demand, candidates []int) (kernel.Rows, error) {
	var landmarks []int
	for _, c := range shuffled(pick(s.items, candidates), s.opts.Seed) {
		if i := candidates[c]; s.scorable[i] && len(landmarks) < s.opts.Landmarks {
			landmarks = append(landmarks, i)
		}
	}
	if len(landmarks) == 0 {
		return nil, errors.New("no item can be a landmark, as all are empty or too short for the kernel")
	}
	const blockRows, squares = 2048, 4
	count := float64(len(landmarks))
	features := 8 * count * s.shape.Count
	bytes := features*(1+min(1, d.copies)) + 8*count*(squares*count+min(blockRows, 2*s.shape.Count))
	l := s.ledgerFor(d).with(s.kernel.needs.cost(s.shape, shapeOf(pick(s.items, landmarks))))
	d.work, d.learner, d.instead = fmt.Sprintf("%s with %d landmarks", d.work, len(landmarks)), false, "take fewer landmarks"
	if err := s.refuse(l, bytes, d); err != nil {
		return nil, err
	}
	s.opts.plan(fmt.Sprintf("the kernel is approximated by %d landmarks, whose features take %s", len(landmarks), size(features)))
	s.spending, s.landmarks, s.approximation = l.leaving(bytes), landmarks, nil
	a, err := kernel.Nystrom(ctx, s.kernel.itemKernel, s.items, landmarks, s.spending.stage("landmarks"))
	if err != nil {
		return nil, nameItems(err, s.items, s.items, 0)
	}
	if s.approximation = a; a.Centered && s.opts.Task == Novelty {
		return nil, badOption(errors.New("novelty detection with landmarks needs a positive definite kernel; wrap a distance in gaussian()"))
	}
	return a.Rows, nil
}
