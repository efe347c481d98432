package svm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mercer/mercer/internal/onevsrest"
	"github.com/mercer/mercer/kernel"
)

// Classifier scores classes by support vector machines.
type Classifier[L cmp.Ordered] struct {
	// Classes are the labels of the items that took part, in sorted order.
	Classes []L
	// Machines has one machine for each class. Two classes have one in all,
	// which is positive for the second.
	Machines []Machine
}

// Classify trains a classifier on a label for each item.
func Classify[L cmp.Ordered](ctx context.Context, gram kernel.Rows, labels []L, opts Options) (*Classifier[L], error) {
	n := len(gram.Diagonal())
	if len(labels) != n {
		return nil, fmt.Errorf("svm: %d labels for %d items", len(labels), n)
	}
	costs, err := opts.costs(n)
	if err != nil {
		return nil, err
	}
	var present []L
	for i, label := range labels {
		if costs[i] > 0 {
			present = append(present, label)
		}
	}
	classes, scored, err := onevsrest.Classes(present)
	if err != nil {
		return nil, fmt.Errorf("svm: %w", err)
	}
	if opts.Start != nil && len(opts.Start) != len(scored) {
		return nil, errBadStart
	}
	machines, err := solve(ctx, gram, len(scored), func(m int) (problem, error) {
		variables := make([]variable, n)
		for i, sign := range onevsrest.Signs(labels, scored[m]) {
			variables[i] = variable{item: i, target: sign, low: min(0, sign*costs[i]), high: max(0, sign*costs[i])}
		}
		if opts.Start != nil && !resume(variables, opts.Start[m]) {
			return problem{}, errBadStart
		}
		return problem{variables: variables}, nil
	}, opts)
	if err != nil {
		return nil, err
	}
	return &Classifier[L]{classes, machines}, nil
}

var errBadStart = errors.New("svm: Start does not come from these labels and weights and a C no larger")

// resume gives the variables a machine's coefficients, if those are within bounds.
func resume(variables []variable, from Machine) bool {
	for s, i := range from.Index {
		if i < 0 || i >= len(variables) || !(variables[i].low <= from.Coef[s] && from.Coef[s] <= variables[i].high) {
			return false
		}
		variables[i].value = from.Coef[s]
	}
	return true
}

// Scores returns a score for each class, given an item's kernel values against
// all training items; see [kernel.Expansion.Value].
func (c *Classifier[L]) Scores(row []float64) []float64 {
	return onevsrest.Scores(c.Machines, row)
}

// Predict returns the class with the highest of the [Classifier.Scores], or the zero
// value if one is NaN.
func (c *Classifier[L]) Predict(row []float64) L {
	return onevsrest.Best(c.Classes, c.Scores(row))
}

// ClassWeights returns item weights for [Options]: each item gets the weight of
// its class, or 1 if the class is not listed.
func ClassWeights[L comparable](labels []L, byClass map[L]float64) []float64 {
	weights := make([]float64, len(labels))
	for i, label := range labels {
		weights[i] = 1
		if w, listed := byClass[label]; listed {
			weights[i] = w
		}
	}
	return weights
}

// BalancedWeights returns item weights, of mean 1, that give every class the
// same total.
func BalancedWeights[L comparable](labels []L) []float64 {
	byClass := map[L]float64{}
	for _, label := range labels {
		byClass[label]++
	}
	for class, size := range byClass {
		byClass[class] = float64(len(labels)) / (float64(len(byClass)) * size)
	}
	return ClassWeights(labels, byClass)
}
