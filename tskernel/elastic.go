package tskernel

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// NoBand is the band that lets any two points be aligned. Any other is a
// Sakoe-Chiba radius, widened on one side by the difference in length.
const NoBand = -1

// elastic is a dynamic programme over the alignments of two series.
type elastic struct {
	band int
	// pair is the portable form. It may stop early when ctx ends.
	pair func(ctx context.Context, x, z Series, band int) float64
	// newRows, if set, starts the vector forms, each for the pairs that the one
	// before could not hold.
	newRows func() []laneRows
}

func newElastic(name string, e elastic) (kernel.Kernel[Series], error) {
	switch {
	case e.band < NoBand:
		return nil, fmt.Errorf("%s: band must be at least 0, or -1 for none, not %d", name, e.band)
	case e.band == NoBand || e.band > MaxLength:
		e.band = MaxLength
	}
	if !simd.Lanes {
		e.newRows = nil
	}
	return e, nil
}

// span returns the columns of row i that lie in the band of an n by m grid.
func span(i, n, m, band int) (first, end int) {
	return max(0, i-band-max(0, n-m)), min(m, i+band+max(0, m-n)+1)
}

// squaredDistances sets costs to those from point i of x to z's points from first on.
func squaredDistances(costs []float64, x, z Series, i, first int) {
	clear(costs)
	for c, channel := range z {
		v := x[c][i]
		for j, w := range channel[first:][:len(costs)] {
			costs[j] += (v - w) * (v - w)
		}
	}
}

func (e elastic) Eval(x, z Series) float64 {
	value := mat.NewDense(1, 1, nil)
	columns, err := e.Prepare(context.Background(), []Series{z}, kernel.Options{})
	if err != nil || columns.Fill(context.Background(), value, []Series{x}, 0) != nil {
		return math.NaN()
	}
	return value.At(0, 0)
}

func (e elastic) Prepare(_ context.Context, columns []Series, _ kernel.Options) (kernel.Columns[Series], error) {
	c := elasticColumns{e, columns}
	return c, c.validate(columns)
}

type elasticColumns struct {
	elastic
	columns []Series
}

func (c elasticColumns) validate(all []Series) error {
	if len(c.columns) == 0 {
		return nil
	}
	if i := slices.IndexFunc(all, func(s Series) bool { return s.Len() > MaxLength }); i >= 0 {
		return fmt.Errorf("a series has %d points; alignment takes at most %d", all[i].Len(), MaxLength)
	}
	return validateAll(all, len(c.columns[0]))
}

func (c elasticColumns) Fill(ctx context.Context, dst *mat.Dense, rows []Series, first int) error {
	if err := c.validate(rows); err != nil {
		return err
	}
	_, width := dst.Dims()
	tile := c.columns[first : first+width]
	if c.newRows != nil {
		c.fillLanes(ctx, dst, rows, tile)
		return ctx.Err()
	}
	for i, x := range rows {
		for j, z := range tile {
			dst.Set(i, j, c.pair(ctx, x, z, c.band))
		}
	}
	return ctx.Err()
}
