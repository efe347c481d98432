package tskernel

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/lanes"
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
	// newRows, if set, starts the vector form.
	newRows func() laneRows
}

// laneRows is the state of a dynamic programme against one series in each lane.
type laneRows interface {
	reset(columns int)
	// advance computes the given row from column first, and may overwrite costs.
	advance(row, first int, costs []simd.Column)
	result(lane, column int) float64
}

func newElastic(name string, e elastic) (kernel.Kernel[Series], error) {
	switch {
	case e.band < NoBand:
		return nil, fmt.Errorf("%s: band must be at least 0, or -1 for none, not %d", name, e.band)
	case e.band == NoBand || e.band > MaxLength:
		e.band = MaxLength
	}
	if !simd.AVX2 {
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

func (e elastic) fillLanes(ctx context.Context, dst *mat.Dense, rows, columns []Series) {
	firstChannels := make([][]float64, len(columns))
	for j, z := range columns {
		firstChannels[j] = z[0]
	}
	g := laneGroup{channels: make([][]simd.Column, len(columns[0])), state: e.newRows()}
	for group := range lanes.Groups(firstChannels, simd.SeriesLanes, 1) {
		g.load(columns, group)
		for i, x := range rows {
			if !g.align(ctx, x, e.band) {
				return
			}
			for lane, j := range group {
				dst.Set(i, j, g.state.result(lane, g.lengths[lane]-1))
			}
		}
	}
}

// laneGroup is some series laid out in lanes, the longest first.
type laneGroup struct {
	lengths  []int
	channels [][]simd.Column
	costs    []simd.Column
	state    laneRows
}

func (g *laneGroup) load(columns []Series, group []int) {
	g.lengths = g.lengths[:0]
	for _, j := range group {
		g.lengths = append(g.lengths, columns[j].Len())
	}
	for c := range g.channels {
		g.channels[c] = lanes.Filled(g.channels[c], g.lengths[0], simd.Column{})
		for lane, j := range group {
			for p, v := range columns[j][c] {
				g.channels[c][p][lane] = v
			}
		}
	}
	g.costs = lanes.Filled(g.costs, g.lengths[0]+1, simd.Column{})
}

// align runs x against every lane. It reports false if ctx ended.
func (g *laneGroup) align(ctx context.Context, x Series, band int) bool {
	n, longest, shortest := x.Len(), g.lengths[0], g.lengths[len(g.lengths)-1]
	g.state.reset(longest)
	for i := range n {
		if i%64 == 0 && ctx.Err() != nil {
			return false
		}
		first, _ := span(i, n, shortest, band)
		_, end := span(i, n, longest, band)
		costs := g.costs[:end-first]
		for c, channel := range g.channels {
			simd.Squares(costs, channel[first:], x[c][i], c > 0)
		}
		if shortest != longest && band < MaxLength {
			g.closeOutsideBands(costs, i, n, first, band)
		}
		g.state.advance(i, first, costs)
	}
	return true
}

// closeOutsideBands bars each lane from the cells that only other lanes' bands reach.
func (g *laneGroup) closeOutsideBands(costs []simd.Column, i, n, first, band int) {
	for lane, m := range g.lengths {
		own, end := span(i, n, m, band)
		for j := range own - first {
			costs[j][lane] = math.Inf(1)
		}
		for j := end; j < min(m, first+len(costs)); j++ {
			costs[j-first][lane] = math.Inf(1)
		}
	}
}

// everyLane returns a column with one value throughout.
func everyLane(v float64) simd.Column { return simd.Column{v, v, v, v, v, v, v, v} }
