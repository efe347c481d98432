package svm

// On explicit features, dual coordinate descent with shrinking (Hsieh et al. 2008).
// It departs from the paper in keeping the bias free of any penalty, so that it
// solves the same problem as the kernel solver: the bias is the multiplier of the
// constraint on the sum, in an augmented Lagrangian. A step costs one item's features.

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/linalg"
)

type descent struct {
	problem
	sum      explicit.Sum
	diagonal []float64
	// excess is how far the variables are above their fixed sum, and stiffness is
	// the weight of its square.
	bias, excess, stiffness float64
	// Outside floor and ceiling, the bias would wake a variable that was dropped.
	floor, ceiling float64
	gradient       []float64
	steps          int
}

func descend(ctx context.Context, sum explicit.Sum, diagonal []float64, p problem) (Machine, error) {
	// All variables are looked at again after so many passes' worth of work on the active ones.
	const passesBetweenChecks = 10
	d := descent{problem: p, sum: sum, diagonal: diagonal, excess: -p.total, gradient: make([]float64, len(p.variables))}
	d.stiffness = cmp.Or(0.1*linalg.Mean(diagonal), 1)
	for _, v := range p.variables {
		if d.excess += v.value; v.value != 0 {
			sum.Add(v.item, v.value)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for margin := math.Inf(1); ; {
		active := make([]int, len(p.variables))
		for t := range active {
			active[t] = t
		}
		d.floor, d.ceiling = math.Inf(-1), math.Inf(1)
		for visits := 0; visits < passesBetweenChecks*len(p.variables) && d.floor <= d.bias && d.bias <= d.ceiling; {
			whole := len(active) == len(p.variables)
			random.Shuffle(len(active), func(a, b int) { active[a], active[b] = active[b], active[a] })
			visits += len(active) + 1
			active, margin = d.pass(ctx, active, margin, p.tolerance)
			if err := ctx.Err(); err != nil {
				return Machine{}, err
			}
			if !(margin < 1e150) {
				return Machine{}, errOverflow
			}
			d.steps++
			if converged := margin <= p.tolerance/2; whole && (converged || d.steps >= p.limit) {
				return p.machine(d.gradient, d.bias, d.steps, converged)
			} else if converged {
				break
			}
		}
	}
}

// pass visits the active variables once. It returns those to keep, dropping the ones
// that a bound holds by more than the margin, and the largest violation that it saw.
func (d *descent) pass(ctx context.Context, active []int, margin, tolerance float64) (kept []int, worst float64) {
	kept = active[:0]
	for at, t := range active {
		if at%64 == 0 && ctx.Err() != nil {
			break
		}
		v := &d.variables[t]
		d.gradient[t] = v.target - d.sum.Dot(v.item)
		slope := d.gradient[t] - d.bias - d.stiffness*d.excess
		if (v.value == v.high && slope >= 0) || (v.value == v.low && slope <= 0) {
			switch {
			case slope > margin:
				d.ceiling = min(d.ceiling, d.bias+slope)
			case slope < -margin:
				d.floor = max(d.floor, d.bias+slope)
			default:
				kept = append(kept, t)
			}
			continue
		}
		kept, worst = append(kept, t), max(worst, math.Abs(slope))
		if math.Abs(slope) > tolerance/8 {
			next := min(max(v.value+slope/(d.diagonal[v.item]+d.stiffness), v.low), v.high)
			d.sum.Add(v.item, next-v.value)
			d.excess, v.value, d.steps = d.excess+next-v.value, next, d.steps+1
		}
	}
	d.bias += d.stiffness * d.excess
	return kept, max(worst, math.Abs(d.stiffness*d.excess))
}
