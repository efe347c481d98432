package kernel

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
)

// Repair is a training matrix made positive definite, with the rule by which
// new items follow. Finding one takes time cubic in the number of items.
type Repair struct {
	// Gram is the repaired matrix.
	Gram *mat.Dense
	// removed holds the unit eigenvectors that clipping took out.
	removed [][]float64
}

// Clip sets the negative eigenvalues to zero, which gives the nearest positive
// definite matrix. New items lose the same directions, so a training item met
// again has its repaired row.
func Clip(ctx context.Context, gram Rows, opts Options) (*Repair, error) {
	values, vectors, err := spectrum(ctx, gram, false, true, opts)
	if err != nil {
		return nil, err
	}
	n, kept := len(values), len(values)
	for kept > 0 && values[kept-1] < roundingFloor(values) {
		kept--
	}
	r := &Repair{Gram: mat.NewDense(n, n, nil)}
	for _, v := range vectors[kept:] {
		r.removed = append(r.removed, slices.Clone(v))
	}
	const group = 8
	err = parallel.For(ctx, opts.Threads, (n+group-1)/group, func(g int) error {
		top, bottom := g*group, min(n, (g+1)*group)
		for i := top; i < bottom; i++ {
			row, err := gram.Row(ctx, i)
			if err != nil {
				return err
			}
			copy(r.Gram.RawRowView(i), row[:i+1])
		}
		for e, v := range r.removed {
			for i := top; i < bottom; i++ {
				simd.Axpy(r.Gram.RawRowView(i)[:i+1], -values[kept+e]*v[i], v)
			}
		}
		tile{top, bottom, 0, bottom}.mirror(r.Gram.RawMatrix().Data, n)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Shift adds to the diagonal just enough to lift the smallest eigenvalue to
// zero. That gives each training item a direction of its own, which no new item
// shares, so their values stay as they are.
func Shift(ctx context.Context, gram Rows, opts Options) (*Repair, error) {
	values, _, err := spectrum(ctx, gram, false, false, opts)
	if err != nil {
		return nil, err
	}
	n := len(values)
	r := &Repair{Gram: mat.NewDense(n, n, nil)}
	for i, shifted := range linalg.Split(r.Gram.RawMatrix().Data, n, n) {
		row, err := gram.Row(ctx, i)
		if err != nil {
			return nil, err
		}
		copy(shifted, row)
		shifted[i] -= min(0, values[n-1])
	}
	return r, nil
}

// Apply repairs in place the values of new items, one to a row, against the
// training items.
func (r *Repair) Apply(cross *mat.Dense) error {
	rows, columns := cross.Dims()
	if n, _ := r.Gram.Dims(); columns != n {
		return fmt.Errorf("kernel: cannot repair %d columns as a matrix of %d items", columns, n)
	}
	for i := range rows {
		r.project(cross.RawRowView(i))
	}
	return nil
}

// Fold turns a function learnt on the repaired matrix into one that gives the
// same values from unrepaired rows, so that prediction needs no Repair.
func (r *Repair) Fold(e Expansion) Expansion {
	if len(r.removed) == 0 {
		return e
	}
	coef := make([]float64, len(r.removed[0]))
	for s, j := range e.Index {
		coef[j] += e.Coef[s]
	}
	r.project(coef)
	return DenseExpansion(coef, e.Bias)
}

func (r *Repair) project(row []float64) {
	for _, v := range r.removed {
		simd.Axpy(row, -simd.Dot(row, v), v)
	}
}
