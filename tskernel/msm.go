package tskernel

import (
	"context"
	"fmt"
	"math"

	"github.com/mercer/mercer/kernel"
)

// MSM returns the move-split-merge distance (Stefan, Athitsos and Das 2013), a
// metric. Moving a point costs the distance moved; splitting or merging costs
// c > 0. The distances of the channels are added.
func MSM(c float64) (kernel.Kernel[Series], error) {
	if !(c > 0 && c <= 1e100) {
		return nil, fmt.Errorf("msm: c must be positive and finite, not %v", c)
	}
	return newElastic("msm", elastic{band: NoBand, pair: func(ctx context.Context, x, z Series, _ int) (sum float64) {
		for channel := range x {
			sum += moveSplitMerge(ctx, x[channel], z[channel], c)
		}
		return sum
	}})
}

func moveSplitMerge(ctx context.Context, x, z []float64, c float64) float64 {
	// A split or merge of v costs c plus its distance from the interval between
	// a and b, which is half of |v-a| + |v-b| - |a-b|.
	steps := make([]float64, len(z))
	for j := 1; j < len(z); j++ {
		steps[j] = math.Abs(z[j] - z[j-1])
	}
	type cell struct{ total, apart float64 }
	state := make([]cell, len(z))
	for j := range state {
		state[j].total = math.Inf(1)
	}
	for i := 0; i < len(x) && ctx.Err() == nil; i++ {
		diagonal, step, left := 0.0, 0.0, cell{total: math.Inf(1)}
		if i > 0 {
			diagonal, step = math.Inf(1), math.Abs(x[i]-x[i-1])
		}
		for j, above := range state {
			apart := math.Abs(x[i] - z[j])
			down := above.total + (c + math.Abs(step+apart-above.apart)/2)
			across := left.total + (c + math.Abs(steps[j]+apart-left.apart)/2)
			best := min(math.Float64bits(diagonal+apart), math.Float64bits(down), math.Float64bits(across))
			left, diagonal = cell{math.Float64frombits(best), apart}, above.total
			state[j] = left
		}
	}
	return state[len(z)-1].total
}
