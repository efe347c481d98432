// Package onevsrest holds the bookkeeping of classifiers that score each class
// against all others. Two classes need only one function, which is positive
// for the second.
package onevsrest

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Classes returns the distinct labels in order, and those among them that get
// a function of their own.
func Classes[L cmp.Ordered](labels []L) (all, scored []L, err error) {
	all = slices.Clone(slices.Compact(slices.Sorted(slices.Values(labels))))
	switch {
	case len(all) < 2:
		return nil, nil, errors.New("a classifier needs at least two classes")
	case slices.Index(all, all[0]) < 0:
		return nil, nil, errors.New("a label is NaN")
	case len(all) == 2:
		return all, all[1:], nil
	}
	return all, all, nil
}

// Signs returns +1 for the items of the class and -1 for the rest.
func Signs[L comparable](labels []L, class L) []float64 {
	signs := make([]float64, len(labels))
	for i, label := range labels {
		signs[i] = -1
		if label == class {
			signs[i] = 1
		}
	}
	return signs
}

// Scores returns a score for every class, from the functions and a kernel row.
func Scores[F interface{ Value(row []float64) float64 }](functions []F, row []float64) []float64 {
	values := make([]float64, len(functions))
	for f, function := range functions {
		values[f] = function.Value(row)
	}
	return FromValues(values)
}

// Best returns the class with the highest score, or the zero value if a score is NaN.
func Best[L cmp.Ordered](classes []L, scores []float64) (best L) {
	if floats.HasNaN(scores) {
		return best
	}
	return classes[floats.MaxIdx(scores)]
}

// FromValues returns a score for every class, from the values of the functions.
func FromValues(values []float64) []float64 {
	if len(values) == 1 {
		return []float64{0 - values[0], values[0]}
	}
	return values
}
