package tskernel

import (
	"context"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/simd"
)

// wide is the number mantissa x 2^exponent.
type wide struct {
	mantissa float64
	exponent int
}

// at returns w / 2^exponent, for an exponent no less than w's.
func (w wide) at(exponent int) float64 {
	return w.mantissa * math.Float64frombits(uint64(max(0, 1023+w.exponent-exponent))<<52)
}

func (w wide) log() float64 { return math.Log(w.mantissa) + float64(w.exponent)*math.Ln2 }

// sumAlignments is the portable twin of wideRows. It returns a logarithm.
func sumAlignments(ctx context.Context, x, z Series, band int, scale float64) float64 {
	n, m := x.Len(), z.Len()
	zero := wide{0, simd.LowestExponent}
	state, costs := slices.Repeat([]wide{zero}, m+1), make([]float64, m)
	state[0] = wide{1, 0}
	for i := 0; i < n && ctx.Err() == nil; i++ {
		first, end := span(i, n, m, band)
		row := state[first+1 : end+1]
		squaredDistances(costs[:len(row)], x, z, i, first)
		diagonal, left := state[first], zero
		for j, cost := range costs[:len(row)] {
			factor := localKernel(cost * scale)
			above := row[j]
			top := max(diagonal.exponent, above.exponent, left.exponent)
			bits := math.Float64bits((diagonal.at(top) + above.at(top) + left.at(top)) * factor.mantissa)
			left = wide{math.Float64frombits(bits&(1<<52-1) | 1023<<52), top + factor.exponent + int(bits>>52) - 1023}
			row[j], diagonal = left, above
		}
		state[0] = zero
	}
	return state[m].log()
}

// localKernel returns e/(2-e) for e = 2^-halvings.
func localKernel(halvings float64) wide {
	if halvings > 16384 {
		halvings = 16384
	}
	whole := int(halvings + 0.5)
	r, c := halvings-float64(whole), &simd.Exp2Terms
	r2 := r * r
	power := 1 + r*(c[0]+r*c[1]+r2*(c[2]+r*c[3])+r2*r2*(c[4]+r*c[5]+r2*c[6]))
	return wide{1 / (2*power - wide{1, -whole}.at(0)), -whole}
}
