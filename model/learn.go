package model

import (
	"context"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/ridge"
	"github.com/mercer/mercer/svm"
)

// lesson is the result of learning from some of a space's items. Its head reads
// rows against all of them.
type lesson struct {
	head
	// present lists the class of each score, when some classes took no part.
	present     []int
	witness     witness
	machines    []svm.Machine
	penalty     float64
	unconverged int
}

// learn trains on the listed items. start, if set, was learnt from the same
// items with a smaller C.
func (p *problem) learn(ctx context.Context, rows kernel.Rows, included []int, start *lesson, opts kernel.Options) (*lesson, error) {
	l := &lesson{head: head{Diagonal: rows.Diagonal()}}
	var err error
	switch p.Learner {
	case KNN:
		p.memorize(l, included)
	case Ridge:
		err = p.learnRidge(ctx, l, rows, included)
	default:
		err = p.learnSVM(ctx, l, rows, included, start, opts)
	}
	l.witness = p.witness(l, included)
	return l, err
}

func (p *problem) memorize(l *lesson, included []int) {
	// An item with an infinite self-value is nobody's neighbour.
	diagonal := slices.Repeat([]float64{math.Inf(1)}, len(p.class))
	l.Neighbors, l.Targets = min(p.Neighbors, len(included)), make([]float64, len(p.class))
	for _, i := range included {
		diagonal[i], l.Targets[i] = l.Diagonal[i], float64(p.class[i])
		if p.Task == Regress {
			l.Targets[i] = p.values[i]
		}
	}
	l.Diagonal = diagonal
}

func (p *problem) learnRidge(ctx context.Context, l *lesson, rows kernel.Rows, included []int) error {
	opts := ridge.Options{Threads: p.Threads}
	if p.Penalty > 0 {
		opts.Penalties = []float64{p.Penalty}
	}
	part := restrict(rows, included)
	if p.Task == Regress {
		fit, err := ridge.Regress(ctx, part, pick(p.values, included), opts)
		if err != nil {
			return err
		}
		l.Functions, l.penalty = []kernel.Expansion{fit.Expansion}, fit.Penalty
	} else {
		fit, err := ridge.Classify(ctx, part, pick(p.class, included), opts)
		if err != nil {
			return err
		}
		l.Functions, l.present, l.penalty = fit.Functions, fit.Classes, fit.Penalty
	}
	for f := range l.Functions {
		l.Functions[f].Index = included
	}
	return nil
}

// tolerance is the violation of optimality at which the SVM stops. On features, it
// loosens from 30,000 items to 300,000: the last digits would take most of the time, and
// one item's violation matters ever less.
func tolerance(rows kernel.Rows) float64 {
	const strict, strictItems, mostLoosening = 1e-3, 30_000, 100
	if _, ok := rows.(explicit.Matrix); !ok {
		return strict
	}
	growth := float64(len(rows.Diagonal())) / strictItems
	return strict * min(max(1, growth*growth), mostLoosening)
}

func (p *problem) learnSVM(ctx context.Context, l *lesson, rows kernel.Rows, included []int, start *lesson, run kernel.Options) (err error) {
	opts := svm.Options{C: p.C, Tolerance: tolerance(rows), Weights: make([]float64, len(p.class)), Threads: run.Threads, Progress: run.Progress}
	for _, i := range included {
		if opts.Weights[i] = 1; p.weights != nil {
			opts.Weights[i] = p.weights[i]
		}
	}
	l.machines = make([]svm.Machine, 1)
	switch p.Task {
	case Regress:
		opts.Tolerance *= p.spread()
		l.machines[0], err = svm.Regress(ctx, rows, p.values, *p.Epsilon, opts)
	case Novelty:
		l.machines[0], err = svm.OneClass(ctx, rows, p.Nu, opts)
	default:
		if start != nil {
			opts.Start = start.machines
		}
		var trained *svm.Classifier[int]
		if trained, err = svm.Classify(ctx, rows, p.class, opts); err == nil {
			l.machines, l.present = trained.Machines, trained.Classes
		}
	}
	for _, m := range l.machines {
		if l.Functions = append(l.Functions, m.Expansion); !m.Converged {
			l.unconverged++
		}
	}
	return err
}

// complete scores every class of the problem; those that took no part come last.
func (l *lesson) complete(scores []float64, classes int) []float64 {
	if len(l.present) == 0 || len(l.present) == classes {
		return scores
	}
	all := slices.Repeat([]float64{slices.Min(scores) - 1}, classes)
	for s, c := range l.present {
		all[c] = scores[s]
	}
	return all
}
