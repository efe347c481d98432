package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/calibrate"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// witness gathers the clues that, beside its scores, say how far to trust an
// item's best class. It is saved in model files.
type witness struct {
	// Sizes has each class's number of training items. A large class reaches a
	// given score more easily by chance.
	Sizes []float64 `cbor:",omitempty"`
	// Class has each column's class, or -1 if the head does not read it, and Means
	// its mean kernel value. Both are empty where prediction computes no row.
	Class []int     `cbor:",omitempty"`
	Means []float64 `cbor:",omitempty"`

	// usualLength stands in for that of an item without one.
	usualLength float64
}

// observe returns an item's case. Its clues are its length, the size of its best
// class, and how much closer it is to that class's closest item than to any other.
func (w witness) observe(x *item, scores, row []float64) calibrate.Case {
	c := calibrate.Case{Scores: scores}
	if len(w.Sizes) == 0 {
		return c
	}
	best, length := floats.MaxIdx(scores), max(1, cmp.Or(float64(len(x.Letters)+x.Series.Len()), w.usualLength))
	c.Clues[0], c.Clues[1] = math.Log(length), math.Log(max(1, w.Sizes[best]))
	own, other := math.Inf(-1), math.Inf(-1)
	for j, class := range w.Class {
		if v := row[j] - w.Means[j]; class == best && v > own {
			own = v
		} else if class != best && class >= 0 && v > other {
			other = v
		}
	}
	// Chance cosines shrink with the root of the length.
	if lead := (own - other) * math.Sqrt(length); math.Abs(lead) < math.MaxFloat64 {
		c.Clues[2] = lead
	}
	return c
}

// witness returns that of a lesson on the listed items.
func (p *problem) witness(l *lesson, included []int) (w witness) {
	if p.Task != Classify || len(p.classes) == 2 {
		return w
	}
	w.Sizes = make([]float64, len(p.classes))
	for _, i := range included {
		w.Sizes[p.class[i]]++
	}
	if p.means != nil {
		w.Class, w.Means = slices.Repeat([]int{-1}, len(p.class)), p.means
		for j, used := range l.used() {
			if used {
				w.Class[j] = p.class[j]
			}
		}
	}
	return w
}

// measureMeans estimates each item's mean value against the others from a sample
// of rows, if predictions will have rows to compare with them.
func (p *problem) measureMeans(ctx context.Context, s *Space, rows kernel.Rows) error {
	const sampleSize = 512
	if p.means = nil; len(p.classes) <= 2 || s.kernel.tabulable() || p.Repair == Clip || p.Landmarks > 0 {
		return nil
	}
	sample := shuffled(s.items, 0)[:min(len(s.items), sampleSize)]
	p.means = make([]float64, len(s.items))
	for _, i := range sample {
		row, err := rows.Row(ctx, i)
		if err != nil {
			return err
		}
		simd.Axpy(p.means, 1/float64(len(sample)), row)
		p.means[i] -= row[i] / float64(len(sample))
	}
	for _, i := range sample {
		p.means[i] *= float64(len(sample)) / float64(len(sample)-1)
	}
	return nil
}

// sound reports whether a loaded witness fits the model.
func (w witness) sound(columns, classes int, rows bool) bool {
	return (len(w.Sizes) == 0 || len(w.Sizes) == classes) && len(w.Class) == len(w.Means) && (len(w.Class) == 0 || (rows && len(w.Class) == columns))
}
