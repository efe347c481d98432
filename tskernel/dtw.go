package tskernel

import (
	"context"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/lanes"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// DTW returns the dynamic time warping distance (Sakoe and Chiba 1978): the root
// of the least sum of squared distances between aligned points. band is a
// radius or [NoBand].
func DTW(band int) (kernel.Kernel[Series], error) {
	return newElastic("dtw", elastic{band, warp, func() []laneRows { return []laneRows{&warpRows{}} }})
}

func warp(ctx context.Context, x, z Series, band int) float64 {
	n, m := x.Len(), z.Len()
	// state[j+1] is column j; state[0] is the corner before the first cell.
	state, costs := slices.Repeat([]float64{math.Inf(1)}, m+1), make([]float64, m)
	state[0] = 0
	for i := 0; i < n && ctx.Err() == nil; i++ {
		first, end := span(i, n, m, band)
		row := state[first+1 : end+1]
		squaredDistances(costs[:len(row)], x, z, i, first)
		// Floats that are not negative order as their bits do, and an integer
		// minimum is the quicker.
		diagonal, left := math.Float64bits(state[first]), math.Float64bits(math.Inf(1))
		for j, cost := range costs[:len(row)] {
			above := math.Float64bits(row[j])
			row[j] = cost + math.Float64frombits(min(diagonal, above, left))
			diagonal, left = above, math.Float64bits(row[j])
		}
		state[0] = math.Inf(1)
	}
	return math.Sqrt(state[m])
}

// warpRows has the layout of warp's state.
type warpRows struct{ state []simd.Column }

func (*warpRows) holds(_, _ outline) bool { return true }

func (w *warpRows) reset(columns int) {
	w.state = lanes.Filled(w.state, columns+1, everyLane(math.Inf(1)))
	w.state[0] = simd.Column{}
}

func (w *warpRows) advance(row, first int, costs *simd.Costs) {
	simd.WarpRow(w.state[first+1:], costs, &w.state[first])
	if row == 0 {
		w.state[0] = everyLane(math.Inf(1))
	}
}

// advanceTwo computes two whole rows of one channel.
func (w *warpRows) advanceTwo(z []simd.Column, x, next float64) {
	simd.TwoWarpRows(w.state[1:], z, &w.state[0], x, next)
	w.state[0] = everyLane(math.Inf(1))
}

func (w *warpRows) result(lane, _, columns int) float64 { return math.Sqrt(w.state[columns][lane]) }
