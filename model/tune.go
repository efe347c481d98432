package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mercer/mercer/internal/calibrate"
	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/metrics"
)

// Grid lists what [Tune] tries. The zero value tries a grid that suits the data.
type Grid struct {
	// Kernels are expressions, in which a list stands for each of its values in
	// turn, as in "mismatch(k=[4,5],m=[1,2])".
	Kernels []string
	// C lists the SVM's costs; by default 0.1, 1, 10 and 100, for regression times
	// the standard deviation of the values.
	C []float64
	// Combine also tries the weighted sum of all the kernels that is best aligned
	// with the labels; see [kernel.Align]. It holds all their matrices at once.
	Combine bool
	Folds   Folds
}

// Trial is one kernel and C with its cross-validated result.
type Trial struct {
	Kernel string
	// C is 0 for learners that have none.
	C     float64
	Score float64
}

// Tuning is the result of [Tune].
type Tuning struct {
	// Metric names the score: auc for two classes, accuracy for more, and r2 for
	// regression. Higher is better. The best score is the highest of several, so
	// it flatters the model a little.
	Metric string
	// Trials are ranked, best first; of equals, the one tried first.
	Trials []Trial
	// Model is the best trial, trained on all the data.
	Model *Model
}

// Tune cross-validates every kernel and C of a grid on the same folds. Each
// kernel's matrix is computed once, and each C resumes from the one below.
func Tune(ctx context.Context, data Data, grid Grid, opts Options) (*Tuning, error) {
	t := tuner{data: data, grid: grid, opts: opts}
	if err := t.prepare(ctx); err != nil {
		return nil, err
	}
	for i, s := range t.spaces {
		if err := t.try(ctx, s); err != nil {
			return nil, err
		}
		if !grid.Combine {
			t.spaces[i] = nil
		}
	}
	if grid.Combine {
		s, err := t.combine(ctx)
		if err == nil {
			err = t.try(ctx, s)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(t.Trials, func(a, b Trial) int { return cmp.Compare(b.Score, a.Score) })
	t.problem.C = t.Trials[0].C
	var err error
	if t.Model, err = t.problem.train(ctx, t.best); err != nil {
		return nil, err
	}
	return &Tuning{t.Metric, t.Trials, t.Model}, nil
}

type tuner struct {
	Tuning
	data Data
	grid Grid
	opts Options

	spaces    []*Space
	problem   *problem
	validator *validator
	best      *Space
	bestScore float64
}

// prepare builds every kernel before any matrix, so that a mistake in the last
// does not cost the time of the first.
func (t *tuner) prepare(ctx context.Context) (err error) {
	t.opts.Runtime = t.opts.withoutRepeats()
	expressions, err := t.expressions()
	if err != nil {
		return err
	}
	for _, t.opts.Kernel = range expressions {
		s, err := NewSpace(ctx, t.data, t.opts)
		if err != nil {
			return err
		}
		t.spaces = append(t.spaces, s)
	}
	first := t.spaces[0]
	if t.problem, err = newProblem(first, t.data); err != nil {
		return err
	}
	if err := t.share(); err != nil {
		return err
	}
	if err := t.settleC(); err != nil {
		return badOption(err)
	}
	t.validator, err = t.problem.newValidator(ctx, first, t.grid.Folds)
	return err
}

// share makes each space's plan allow for the other spaces, and if they are to be combined,
// for their matrices.
func (t *tuner) share() error {
	first, others := t.spaces[0], float64(len(t.spaces)-1)
	held := others * first.ledger.cost.Shared
	if t.grid.Combine {
		if t.opts.Repair != "" || t.opts.Landmarks > 0 || first.given != nil || slices.ContainsFunc(t.spaces, (*Space).IsDistance) {
			return badOption(errors.New("only kernels can be combined: no repair, landmarks, precomputed matrix or bare distance"))
		}
		held += (others + 1) * first.matrixBytes()
	}
	for _, s := range t.spaces {
		if s.ledger = s.ledger.holding(held); t.grid.Combine {
			d := t.problem.demand(s, cmp.Or(t.grid.Folds.Count, 5))
			s.opts.Solver, d.work, d.instead, d.learner = KernelSolver, "combining kernels", "combine fewer", false
			if err := s.refuse(s.matrixLedger(d), (1+d.copies)*s.matrixBytes(), d); err != nil {
				return err
			}
		}
	}
	return nil
}

// makeRoom keeps the best space's matrix only if the next space's fits beside it.
func (t *tuner) makeRoom(next *Space) {
	if t.best == nil || t.grid.Combine {
		return
	}
	d := t.problem.demand(next, len(t.validator.lessons))
	l := next.matrixLedger(d)
	if t.best.gram == nil || t.opts.Repair != "" || (2+d.copies)*next.matrixBytes() > l.room() {
		t.best.forget()
	}
}

func (t *tuner) expressions() ([]string, error) {
	lists := t.grid.Kernels
	if len(lists) == 0 && t.opts.Kernel != "" {
		lists = []string{t.opts.Kernel}
	}
	if len(lists) == 0 && t.data.Gram != nil {
		return []string{""}, nil
	}
	if len(lists) == 0 {
		in, err := newIntake(t.data, t.opts)
		if err != nil {
			return nil, err
		}
		lists = append([]string{defaultKernel(in.form)}, otherKernels(in.form)...)
	}
	expressions, err := expr.Expand(lists)
	return expressions, badOption(err)
}

func (t *tuner) settleC() error {
	p := t.problem
	switch {
	case p.Learner != SVM && len(t.grid.C) > 0:
		return errors.New("only the svm learner has C")
	case p.Learner != SVM:
		t.grid.C = []float64{0}
		return nil
	case len(t.grid.C) > 0:
	case t.opts.C != 0:
		t.grid.C = []float64{t.opts.C}
	case p.Task == Regress:
		t.grid.C = []float64{p.C / 10, p.C, 10 * p.C, 100 * p.C}
	default:
		t.grid.C = []float64{0.1, 1, 10, 100}
	}
	t.grid.C = slices.Compact(slices.Sorted(slices.Values(t.grid.C)))
	if c := t.grid.C[0]; !(c > 0) {
		return fmt.Errorf("each C must be positive, not %v", c)
	}
	return notNegative("C", t.grid.C[len(t.grid.C)-1])
}

func (t *tuner) try(ctx context.Context, s *Space) error {
	clear(t.validator.lessons)
	t.makeRoom(s)
	for _, t.problem.C = range t.grid.C {
		if err := t.validator.run(ctx, s, t.problem); err != nil {
			return err
		}
		var score float64
		t.Metric, score = t.problem.judge(t.validator.cases, s.scorable)
		t.Trials = append(t.Trials, Trial{s.Kernel(), t.problem.C, score})
		if t.best == nil || score > t.bestScore {
			t.best, t.bestScore = s, score
		}
	}
	return nil
}

func (p *problem) judge(cases []calibrate.Case, scorable []bool) (metric string, score float64) {
	last, positive := make([]float64, len(cases)), make([]bool, len(cases))
	right := 0
	for i, c := range cases {
		last[i], positive[i] = c.Scores[len(c.Scores)-1], p.class[i] == 1
		if scorable[i] && p.outcome(i, c).Right {
			right++
		}
	}
	switch len(p.classes) {
	case 0:
		_, r2 := metrics.Regression(p.values, last)
		return "r2", r2
	case 2:
		return "auc", metrics.NewCurve(last, positive).AUC()
	}
	return "accuracy", float64(right) / float64(len(cases))
}
