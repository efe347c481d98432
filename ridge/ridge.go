// Package ridge fits kernel ridge regression and classification.
//
// A fit minimises the squared error plus a penalty times the squared norm of
// the function, with a bias that is not penalised; so the kernel may be
// conditionally positive definite. One eigendecomposition, cubic in the number
// of items, gives the exact leave-one-out error of every penalty and class, and
// by default the penalty is chosen by it. On the features of [kernel.Nystrom] the
// time is linear in the items.
package ridge

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/mercer/mercer/internal/onevsrest"
	"github.com/mercer/mercer/kernel"
)

// Options control a fit. The zero value is usable.
type Options struct {
	// Penalties are the candidates, all positive; the one with the least
	// leave-one-out error is used. None means half powers of ten from 1e-6 to 1e3
	// times the items' variance in feature space, raised to clear any negative
	// eigenvalue.
	Penalties []float64
	// Threads is the most goroutines to compute on; 0 means GOMAXPROCS.
	Threads int
}

// Choice is the penalty that a fit used.
type Choice struct {
	Penalty float64
	// LeaveOneOut is its mean squared error on items left out one at a time.
	LeaveOneOut float64
}

// Regression predicts a number.
type Regression struct {
	kernel.Expansion
	Choice
}

// Regress fits a value for each item.
func Regress(ctx context.Context, gram kernel.Rows, values []float64, opts Options) (Regression, error) {
	for i, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return Regression{}, fmt.Errorf("ridge: the value of item %d is %v", i, v)
		}
	}
	functions, choice, err := fit(ctx, gram, [][]float64{values}, opts)
	if err != nil {
		return Regression{}, err
	}
	return Regression{functions[0], choice}, nil
}

// Classifier scores each class by regression on +1 for its items and -1 for the rest.
type Classifier[L cmp.Ordered] struct {
	// Classes are the labels, in sorted order.
	Classes []L
	// Functions has one function for each class. Two classes have one in all,
	// which is positive for the second.
	Functions []kernel.Expansion
	Choice
}

// Classify trains a classifier on a label for each item.
func Classify[L cmp.Ordered](ctx context.Context, gram kernel.Rows, labels []L, opts Options) (*Classifier[L], error) {
	classes, scored, err := onevsrest.Classes(labels)
	if err != nil {
		return nil, fmt.Errorf("ridge: %w", err)
	}
	targets := make([][]float64, len(scored))
	for c, class := range scored {
		targets[c] = onevsrest.Signs(labels, class)
	}
	functions, choice, err := fit(ctx, gram, targets, opts)
	if err != nil {
		return nil, err
	}
	return &Classifier[L]{classes, functions, choice}, nil
}

// Scores returns a score for each class, given an item's kernel values against
// all training items; see [kernel.Expansion.Value].
func (c *Classifier[L]) Scores(row []float64) []float64 {
	return onevsrest.Scores(c.Functions, row)
}

// Predict returns the class with the highest of the [Classifier.Scores], or the zero
// value if one is NaN.
func (c *Classifier[L]) Predict(row []float64) L {
	return onevsrest.Best(c.Classes, c.Scores(row))
}
