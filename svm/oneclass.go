package svm

import (
	"context"
	"fmt"

	"github.com/mercer/mercer/kernel"
)

// OneClass fits a function that is negative for novel items. At most the share
// nu of the training items, 0 < nu <= 1, falls on the negative side.
func OneClass(ctx context.Context, gram kernel.Rows, nu float64, opts Options) (Machine, error) {
	if !(nu > 0 && nu <= 1) {
		return Machine{}, fmt.Errorf("svm: nu must be in (0, 1], not %v", nu)
	}
	opts.C = 1
	costs, err := opts.costs(len(gram.Diagonal()))
	if err != nil {
		return Machine{}, err
	}
	var total float64
	for _, cost := range costs {
		total += cost
	}
	// The solver keeps the sum of the coefficients, so any split of it will do.
	left := nu * total
	variables := make([]variable, len(costs))
	for i, cost := range costs {
		variables[i] = variable{item: i, high: cost, value: min(cost, left)}
		left -= variables[i].value
	}
	return problem{variables: variables, total: nu * total}.solveAlone(ctx, gram, opts)
}
