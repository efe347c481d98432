package svm

import (
	"context"
	"fmt"
	"math"

	"github.com/mercer/mercer/kernel"
)

// Regress fits a value for each item. Errors within epsilon cost nothing.
func Regress(ctx context.Context, gram kernel.Rows, values []float64, epsilon float64, opts Options) (Machine, error) {
	n := len(gram.Diagonal())
	if len(values) != n {
		return Machine{}, fmt.Errorf("svm: %d values for %d items", len(values), n)
	}
	if !(epsilon >= 0) || math.IsInf(epsilon, 0) {
		return Machine{}, fmt.Errorf("svm: epsilon must be finite and not negative, not %v", epsilon)
	}
	costs, err := opts.costs(n)
	if err != nil {
		return Machine{}, err
	}
	variables := make([]variable, 0, 2*n)
	for i, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return Machine{}, fmt.Errorf("svm: the value of item %d is %v", i, v)
		}
		variables = append(variables,
			variable{item: i, target: v - epsilon, high: costs[i]},
			variable{item: i, target: v + epsilon, low: -costs[i]})
	}
	return problem{variables: variables}.solveAlone(ctx, gram, opts)
}
