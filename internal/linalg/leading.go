package linalg

// The largest eigenpairs by block Lanczos with full reorthogonalisation and
// thick restarts. The block is at least as wide as the number wanted, so a
// repeated eigenvalue is found as often as it is needed. Each step is one pass
// over the matrix.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
)

const (
	basisBlocks = 8
	keptBlocks  = 3
	maxRestarts = 300
	// A vector that keeps less of its length when projected is projected again.
	mostlyKept = 0.5
)

// Operator multiplies a symmetric matrix by each of some vectors.
type Operator func(ctx context.Context, vectors [][]float64) ([][]float64, error)

// Centered returns the operator of a matrix whose row and column means are removed.
func Centered(multiply Operator, threads int) Operator {
	return func(ctx context.Context, vectors [][]float64) ([][]float64, error) {
		center := func(vector []float64) []float64 {
			Center(vector)
			return vector
		}
		centered, err := parallel.Map(ctx, threads, vectors, func(v []float64) []float64 { return center(slices.Clone(v)) })
		if err != nil {
			return nil, err
		}
		products, err := multiply(ctx, centered)
		if err != nil {
			return nil, err
		}
		return parallel.Map(ctx, threads, products, center)
	}
}

// ByRows returns the operator of a matrix of n rows.
func ByRows(n int, row RowFunc, threads int) Operator {
	return func(ctx context.Context, vectors [][]float64) ([][]float64, error) {
		return Mul(ctx, n, row, vectors, threads)
	}
}

// Search says what Leading is to find.
type Search struct {
	Size, Count int
	// Tolerance is the residual accepted, as a share of the matrix's norm, and
	// Noise is a residual that is accepted whatever the norm.
	Tolerance, Noise float64
	Threads          int
}

// Pairs are eigenvalues, largest first, with their unit eigenvectors.
type Pairs struct {
	Values  []float64
	Vectors [][]float64
	// Lowest is the smallest Ritz value seen, which the smallest eigenvalue does not exceed.
	Lowest    float64
	Converged bool
}

type krylov struct {
	Search
	basis, images [][]float64
	random        *rand.Rand
}

// Leading returns the algebraically largest eigenpairs of an operator.
func Leading(ctx context.Context, multiply Operator, s Search) (Pairs, error) {
	width := min(s.Size, (s.Count+simd.PanelWidth)/simd.PanelWidth*simd.PanelWidth)
	k := krylov{Search: s, random: rand.New(rand.NewPCG(1, 1))}
	next, lowest := NewRows(width, s.Size), math.Inf(1)
	for restart := 0; ; restart++ {
		for len(k.basis) < min(s.Size, basisBlocks*width) {
			images, err := k.extend(ctx, multiply, next[:min(width, s.Size-len(k.basis))])
			if err != nil {
				return Pairs{}, err
			}
			copies, err := parallel.Map(ctx, s.Threads, images, slices.Clone)
			if err != nil {
				return Pairs{}, err
			}
			copy(next, copies)
		}
		whole := len(k.basis) == s.Size
		values, err := k.restart(ctx, keptBlocks*width)
		if err != nil {
			return Pairs{}, err
		}
		lowest = min(lowest, values[len(values)-1])
		allowed, converged := max(s.Tolerance*max(values[0], -lowest), s.Noise), true
		for v := range next {
			next[v] = slices.Clone(k.images[v])
			simd.Axpy(next[v], -values[v], k.basis[v])
			converged = converged && (v >= s.Count || math.Sqrt(simd.Dot(next[v], next[v])) <= allowed)
		}
		if converged = converged || whole; converged || restart == maxRestarts {
			return Pairs{values[:s.Count], k.basis[:s.Count], lowest, converged}, nil
		}
	}
}

// extend adds the directions of block to the basis, and returns their images.
func (k *krylov) extend(ctx context.Context, multiply Operator, block [][]float64) ([][]float64, error) {
	old := len(k.basis)
	err := parallel.For(ctx, k.Threads, len(block), func(v int) error {
		orthonormalize(block[v], k.basis[:old])
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, v := range block {
		kept := orthonormalize(v, k.basis[old:])
		// What is left after much cancellation is no longer orthogonal to the rest.
		for kept < mostlyKept {
			if kept == 0 {
				for j := range v {
					v[j] = k.random.NormFloat64()
				}
			}
			kept = orthonormalize(v, k.basis)
		}
		k.basis = append(k.basis, v)
	}
	images, err := multiply(ctx, k.basis[old:])
	k.images = append(k.images, images...)
	return images, err
}

// orthonormalize removes the basis from v and scales it to length 1. It returns
// the share of its length that v kept; if that is 0, v is zero.
func orthonormalize(v []float64, basis [][]float64) float64 {
	if !unit(v) {
		return 0
	}
	share := 1.0
	for range 2 {
		for _, b := range basis {
			simd.Axpy(v, -simd.Dot(v, b), b)
		}
		kept := math.Sqrt(simd.Dot(v, v))
		if share *= kept; share < 1e-13 {
			clear(v)
			return 0
		}
		if unit(v); kept > mostlyKept {
			break
		}
	}
	return share
}

// unit scales v to length 1, or to zero if it has none.
func unit(v []float64) bool {
	if square := simd.Dot(v, v); square > 1e-200 && square < 1e200 {
		floats.Scale(1/math.Sqrt(square), v)
		return true
	}
	var largest float64
	for _, x := range v {
		if x = math.Abs(x); !(x <= largest) {
			largest = x
		}
	}
	if !(largest > 1e-300 && largest <= math.MaxFloat64) {
		clear(v)
		return false
	}
	floats.Scale(1/largest, v)
	floats.Scale(1/math.Sqrt(simd.Dot(v, v)), v)
	return true
}

// restart replaces the basis by its leading Ritz vectors and returns all Ritz values.
func (k *krylov) restart(ctx context.Context, keep int) ([]float64, error) {
	projected, err := Mul(ctx, len(k.basis), RowsOf(k.basis), k.images, k.Threads)
	if err != nil {
		return nil, err
	}
	values, mixes, err := Eigen(ctx, projected, true, k.Threads)
	if err != nil {
		return nil, err
	}
	keep = min(keep, len(mixes))
	for _, vectors := range [][][]float64{k.basis, k.images} {
		if err := mix(ctx, vectors, mixes[:keep], k.Threads); err != nil {
			return nil, err
		}
	}
	k.basis, k.images = slices.Delete(k.basis, keep, len(k.basis)), slices.Delete(k.images, keep, len(k.images))
	return values, nil
}

// mix replaces the first vectors by weighted sums of them all, a stretch that stays in the
// cache at a time.
func mix(ctx context.Context, vectors, weights [][]float64, threads int) error {
	const stretch = 384
	size := len(vectors[0])
	return parallel.Spans(ctx, threads, (size+stretch-1)/stretch, func(first, end int) error {
		sums := NewRows(len(weights), stretch)
		for from := first * stretch; from < min(size, end*stretch); from += stretch {
			for v, sum := range sums {
				clear(sum)
				for b, share := range weights[v] {
					simd.Axpy(sum[:min(stretch, size-from)], share, vectors[b][from:])
				}
			}
			for v, sum := range sums {
				copy(vectors[v][from:], sum)
			}
		}
		return nil
	})
}
