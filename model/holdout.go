package model

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/calibrate"
	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/folds"
	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/kernel"
)

const (
	calibrationFolds = 5
	// enoughOutcomes fix the curve's few weights well; further folds are skipped.
	enoughOutcomes = 3000
	// With fewer classes, too few would be left to tell a stranger by.
	minClassesForStrangers = 4
	// strangerShare is the share of queries assumed to belong to no trained class.
	strangerShare = 0.2
)

// namedGroups joins the items of each named group; without names each is alone.
func (p *problem) namedGroups() folds.Groups {
	groups, first := folds.NewGroups(len(p.class)), map[string]int{}
	for i, name := range p.groups {
		if j, seen := first[name]; seen {
			groups.Join(i, j)
		} else {
			first[name] = i
		}
	}
	return groups
}

// learnable reports whether the listed items are enough to train on.
func (p *problem) learnable(included []int) bool {
	other := func(i int) bool { return p.class[i] != p.class[included[0]] }
	return len(included) >= 2 && (p.Task != Classify || slices.ContainsFunc(included, other))
}

// score returns the outputs of a lesson, with their clues, for some items of its space.
func (s *Space) score(ctx context.Context, p *problem, l *lesson, rows kernel.Rows, items []int) ([]calibrate.Case, error) {
	cases := make([]calibrate.Case, len(items))
	if m, ok := rows.(explicit.Matrix); ok {
		values, err := p.valuesByFeatures(ctx, m, l.Functions, items)
		for h := 0; h < len(items) && err == nil; h++ {
			cases[h] = l.witness.observe(s.items[items[h]], l.complete(asScores(values[h], len(p.classes)), len(p.classes)), nil)
		}
		return cases, err
	}
	return cases, parallel.For(ctx, p.Threads, len(items), func(h int) error {
		row, err := rows.Row(ctx, items[h])
		if err == nil {
			cases[h] = l.witness.observe(s.items[items[h]], l.complete(l.outputs(row, len(p.classes)), len(p.classes)), row)
		}
		return err
	})
}

// valuesByFeatures returns each item's value under every function, without any row.
func (p *problem) valuesByFeatures(ctx context.Context, m explicit.Matrix, functions []kernel.Expansion, items []int) ([][]float64, error) {
	values := linalg.NewRows(len(items), len(functions))
	return values, parallel.For(ctx, explicit.Share(m, p.Threads), len(functions), func(f int) error {
		coef := make([]float64, len(p.class))
		for c, i := range functions[f].Index {
			coef[i] = functions[f].Coef[c]
		}
		all, err := m.Mul(ctx, coef, p.Threads)
		for h := 0; h < len(items) && err == nil; h++ {
			values[h][f] = all[items[h]] + functions[f].Bias
		}
		return err
	})
}

func (p *problem) outcome(i int, c calibrate.Case) calibrate.Outcome {
	return calibrate.Outcome{Case: c, Right: floats.MaxIdx(c.Scores) == p.class[i], Weight: 1}
}

// calibrate fits the confidence curve to items held out in folds. Each fold also
// holds out some whole classes, whose items stand in for strangers.
func (p *problem) calibrate(ctx context.Context, s *Space, rows kernel.Rows) (calibrate.Curve, error) {
	order := shuffled(s.items, p.Seed)
	groups, _ := p.namedGroups().Numbers()
	fold, strangeIn := folds.Assign(calibrationFolds, order, p.class, groups), p.strangerFolds(order)
	// A landmark is seen more sharply than a new item will be, so it is left out if enough others remain.
	typical := slices.Clone(s.scorable)
	if s.approximation != nil && 5*len(s.landmarks) < 4*len(order) {
		for _, i := range s.landmarks {
			typical[i] = false
		}
	}
	var known, strangers []calibrate.Outcome
	count := min(calibrationFolds, 1+enoughOutcomes*calibrationFolds/len(order))
	meter := parallel.NewMeter(int64(count), p.stage("calibration").Progress)
	for f := range count {
		meter.Add(0)
		strange := func(i int) bool { return strangeIn[p.class[i]] == f }
		held, included := split(len(order), func(i int) bool { return fold[i] == f || strange(i) })
		if held = slices.DeleteFunc(held, func(i int) bool { return !typical[i] }); len(held) > 0 && p.learnable(included) {
			l, err := p.learn(ctx, rows, included, nil, kernel.Options{Threads: p.Threads})
			if err != nil {
				return calibrate.Curve{}, err
			}
			cases, err := s.score(ctx, p, l, rows, held)
			if err != nil {
				return calibrate.Curve{}, err
			}
			p.warnIfFlat(cases)
			for h, i := range held {
				if o := p.outcome(i, cases[h]); strange(i) {
					strangers = append(strangers, o)
				} else {
					known = append(known, o)
				}
			}
		}
		meter.Add(1)
	}
	for o := range strangers {
		strangers[o].Weight = strangerShare / (1 - strangerShare) * float64(len(known)) / float64(len(strangers))
	}
	return calibrate.Fit(append(known, strangers...)), nil
}

// strangerFolds returns the fold in which each class is held out whole, or a
// number that is no fold. A fold loses at most one class in twelve, or one.
func (p *problem) strangerFolds(order []int) []int {
	strangeIn := slices.Repeat([]int{-1}, len(p.classes))
	if len(p.classes) < minClassesForStrangers {
		return strangeIn
	}
	next := 0
	for _, i := range order {
		if strangeIn[p.class[i]] < 0 {
			strangeIn[p.class[i]], next = next%12, next+1
		}
	}
	return strangeIn
}
