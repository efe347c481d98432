package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/calibrate"
	"github.com/mercer/mercer/internal/folds"
	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/kernel"
)

// Folds say how items are split for cross-validation. Each class is spread
// evenly over the folds, and each of [Data.Groups] stays within one.
type Folds struct {
	// Count is the number of folds; 0 means 5.
	Count int
	// Similarity, if set, also keeps together any two items whose cosine in
	// feature space is at least this, and so on through chains of such items.
	Similarity float64
}

// Validation is the result of cross-validation.
type Validation struct {
	// Kernel is the expression, with every parameter as it was given or chosen.
	Kernel string
	Task   Task
	// Classes are as in [Info].
	Classes []string
	// Predictions has each item's prediction by the model that did not see its
	// fold. Its confidence is calibrated on the other folds.
	Predictions []Prediction
	// Fold has each item's fold, from 0.
	Fold []int
}

// CrossValidate predicts each fold of the data from the rest, on one matrix.
func CrossValidate(ctx context.Context, data Data, f Folds, opts Options) (*Validation, error) {
	s, p, err := pose(ctx, data, opts)
	if err != nil {
		return nil, err
	}
	v, err := p.newValidator(ctx, s, f)
	if err != nil {
		return nil, err
	}
	if err := v.run(ctx, s, p); err != nil {
		return nil, err
	}
	if err := p.warnIfIndefinite(ctx, s, s.rows); err != nil {
		return nil, err
	}
	result := &Validation{s.Kernel(), p.Task, p.classes, make([]Prediction, len(s.items)), v.fold}
	for f := range v.lessons {
		var outcomes []calibrate.Outcome
		for i, c := range v.cases {
			if p.Task == Classify && v.fold[i] != f && s.scorable[i] {
				outcomes = append(outcomes, p.outcome(i, c))
			}
		}
		curve := calibrate.Fit(outcomes)
		for i, c := range v.cases {
			if v.fold[i] == f {
				result.Predictions[i] = newPrediction(s.items[i].ID, s.scorable[i], c, p.Task, p.classes, curve)
			}
		}
	}
	return result, nil
}

// validator holds a split, and the results of the latest run over it.
type validator struct {
	fold    []int
	lessons []*lesson
	cases   []calibrate.Case
}

func (p *problem) newValidator(ctx context.Context, s *Space, f Folds) (*validator, error) {
	count := cmp.Or(f.Count, 5)
	switch {
	case p.Task == Novelty:
		return nil, badOption(errors.New("novelty detection has no labels to validate against"))
	case count < 2:
		return nil, badOption(fmt.Errorf("cross-validation needs at least 2 folds, not %d", count))
	case !(f.Similarity >= 0 && f.Similarity <= 1):
		return nil, badOption(fmt.Errorf("the similarity must be from 0 to 1, not %v", f.Similarity))
	}
	groups := p.namedGroups()
	if f.Similarity > 0 {
		if err := s.exact().joinSimilar(ctx, p.demand(s, count), groups, f.Similarity); err != nil {
			return nil, err
		}
	}
	numbers, groupCount := groups.Numbers()
	if groupCount < count {
		return nil, fmt.Errorf("%d folds need as many items or groups, and there are %d; use fewer folds or smaller groups", count, groupCount)
	}
	v := &validator{fold: folds.Assign(count, shuffled(s.items, p.Seed), p.class, numbers), lessons: make([]*lesson, count)}
	for f := range count {
		if _, included := split(len(v.fold), func(i int) bool { return v.fold[i] == f }); !p.learnable(included) {
			return nil, fmt.Errorf("without fold %d too little is left to train on; every class needs items in two or more groups", f+1)
		}
	}
	return v, nil
}

func (s *Space) joinSimilar(ctx context.Context, d demand, groups folds.Groups, similarity float64) error {
	d.linear = false
	rows, err := s.plan(ctx, d)
	if s.gram == nil {
		// The learner may have a better plan than a cache.
		s.forget()
	}
	if err != nil {
		return err
	}
	diagonal := rows.Diagonal()
	if floats.Max(diagonal) <= 0 {
		return badOption(errors.New("grouping by similarity needs a kernel with cosines; wrap a distance in gaussian()"))
	}
	for i, self := range diagonal {
		row, err := rows.Row(ctx, i)
		if err != nil {
			return err
		}
		for j, v := range row[:i] {
			if v > 0 && v >= similarity*math.Sqrt(self*diagonal[j]) {
				groups.Join(i, j)
			}
		}
	}
	return nil
}

// run learns and scores every fold. It resumes from v.lessons where they are set.
func (v *validator) run(ctx context.Context, s *Space, p *problem) (err error) {
	var rows kernel.Rows
	if p.Landmarks == 0 {
		if rows, err = p.rows(ctx, s, len(v.lessons)); err != nil {
			return err
		}
	}
	if err := p.measureMeans(ctx, s, rows); err != nil {
		return err
	}
	v.cases = make([]calibrate.Case, len(v.fold))
	// With one machine to a fold, the folds are what can run side by side, unless they
	// would crowd each other out of a cache.
	threads := 1
	if _, cached := rows.(footprint.Cache); p.Learner == SVM && len(p.classes) <= 2 && rows != nil && !cached {
		threads = p.Threads
	}
	meter := parallel.NewMeter(int64(len(v.lessons)), p.stage("folds").Progress)
	meter.Add(0)
	err = parallel.For(ctx, threads, len(v.lessons), func(f int) (err error) {
		held, included := split(len(v.fold), func(i int) bool { return v.fold[i] == f })
		rows := rows
		if rows == nil {
			// A fold's own items must not be its landmarks.
			if rows, err = s.approximate(ctx, p.demand(s, len(v.lessons)), included); err != nil {
				return err
			}
			p.Threads = s.spending.Threads
		}
		if v.lessons[f], err = p.learn(ctx, rows, included, v.lessons[f], kernel.Options{Threads: p.Threads}); err != nil {
			return err
		}
		cases, err := s.score(ctx, p, v.lessons[f], rows, held)
		for h, i := range held {
			v.cases[i] = cases[h]
		}
		meter.Add(1)
		return err
	})
	if err != nil {
		return err
	}
	unconverged := 0
	for _, l := range v.lessons {
		unconverged += l.unconverged
	}
	p.warnUnconverged(unconverged)
	return nil
}
