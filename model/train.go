package model

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/calibrate"
	"github.com/mercer/mercer/kernel"
)

// Train fits a model to the data. A classifier's confidence is calibrated on
// the same matrix, from items and whole classes that are held out in turn.
func Train(ctx context.Context, data Data, opts Options) (*Model, error) {
	s, p, err := pose(ctx, data, opts)
	if err != nil {
		return nil, err
	}
	return p.train(ctx, s)
}

func pose(ctx context.Context, data Data, opts Options) (*Space, *problem, error) {
	opts.Runtime = opts.withoutRepeats()
	s, err := NewSpace(ctx, data, opts)
	if err != nil {
		return nil, nil, err
	}
	p, err := newProblem(s, data)
	return s, p, err
}

func (p *problem) train(ctx context.Context, s *Space) (*Model, error) {
	rows, err := p.rows(ctx, s, 2)
	if err != nil {
		return nil, err
	}
	if err := p.measureMeans(ctx, s, rows); err != nil {
		return nil, err
	}
	all := upTo(len(s.items))
	l, err := p.learn(ctx, rows, all, nil, p.stage("training"))
	if err != nil {
		return nil, err
	}
	p.warnUnconverged(l.unconverged)
	if err := p.warnIfIndefinite(ctx, s, rows); err != nil {
		return nil, err
	}
	c := contents{Task: p.Task, Learner: p.Learner, Classes: p.classes, Converged: l.unconverged == 0, Settings: p.settings(l), Witness: l.witness}
	switch p.Task {
	case Classify:
		p.Penalty = l.penalty
		c.Curve, err = p.calibrate(ctx, s, rows)
	case Novelty:
		c.Curve, err = p.noveltyCurve(ctx, s, l, rows, all)
	default:
	}
	if err != nil {
		return nil, err
	}
	return s.newModel(ctx, c, l.head)
}

// settings lists the learner's parameters as they were used.
func (p *problem) settings(l *lesson) map[string]float64 {
	switch {
	case p.Learner == KNN:
		return map[string]float64{"neighbors": float64(l.Neighbors)}
	case p.Learner == Ridge:
		return map[string]float64{"penalty": l.penalty}
	case p.Task == Novelty:
		return map[string]float64{"nu": p.Nu}
	case p.Task == Regress:
		return map[string]float64{"C": p.C, "epsilon": *p.Epsilon}
	}
	return map[string]float64{"C": p.C}
}

// noveltyCurve has no outcomes to learn from. It gives a training item at the
// usual distance from the boundary a confidence of 0.88.
func (p *problem) noveltyCurve(ctx context.Context, s *Space, l *lesson, rows kernel.Rows, all []int) (calibrate.Curve, error) {
	cases, err := s.score(ctx, p, l, rows, all)
	if err != nil {
		return calibrate.Curve{}, err
	}
	var usual float64
	for _, c := range cases {
		usual += math.Abs(c.Scores[1]) / float64(len(all))
	}
	return calibrate.Curve{Gap: 1 / max(usual, 1e-12)}, nil
}

// newModel completes the contents with what the head needs of the space.
func (s *Space) newModel(ctx context.Context, c contents, h head) (_ *Model, err error) {
	h.Functions = slices.Clone(h.Functions)
	for f, function := range h.Functions {
		if s.repair != nil {
			h.Functions[f] = s.repair.Fold(function)
		} else if s.approximation != nil {
			h.Functions[f] = s.approximation.Fold(function)
		}
	}
	kept := h.compact()
	if s.approximation != nil {
		if h.Diagonal, err = kernel.Diagonal(ctx, s.kernel.itemKernel, pick(s.items, kept), kernel.Options{Threads: s.spending.Threads}); err != nil {
			return nil, err
		}
		settings := map[string]float64{"landmarks": float64(len(s.landmarks))}
		maps.Copy(settings, c.Settings)
		c.Settings = settings
	}
	if w := &c.Witness; w.Class != nil {
		w.Class, w.Means = pick(w.Class, kept), pick(w.Means, kept)
	}
	for _, x := range pick(s.items, kept) {
		c.Items = append(c.Items, x.detached())
	}
	if s.given != nil {
		for _, x := range s.items {
			c.Columns = append(c.Columns, x.ID)
		}
	}
	c.Form, c.Recipe, c.Head = s.form, s.kernel.recipe, h
	c.Repair, c.Trained, c.Notes = s.opts.Repair, len(s.items), maps.Clone(s.opts.Notes)
	return &Model{contents: c, kernel: s.kernel}, nil
}

// modelBytes is the most that a model's own items take.
func (s *Space) modelBytes() float64 {
	share := 1.0
	if s.opts.Landmarks > 0 {
		share = min(1, float64(s.opts.Landmarks)/s.shape.Count)
	}
	return share * s.form.weight(s.shape, true)
}
