package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/svm"
)

// Labels of a Novelty model, and of an item that gets no class.
const (
	Known      = "known"
	Novel      = "novel"
	Unassigned = "unassigned"
)

// problem is what is to be learnt about the items of a space, with every default filled in.
type problem struct {
	Options
	// classes are in sorted order, except that the positive of two comes last.
	classes []string
	// class has each item's class number; without classes it is all zeros.
	class   []int
	values  []float64
	weights []float64
	groups  []string
	// means, if set, has each item's mean value under the kernel in hand.
	means []float64
}

func newProblem(s *Space, data Data) (*problem, error) {
	p := &problem{Options: s.opts, class: make([]int, len(s.items)), groups: data.Groups}
	if p.Learner = cmp.Or(p.Learner, SVM); p.Task == "" && len(data.Values) > 0 {
		p.Task = Regress
	}
	if p.Learner == KNN {
		p.Neighbors = cmp.Or(p.Neighbors, 1)
	}
	var err error
	switch p.Task = cmp.Or(p.Task, Classify); p.Task {
	case Regress:
		err = p.setValues(s, data.Values)
	case Novelty:
		p.classes, p.Nu = []string{Novel, Known}, cmp.Or(p.Nu, 0.1)
	default:
		err = p.setLabels(s, data.Labels)
	}
	return p, err
}

// demand returns what it takes to keep so many lessons on a space, and then its model.
func (p *problem) demand(s *Space, lessons int) demand {
	const coefBytes, caseBytes = 24, 150
	n, functions := s.shape.Count, float64(len(p.classes))
	if functions <= 2 {
		functions = 1
	}
	d := demand{work: string(p.Learner), learner: p.Learner != KNN, linear: p.Learner == SVM}
	// A class of many has support vectors in proportion to its own size.
	coefs := min(n, 1000+8*n/functions)
	switch p.Learner {
	case Ridge:
		coefs, d.copies, d.instead = 2*n, 2, "use the svm learner"
	case KNN:
		coefs = 0
	case SVM:
	}
	d.results = float64(lessons+1)*(functions*coefs*coefBytes+32*n) + n*(8*functions+caseBytes) + s.modelBytes()
	return d
}

// rows returns the matrix of a space, and holds the problem to the threads that fit.
func (p *problem) rows(ctx context.Context, s *Space, lessons int) (kernel.Rows, error) {
	rows, err := s.plan(ctx, p.demand(s, lessons))
	p.Threads = s.spending.Threads
	return rows, err
}

func (p *problem) setValues(s *Space, values []float64) error {
	if len(values) < 2 {
		return errors.New("regression needs two or more items, each with a value")
	}
	if i := slices.IndexFunc(values, func(v float64) bool { return !(math.Abs(v) < 1e100) }); i >= 0 {
		return &ItemError{i, s.items[i].ID, fmt.Errorf("its value is %v; give a number within 1e100", values[i])}
	}
	if p.values = values; p.Learner == SVM {
		spread := p.spread()
		p.C, p.Epsilon = cmp.Or(p.C, spread), cmp.Or(p.Epsilon, new(rounded(spread/10)))
	}
	return nil
}

// spread is the standard deviation of the values, or 1 if they have none.
func (p *problem) spread() float64 { return cmp.Or(rounded(stat.StdDev(p.values, nil)), 1) }

// rounded keeps four digits of a measured parameter, so that it is easy to
// repeat and does not show the order of the items.
func rounded(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64) // a formatted number parses
	return v
}

func (p *problem) setLabels(s *Space, labels []string) error {
	if len(labels) == 0 {
		return errors.New("classification needs a label for each item")
	}
	if i := slices.Index(labels, ""); i >= 0 {
		return &ItemError{i, s.items[i].ID, errors.New("it has no label; give it one or remove it")}
	}
	sizes := map[string]int{}
	for _, label := range labels {
		sizes[label]++
	}
	if p.classes = slices.Sorted(maps.Keys(sizes)); len(p.classes) == 1 {
		return fmt.Errorf("there is only one class, %.60q; add items of another, or train for novelty", labels[0])
	}
	if err := cmp.Or(p.orderPositive(sizes), p.setWeights(labels, sizes)); err != nil {
		return badOption(err)
	}
	numbers := map[string]int{}
	for c, label := range p.classes {
		numbers[label] = c
	}
	for i, label := range labels {
		p.class[i] = numbers[label]
	}
	if p.Learner == SVM && p.C == 0 {
		if p.C = 10; s.form.Alphabet.nucleic() {
			p.C = 1
		}
	}
	p.warnOfLabels(s, sizes)
	return nil
}

func (p *problem) orderPositive(sizes map[string]int) error {
	switch {
	case p.Positive != "" && sizes[p.Positive] == 0:
		return suggest.Unknown("positive class", p.Positive, p.classes)
	case p.Positive != "" && len(p.classes) > 2:
		return fmt.Errorf("a positive class needs two classes, and there are %d", len(p.classes))
	case len(p.classes) > 2:
		return nil
	}
	rank := func(label string) int {
		switch {
		case label == p.Positive:
			return -2
		case slices.Contains([]string{"1", "+1", "true", "yes", "pos", "positive", "positives"}, strings.ToLower(label)):
			return -1
		}
		return sizes[label]
	}
	if rank(p.classes[0]) <= rank(p.classes[1]) {
		slices.Reverse(p.classes)
	}
	return nil
}

func (p *problem) setWeights(labels []string, sizes map[string]int) error {
	for _, class := range slices.Sorted(maps.Keys(p.ClassWeights)) {
		if w := p.ClassWeights[class]; sizes[class] == 0 {
			return suggest.Unknown("class", class, p.classes)
		} else if !(w > 0) || math.IsInf(w, 0) {
			return fmt.Errorf("the weight of class %.60q must be positive and finite, not %v", class, w)
		}
	}
	if p.weights = svm.ClassWeights(labels, p.ClassWeights); p.Balanced {
		for i, w := range svm.BalancedWeights(labels) {
			p.weights[i] *= w
		}
	}
	return nil
}
