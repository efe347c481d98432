package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/onevsrest"
	"github.com/mercer/mercer/kernel"
)

// head is what a learner found: it turns a kernel row into outputs. It is saved
// in model files.
type head struct {
	// Functions give the outputs, unless Neighbors is set.
	Functions []kernel.Expansion `cbor:",omitempty"`
	Neighbors int                `cbor:",omitempty"`
	// Diagonal has each column's self-value, and Targets, for neighbours, its
	// class number or its value.
	Diagonal []float64
	Targets  []float64 `cbor:",omitempty"`
}

// tieBreak lifts the winner of a tied vote above the rest.
const tieBreak = 1e-9

// outputs returns a score for each of the given number of classes, or with none,
// the values of the functions.
func (h *head) outputs(row []float64, classes int) []float64 {
	if h.Neighbors > 0 {
		return h.consult(row, classes)
	}
	values := make([]float64, len(h.Functions))
	for f, function := range h.Functions {
		values[f] = function.Value(row)
	}
	return asScores(values, classes)
}

func asScores(values []float64, classes int) []float64 {
	if classes == 0 {
		return values
	}
	return onevsrest.FromValues(values)
}

func (h *head) consult(row []float64, classes int) []float64 {
	nearest := distkernel.Nearest(row, h.Diagonal, h.Neighbors)
	if classes == 0 {
		return []float64{linalg.Mean(pick(h.Targets, nearest))}
	}
	votes := make([]float64, classes)
	for _, j := range nearest {
		votes[int(h.Targets[j])]++
	}
	floats.Scale(1/float64(len(nearest)), votes)
	winner, _ := distkernel.Vote(nearest, h.Targets)
	top := votes[int(winner)]
	if floats.Count(func(v float64) bool { return v == top }, votes) > 1 {
		votes[int(winner)] += tieBreak
	}
	if classes == 2 {
		return onevsrest.FromValues([]float64{votes[1] - votes[0]})
	}
	return votes
}

// used reports which columns some output reads.
func (h *head) used() []bool {
	used := make([]bool, len(h.Diagonal))
	for j, self := range h.Diagonal {
		used[j] = h.Neighbors > 0 && !math.IsInf(self, 1)
	}
	for _, f := range h.Functions {
		for _, j := range f.Index {
			used[j] = true
		}
	}
	return used
}

// compact drops the columns that no output reads, and returns those kept.
func (h *head) compact() []int {
	used := h.used()
	// A constant function reads nothing, but a matrix needs a column.
	used[0] = used[0] || !slices.Contains(used, true)
	var kept []int
	place := make([]int, len(used))
	for j, isUsed := range used {
		if place[j] = len(kept); isUsed {
			kept = append(kept, j)
		}
	}
	for f := range h.Functions {
		h.Functions[f].Index = pick(place, h.Functions[f].Index)
	}
	h.Diagonal = pick(h.Diagonal, kept)
	return kept
}

// sound reports whether a loaded head can be used on this many columns.
func (h *head) sound(columns, classes, functions int) bool {
	if len(h.Diagonal) != columns || columns == 0 || h.Neighbors < 0 {
		return false
	}
	if h.Neighbors > 0 {
		return len(h.Targets) == columns && !slices.ContainsFunc(h.Targets, func(t float64) bool {
			return math.IsNaN(t) || (classes > 0 && (t < 0 || t >= float64(classes)))
		})
	}
	return len(h.Functions) == functions && !slices.ContainsFunc(h.Functions, func(f kernel.Expansion) bool {
		return len(f.Index) != len(f.Coef) || slices.ContainsFunc(f.Index, func(j int) bool { return j < 0 || j >= columns })
	})
}
