// Package distkernel turns distances into kernels and back (Schölkopf 2000).
//
// For a distance d that embeds in a Hilbert space, [CPD] gives the conditionally
// positive definite kernel -d^beta. That is all an SVM or kernel PCA needs: they
// ignore where the origin is. [Origin] and [MeanOrigin] place one, which makes
// the kernel positive definite, and [Gaussian] is another way there. [Induced]
// goes back from a kernel to the distance in its feature space, where [Nearest]
// and [KMeans] work.
//
// Edit distance and dynamic time warping do not always embed; [kernel.Check]
// tells whether they do on given items.
package distkernel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// Distance is a symmetric function that is 0 from an item to itself. It has a
// kernel's shape, so [kernel.Func] makes one of a function, [kernel.Gram] computes
// a matrix of distances, and a fast path carries over to the kernels made of it.
type Distance[T any] = kernel.Kernel[T]

// Euclidean returns the straight-line distance between vectors of one length.
func Euclidean() Distance[[]float64] {
	return kernel.Func[[]float64](func(x, z []float64) float64 {
		if len(x) != len(z) {
			return math.NaN()
		}
		return math.Sqrt(simd.SquaredDistance(x, z))
	})
}

// CPD returns -d^beta, for 0 < beta <= 2.
func CPD[T any](d Distance[T], beta float64) (kernel.Kernel[T], error) {
	if !(beta > 0 && beta <= 2) {
		return nil, fmt.Errorf("cpd: beta must be in (0, 2], not %v", beta)
	}
	return kernel.Transform(d, func(v float64) float64 { return 0 - math.Pow(v, beta) }), nil
}

// Gaussian returns exp(-d^2 / 2 sigma^2).
func Gaussian[T any](d Distance[T], sigma float64) (kernel.Kernel[T], error) {
	if !(sigma > 0) || math.IsInf(sigma, 0) {
		return nil, fmt.Errorf("gaussian: sigma must be positive and finite, not %v", sigma)
	}
	return kernel.Transform(d, func(v float64) float64 { return math.Exp(-(v / sigma) * (v / sigma) / 2) }), nil
}

// MedianDistance returns the median of the positive distances among items, the
// usual sigma of a [Gaussian]. It computes all pairs; a few hundred items suffice.
func MedianDistance[T any](ctx context.Context, d Distance[T], items []T, opts kernel.Options) (float64, error) {
	all, err := kernel.Gram(ctx, d, items, opts)
	if err != nil {
		return 0, err
	}
	var positive []float64
	for i := range items {
		for _, v := range all.RawRowView(i)[:i] {
			if v > 0 {
				positive = append(positive, v)
			}
		}
	}
	if len(positive) == 0 {
		return 0, errors.New("the items have no spread from which to choose sigma; give one")
	}
	slices.Sort(positive)
	return (positive[(len(positive)-1)/2] + positive[len(positive)/2]) / 2, nil
}

// Induced returns the distance in k's feature space, the root of
// k(x,x) + k(z,z) - 2k(x,z). Where an indefinite k makes that negative it is 0.
func Induced[T any](k kernel.Kernel[T]) Distance[T] {
	self := func(x T) float64 { return k.Eval(x, x) }
	return kernel.Adjust(k, self, func(xz, xx, zz float64) float64 { return math.Sqrt(max(0, xx+zz-2*xz)) })
}
