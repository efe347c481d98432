package svm

// Where rows do not all stay in memory, the solver works on a set of variables
// whose rows do, and then brings all gradients up to date from those same rows. Half
// of a set is the variables that moved last, which keeps it from zigzagging.

import (
	"cmp"
	"context"
	"slices"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// workingSetSize returns how many variables to work on at a time, or 0 for all.
func workingSetSize(gram kernel.Rows) int {
	const least, most = 8, 4096
	if cache, ok := gram.(interface{ Capacity() int }); ok && cache.Capacity() < len(gram.Diagonal()) {
		return min(max(least, cache.Capacity()), most)
	}
	return 0
}

func (s *solver) solveInSets(ctx context.Context, size int, stop stopping) (Machine, error) {
	// A set is solved only roughly, since the rest will move its optimum.
	const roughly = 0.1
	fitted, err := s.fit(ctx)
	var recent []int
	for iterations := 0; err == nil; {
		if err := s.activateAll(fitted); err != nil {
			return Machine{}, err
		}
		extremes := s.pool.Extremes()
		if converged := extremes.Gap() < stop.tolerance; converged || iterations >= stop.limit {
			return s.machine(extremes, iterations, converged)
		}
		set := s.chooseSet(extremes, recent, size)
		before := make([]float64, len(set))
		for t, id := range set {
			before[t] = s.variables[id].value
		}
		if err := s.activate(set, fitted); err != nil {
			return Machine{}, err
		}
		done, err := s.optimise(ctx, max(stop.tolerance, roughly*extremes.Gap()), stop.limit-iterations)
		if err != nil {
			return Machine{}, err
		}
		iterations += done
		var moved []int
		for t, id := range set {
			if v := s.variables[id]; v.value != before[t] {
				row, err := s.row(ctx, v.item)
				if err != nil {
					return Machine{}, err
				}
				simd.Axpy(fitted, v.value-before[t], row)
				moved = append(moved, id)
			}
		}
		isOld := func(id int) bool { return slices.Contains(recent, id) }
		recent = append(slices.DeleteFunc(moved, isOld), recent...)
		recent = recent[:min(len(recent), size/2)]
	}
	return Machine{}, err
}

// chooseSet returns the recent variables and the worst of the others, in order.
// All variables are active.
func (s *solver) chooseSet(e simd.Extremes, recent []int, size int) []int {
	var rising, falling []int
	gradient := s.pool.Gradient
	for t, v := range s.variables {
		if v.value < v.high && gradient[t] > e.Low {
			rising = append(rising, t)
		}
		if v.value > v.low && gradient[t] < e.High {
			falling = append(falling, t)
		}
	}
	slices.SortStableFunc(rising, func(a, b int) int { return cmp.Compare(gradient[b], gradient[a]) })
	slices.SortStableFunc(falling, func(a, b int) int { return cmp.Compare(gradient[a], gradient[b]) })
	set := slices.Concat(recent, rising[:min(len(rising), size/4)], falling[:min(len(falling), size/4)])
	slices.Sort(set)
	return slices.Compact(set)
}
