package svm

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// problem is every formulation at once, each label's sign being folded into its
// coefficient:
//
//	maximise  target . v - v' K v / 2   with low <= v <= high and sum(v) = total.
type problem struct {
	// variables are in order of item, and start from values that meet the constraints.
	variables []variable
	total     float64
	// A solver is done within the tolerance, and gives up at the limit of iterations.
	tolerance float64
	limit     int
}

type variable struct {
	item              int
	target, low, high float64
	value             float64
}

// supports is 1 for a support vector, and otherwise 0.
func (v variable) supports() int {
	if v.value == 0 {
		return 0
	}
	return 1
}

func (p problem) supportVectors() (count int) {
	for _, v := range p.variables {
		count += v.supports()
	}
	return count
}

var errOverflow = errors.New("svm: the kernel values times C overflow; normalise the kernel or lower C")

// solve trains count machines, by the method that suits how the matrix is held.
func solve(ctx context.Context, gram kernel.Rows, count int, pose func(m int) (problem, error), opts Options) ([]Machine, error) {
	machines, meter := make([]Machine, count), parallel.NewMeter(int64(count), opts.Progress)
	features, _ := gram.(explicit.Matrix)
	inSets := workingSetSize(gram) > 0
	ready := func(m int) (problem, error) {
		p, err := pose(m)
		p.tolerance, p.limit = cmp.Or(opts.Tolerance, 1e-3), cmp.Or(opts.MaxIterations, max(10_000_000, 100*len(p.variables)))
		// On a stored matrix, fixed variables keep the others in line with the rows.
		if inSets || features != nil {
			p.variables = slices.DeleteFunc(p.variables, func(v variable) bool { return v.low == v.high })
		}
		return p, err
	}
	if inSets {
		return machines, solveInSets(ctx, gram, machines, ready, opts)
	}
	threads := opts.Threads
	if features != nil {
		threads = explicit.Share(features, threads)
	}
	return machines, parallel.For(ctx, threads, count, func(m int) error {
		p, err := ready(m)
		switch {
		case err != nil:
		case features == nil:
			machines[m], err = (&solver{problem: p, gram: gram}).solveWhole(ctx)
		case features.Batched():
			machines[m], err = ascend(ctx, features, gram.Diagonal(), p, opts.Threads)
		default:
			machines[m], err = descend(ctx, features.NewSum(), gram.Diagonal(), p)
		}
		meter.Add(1)
		return err
	})
}

func (p problem) solveAlone(ctx context.Context, gram kernel.Rows, opts Options) (Machine, error) {
	machines, err := solve(ctx, gram, 1, func(int) (problem, error) { return p, nil }, opts)
	if err != nil {
		return Machine{}, err
	}
	return machines[0], nil
}

// extremes returns the highest gradient of a variable that may rise, and the lowest of one
// that may fall.
func (p problem) extremes(gradient []float64) simd.Extremes {
	e := simd.Extremes{High: math.Inf(-1), Low: math.Inf(1)}
	for t, v := range p.variables {
		if v.value < v.high {
			e.High = max(e.High, gradient[t])
		}
		if v.value > v.low {
			e.Low = min(e.Low, gradient[t])
		}
	}
	return e
}

// bias returns the mean gradient of the variables between their bounds, or without
// any, the middle of what optimality allows.
func (p problem) bias(gradient []float64, e simd.Extremes) float64 {
	var sum, free float64
	for t, v := range p.variables {
		if v.low < v.value && v.value < v.high {
			sum, free = sum+gradient[t], free+1
		}
	}
	switch {
	case free > 0:
		return sum / free
	case math.IsInf(e.High, 0):
		return e.Low
	}
	return (e.High + e.Low) / 2
}

// machine reads off the solution, given every variable's gradient.
func (p problem) machine(gradient []float64, bias float64, iterations int, converged bool) (Machine, error) {
	m := Machine{Iterations: iterations, Converged: converged}
	for t, v := range p.variables {
		m.Objective -= v.value * (v.target + gradient[t]) / 2
		switch last := len(m.Index) - 1; {
		case v.value == 0:
		case last >= 0 && m.Index[last] == v.item:
			m.Coef[last] += v.value
		default:
			m.Index, m.Coef = append(m.Index, v.item), append(m.Coef, v.value)
		}
	}
	if m.Bias = bias; math.IsNaN(m.Objective+bias) || math.IsInf(m.Objective+bias, 0) {
		return Machine{}, errOverflow
	}
	return m, nil
}
