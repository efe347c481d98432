package tskernel

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/lanes"
	"github.com/mercer/mercer/internal/simd"
)

// outline is a series' length and the range of each channel.
type outline struct {
	length int
	ranges []valueRange
}

type valueRange struct{ low, high float64 }

func outlines(all []Series) []outline {
	found := make([]outline, len(all))
	for i, s := range all {
		found[i].length = s.Len()
		for _, channel := range s {
			found[i].ranges = append(found[i].ranges, valueRange{floats.Min(channel), floats.Max(channel)})
		}
	}
	return found
}

// laneRows is the state of a dynamic programme against one series in each lane.
type laneRows interface {
	// holds reports whether the form takes a pair.
	holds(x, z outline) bool
	reset(columns int)
	// advance computes the given row from column first.
	advance(row, first int, costs *simd.Costs)
	// result is NaN if the form could not hold the pair.
	result(lane, rows, columns int) float64
}

func (e elastic) fillLanes(ctx context.Context, dst *mat.Dense, rows, columns []Series) {
	firstChannels := make([][]float64, len(columns))
	for j, z := range columns {
		firstChannels[j] = z[0]
	}
	g := laneGroup{channels: make([][]simd.Column, len(columns[0]))}
	forms, xs, zs := e.newRows(), outlines(rows), outlines(columns)
	for group := range lanes.Groups(firstChannels, simd.SeriesLanes, 1) {
		g.load(columns, group)
		for i, x := range rows {
			values := dst.RawRowView(i)
			for _, j := range group {
				values[j] = math.NaN()
			}
			for _, form := range forms {
				pending := func(j int) bool { return math.IsNaN(values[j]) && form.holds(xs[i], zs[j]) }
				if !slices.ContainsFunc(group, pending) {
					continue
				}
				if !g.align(ctx, form, x, e.band) {
					return
				}
				for lane, j := range group {
					if pending(j) {
						values[j] = form.result(lane, x.Len(), g.lengths[lane])
					}
				}
			}
		}
	}
}

// laneGroup is some series laid out in lanes, the longest first.
type laneGroup struct {
	lengths  []int
	channels [][]simd.Column
	// partial has a row's costs in all channels but the last.
	partial []simd.Column
	costs   simd.Costs
}

func (g *laneGroup) load(columns []Series, group []int) {
	g.lengths = g.lengths[:0]
	for _, j := range group {
		g.lengths = append(g.lengths, columns[j].Len())
	}
	for c := range g.channels {
		g.channels[c] = lanes.Filled(g.channels[c], g.lengths[0]+simd.SpareColumns, simd.Column{})
		for lane, j := range group {
			for p, v := range columns[j][c] {
				g.channels[c][p][lane] = v
			}
		}
	}
	g.partial = lanes.Filled(g.partial, g.lengths[0]+simd.SpareColumns, simd.Column{})
}

// align runs x against every lane. It reports false if ctx ended.
func (g *laneGroup) align(ctx context.Context, state laneRows, x Series, band int) bool {
	n, longest, shortest := x.Len(), g.lengths[0], g.lengths[len(g.lengths)-1]
	last, unequal := len(x)-1, shortest != longest && band < MaxLength
	state.reset(longest)
	warp, paired := state.(*warpRows)
	paired = paired && simd.AVX2 && last == 0 && band == MaxLength
	for i := 0; i < n; i++ {
		if i%64 == 0 && ctx.Err() != nil {
			return false
		}
		if paired && i+1 < n {
			warp.advanceTwo(g.channels[0][:longest], x[0][i], x[0][i+1])
			i++
			continue
		}
		first, _ := span(i, n, shortest, band)
		_, end := span(i, n, longest, band)
		g.costs = simd.Costs{Partial: g.partial[:end-first], Z: g.channels[last][first:end], X: x[last][i], Simple: !unequal && last == 0}
		for c, channel := range g.channels[:last] {
			simd.AddSquares(g.costs.Partial, channel[first:], x[c][i])
		}
		if unequal {
			g.closeOutsideBands(g.costs.Partial, i, n, first, band)
		}
		if state.advance(i, first, &g.costs); !g.costs.Simple {
			clear(g.costs.Partial)
		}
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
