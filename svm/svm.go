package svm

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/mercer/mercer/kernel"
)

// Options control training. The zero value is usable.
type Options struct {
	// C is the cost of a unit of error; 0 means 1. [OneClass] has none.
	C float64
	// Weights, if set, multiply each item's cost. An item of weight 0 takes no
	// part, so one matrix serves any subset. See also [ClassWeights].
	Weights []float64
	// Tolerance is the violation of optimality at which to stop; 0 means 1e-3.
	Tolerance float64
	// MaxIterations ends a machine's training unconverged; 0 means ten million
	// or a hundred for each item, whichever is more.
	MaxIterations int
	// Start, if set, holds the machines of an earlier [Classify] with the same
	// labels and weights and a C no larger. Training resumes from them.
	Start []Machine
	// Threads is the most machines to train at once; 0 means GOMAXPROCS.
	Threads int
	// Progress, if set, is told how many machines are done. Calls do not overlap.
	Progress func(done, total int64)
}

// Machine is one trained decision function. Its Index lists the support vectors.
type Machine struct {
	kernel.Expansion
	// Objective is the value of the dual problem, written as a minimum.
	Objective float64
	// Iterations counts the updates of coefficients, which the kernel solver makes in pairs.
	Iterations int
	// Converged is false if training ended at MaxIterations.
	Converged bool
}

// costs checks the options and returns each of n items' bound.
func (o Options) costs(n int) ([]float64, error) {
	c := cmp.Or(o.C, 1)
	switch {
	case !(c > 0) || math.IsInf(c, 0):
		return nil, fmt.Errorf("svm: C must be positive and finite, not %v", c)
	case !(o.Tolerance >= 0) || o.MaxIterations < 0:
		return nil, errors.New("svm: Tolerance and MaxIterations cannot be negative")
	case o.Weights != nil && len(o.Weights) != n:
		return nil, fmt.Errorf("svm: %d weights for %d items", len(o.Weights), n)
	}
	costs, used := make([]float64, n), false
	for i := range costs {
		costs[i] = c
		if o.Weights != nil {
			costs[i] *= o.Weights[i]
		}
		if !(costs[i] >= 0) || math.IsInf(costs[i], 0) {
			return nil, fmt.Errorf("svm: item %d has weight %v; a weight is finite and not negative", i, o.Weights[i])
		}
		used = used || costs[i] > 0
	}
	if !used {
		return nil, errors.New("svm: no item has a positive weight")
	}
	return costs, nil
}
