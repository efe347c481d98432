package tskernel

// The global alignment kernel of Cuturi (2011), in time O(nm) for a pair. The
// paper works with logarithms. Here the sums stay linear: in plain floats where
// those provably hold them, and else with an integer exponent for every cell. One
// for a whole row would not do, since the cells that lead to the final corner can be
// thousands of powers of two below the row's largest.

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
	near := simd.NewNearTerms(scale)
	return newElastic("gak", elastic{
		band: band,
		pair: func(ctx context.Context, x, z Series, band int) float64 { return sumAlignments(ctx, x, z, band, scale) },
		newRows: func() []laneRows {
			forms := []laneRows{&plainRows{scale: scale, near: near}, &plainRows{scale: scale}, &wideRows{scale: scale}}
			if band != NoBand || near == nil {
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
