package svm

// Where rows do not all stay in memory, the solver works on a set of items whose rows
// do, and then brings all gradients up to date from those same rows. Several machines
// can go through the same sets, so that a row serves them all. Half of a set is the newest
// items of those before, which keeps it from zigzagging.

import (
	"cmp"
	"context"
	"slices"

	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// rowsPerMachine keeps the machines' own figures within a quarter of the cache's size.
const rowsPerMachine = 24

// workingSetSize returns how many items to work on at a time, or 0 for all.
func workingSetSize(gram kernel.Rows) int {
	const least, most = 8, 4096
	if cache, ok := gram.(footprint.Cache); ok && cache.Capacity() < len(gram.Diagonal()) {
		return min(max(least, cache.Capacity()), most)
	}
	return 0
}

// setSolver is one machine on its way through the sets.
type setSolver struct {
	solver
	fitted     []float64
	iterations int
	// gap is the violation of optimality, and wanted has the items that make it, worst first.
	gap    float64
	wanted []int
	result *Machine
}

// solveInSets sets each of the machines. They go one at a time while the rows of their
// support vectors fit, since those of several might not.
func solveInSets(ctx context.Context, gram kernel.Rows, machines []Machine, pose func(m int) (problem, error), opts Options) error {
	size, meter := workingSetSize(gram), parallel.NewMeter(int64(len(machines)), opts.Progress)
	var open []*setSolver
	var recent []int
	for next, inSet := 0, make([]bool, len(gram.Diagonal())); next < len(machines) || len(open) > 0; {
		crowded := slices.ContainsFunc(open, func(s *setSolver) bool { return s.supportVectors() > size })
		for ; next < len(machines) && (len(open) == 0 || (crowded && len(open) < size/rowsPerMachine)); next++ {
			p, err := pose(next)
			if err != nil {
				return err
			}
			open = append(open, &setSolver{solver: solver{problem: p, gram: gram}, result: &machines[next]})
		}
		if err := parallel.For(ctx, opts.Threads, len(open), func(m int) error { return open[m].round(ctx, inSet, size/2) }); err != nil {
			return err
		}
		before := len(open)
		open = slices.DeleteFunc(open, func(s *setSolver) bool { return s.wanted == nil })
		meter.Add(int64(before - len(open)))
		recent = chooseSet(inSet, open, recent, size)
	}
	return nil
}

// chooseSet marks the recent items, and those that the machines ask for in turn. It
// returns the items that are recent after that.
func chooseSet(inSet []bool, machines []*setSolver, recent []int, size int) []int {
	clear(inSet)
	for _, i := range recent {
		inSet[i] = true
	}
	var fresh []int
	for rank := 0; rank < size/2; rank += 2 {
		for _, s := range machines {
			for _, i := range s.wanted[min(rank, len(s.wanted)):min(rank+2, len(s.wanted))] {
				if !inSet[i] && len(fresh) < size/2 {
					inSet[i], fresh = true, append(fresh, i)
				}
			}
		}
	}
	return append(fresh, recent...)[:min(len(fresh)+len(recent), size/2)]
}

// round improves the variables of a set, and then finishes or says which items it wants.
func (s *setSolver) round(ctx context.Context, inSet []bool, count int) (err error) {
	if s.fitted == nil {
		s.fitted, err = s.fit(ctx)
	} else {
		err = s.improve(ctx, inSet)
	}
	if err != nil {
		return err
	}
	gradient := make([]float64, len(s.variables))
	for t, v := range s.variables {
		gradient[t] = v.target - s.fitted[v.item]
	}
	e := s.extremes(gradient)
	if s.gap, s.wanted = e.Gap(), nil; !(s.gap >= s.tolerance) || s.iterations >= s.limit {
		*s.result, err = s.machine(gradient, s.bias(gradient, e), s.iterations, s.gap < s.tolerance)
		return err
	}
	s.wanted = s.worst(gradient, e, count)
	return nil
}

func (s *setSolver) improve(ctx context.Context, inSet []bool) error {
	// A set is solved only roughly, since the rest will move its optimum.
	const roughly = 0.05
	var set []int
	var before []float64
	for id, v := range s.variables {
		if inSet[v.item] {
			set, before = append(set, id), append(before, v.value)
		}
	}
	if err := s.activate(set, s.fitted); err != nil {
		return err
	}
	done, err := s.optimise(ctx, max(s.tolerance/2, roughly*s.gap), s.limit-s.iterations)
	s.iterations += done
	for t := 0; t < len(set) && err == nil; t++ {
		if v := s.variables[set[t]]; v.value != before[t] {
			var row []float64
			if row, err = s.row(ctx, v.item); err == nil {
				simd.Axpy(s.fitted, v.value-before[t], row)
			}
		}
	}
	return err
}

// worst returns about count items, by turns of a variable that should rise and of one that
// should fall.
func (p problem) worst(gradient []float64, e simd.Extremes, count int) (items []int) {
	var rising, falling []int
	for t, v := range p.variables {
		if v.value < v.high && gradient[t]-e.Low >= p.tolerance {
			rising = append(rising, t)
		}
		if v.value > v.low && e.High-gradient[t] >= p.tolerance {
			falling = append(falling, t)
		}
	}
	slices.SortFunc(rising, func(a, b int) int { return cmp.Or(cmp.Compare(gradient[b], gradient[a]), a-b) })
	slices.SortFunc(falling, func(a, b int) int { return cmp.Or(cmp.Compare(gradient[a], gradient[b]), a-b) })
	for rank := 0; rank < max(len(rising), len(falling)) && len(items) < count; rank++ {
		items = append(items, p.variables[rising[min(rank, len(rising)-1)]].item, p.variables[falling[min(rank, len(falling)-1)]].item)
	}
	return items
}
