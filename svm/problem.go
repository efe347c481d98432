package svm

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/explicit"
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
}

type variable struct {
	item              int
	target, low, high float64
	value             float64
}

// stopping says when a solver is done, and when it gives up.
type stopping struct {
	tolerance float64
	limit     int
}

var errOverflow = errors.New("svm: the kernel values times C overflow; normalise the kernel or lower C")

// solve takes the method that suits how the matrix is held.
func (p problem) solve(ctx context.Context, gram kernel.Rows, opts Options) (Machine, error) {
	stop := stopping{cmp.Or(opts.Tolerance, 1e-3), cmp.Or(opts.MaxIterations, max(10_000_000, 100*len(p.variables)))}
	p.variables = slices.DeleteFunc(p.variables, func(v variable) bool { return v.low == v.high })
	if m, ok := gram.(explicit.Matrix); ok && m.Batched() {
		return ascend(ctx, m, gram.Diagonal(), p, stop, opts.Threads)
	} else if ok {
		return descend(ctx, m.NewSum(), gram.Diagonal(), p, stop)
	}
	s := solver{problem: p, gram: gram}
	if size := workingSetSize(gram); size > 0 {
		return s.solveInSets(ctx, size, stop)
	}
	return s.solveWhole(ctx, stop)
}

// sideBySide returns how many machines to train at once. It is one where that has
// all the threads and all the cache to itself.
func sideBySide(gram kernel.Rows, threads int) int {
	if m, ok := gram.(explicit.Matrix); ok {
		return explicit.Share(m, threads)
	}
	if workingSetSize(gram) > 0 {
		return 1
	}
	return threads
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
