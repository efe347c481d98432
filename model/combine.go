package model

import (
	"context"
	"fmt"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// combine returns the space of the best aligned sum, whose matrix is summed from
// those at hand.
func (t *tuner) combine(ctx context.Context) (*Space, error) {
	grams := make([]kernel.Rows, len(t.spaces))
	for i, s := range t.spaces {
		var err error
		if grams[i], err = s.Rows(ctx); err != nil {
			return nil, err
		}
	}
	weights, _, err := kernel.Align(ctx, grams, ideal{t.problem.class, t.problem.values}, kernel.Options{Threads: t.opts.Threads})
	if err != nil {
		return nil, err
	}
	n := len(t.problem.class)
	sum := mat.NewDense(n, n, nil)
	var terms []string
	for i, w := range weights {
		if w = rounded(w); w > 0 {
			terms = append(terms, fmt.Sprintf("%v*(%s)", w, t.spaces[i].Kernel()))
			for r := range n {
				simd.Axpy(sum.RawRowView(r), w, t.spaces[i].gram.RawRowView(r))
			}
		}
	}
	t.opts.Kernel = strings.Join(terms, " + ")
	s, err := NewSpace(ctx, t.data, t.opts)
	if err == nil {
		s.gram = sum
	}
	return s, err
}

// ideal is the matrix of a kernel that knows the answers.
type ideal struct {
	class  []int
	values []float64
}

func (t ideal) at(i, j int) float64 {
	switch {
	case t.values != nil:
		return t.values[i] * t.values[j]
	case t.class[i] == t.class[j]:
		return 1
	}
	return 0
}

func (t ideal) Diagonal() []float64 {
	diagonal := make([]float64, len(t.class))
	for i := range diagonal {
		diagonal[i] = t.at(i, i)
	}
	return diagonal
}

func (t ideal) Row(_ context.Context, i int) ([]float64, error) {
	row := make([]float64, len(t.class))
	for j := range row {
		row[j] = t.at(i, j)
	}
	return row, nil
}
