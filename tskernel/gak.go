package tskernel

// The global alignment kernel of Cuturi (2011), in time O(nm) for a pair. The
// paper works with logarithms. Here the sums stay linear: in plain floats where
// those provably hold them, and else with an integer exponent for every cell. One for a whole row would not do, since the cells
// that lead to the final corner can be thousands of powers of two below the
// row's largest.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// GAK returns the global alignment kernel: the sum, over all alignments, of the
// product of e/(2-e) over aligned points, where e = exp(-d^2 / 2 sigma^2). The
// raw sum outgrows any float, so the kernel is always cosine-normalised. band is
// a radius or [NoBand].
func GAK(sigma float64, band int) (kernel.Kernel[Series], error) {
	logs, err := logGAK(sigma, band)
	if err != nil {
		return nil, err
	}
	self := func(x Series) float64 { return logs.Eval(x, x) }
	return kernel.Adjust(logs, self, func(xz, xx, zz float64) float64 { return math.Exp(xz - (xx+zz)/2) }), nil
}

func logGAK(sigma float64, band int) (kernel.Kernel[Series], error) {
	if !(sigma >= 1e-150 && sigma <= 1e150) {
		return nil, fmt.Errorf("gak: sigma must be positive (1e-150 to 1e150), not %v", sigma)
	}
	scale := math.Log2E / (2 * sigma * sigma)
	return newElastic("gak", elastic{
		band: band,
		pair: func(ctx context.Context, x, z Series, band int) float64 { return sumAlignments(ctx, x, z, band, scale) },
		newRows: func() []laneRows {
			forms := []laneRows{&plainRows{scale: scale, near: true}, &plainRows{scale: scale}, &wideRows{scale: scale}}
			if band != NoBand {
				// A band bars cells by an infinite cost, which is not near.
				return forms[1:]
			}
			return forms
		},
	})
}

// GAKSigma returns Cuturi's choice of sigma for a training set: the median
// distance between its points, times the root of its median length.
func GAKSigma(training []Series) (float64, error) {
	const samples = 20_000
	all, err := canonical(training)
	if err != nil {
		return 0, fmt.Errorf("gak: %w", err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	var squares []float64
	var square [1]float64
	for range samples {
		x, z := all[random.IntN(len(all))], all[random.IntN(len(all))]
		if squaredDistances(square[:], x, z, random.IntN(x.Len()), random.IntN(z.Len())); square[0] > 0 {
			squares = append(squares, square[0])
		}
	}
	if len(squares) == 0 {
		return 0, errors.New("gak: the series have no spread from which to choose sigma; give one")
	}
	slices.Sort(squares)
	return math.Sqrt(squares[len(squares)/2] * float64(medianLength(all))), nil
}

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
