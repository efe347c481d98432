// Package explicit describes kernel matrices whose items have features at hand.
// Learners look for one behind a kernel.Rows, and then never ask for a row, so
// that their time is linear in the items.
package explicit

import (
	"context"

	"github.com/mercer/mercer/internal/parallel"
)

// Matrix is a kernel matrix that is known by its features.
type Matrix interface {
	// Mul returns the matrix times a vector. It is safe for concurrent use.
	Mul(ctx context.Context, vector []float64, threads int) ([]float64, error)
	// NewSum returns an empty sum.
	NewSum() Sum
	// Batched reports that Mul is many times quicker than a Sum's pass over the
	// items, and uses all the threads itself.
	Batched() bool
}

// Sum is a weighted sum of items in feature space. It is for one goroutine.
type Sum interface {
	// Dot returns its inner product with an item.
	Dot(item int) float64
	// Add adds a multiple of an item, most quickly that of the last Dot.
	Add(item int, coef float64)
}

// Source is a kernel that may be able to give the features of items.
type Source[T any] interface {
	// Explicit returns nil if it cannot. It does no work until the matrix is used.
	Explicit(items []T) Matrix
}

// MulBySum is [Matrix.Mul] by way of an empty sum.
func MulBySum(ctx context.Context, sum Sum, vector []float64) ([]float64, error) {
	for i, v := range vector {
		if v != 0 && ctx.Err() == nil {
			sum.Add(i, v)
		}
	}
	product := make([]float64, len(vector))
	for i := 0; i < len(product) && ctx.Err() == nil; i++ {
		product[i] = sum.Dot(i)
	}
	return product, ctx.Err()
}

// Share returns how many products or solvers to run at once on a matrix.
func Share(m Matrix, threads int) int {
	if m.Batched() {
		return 1
	}
	return threads
}

// MulAll multiplies a matrix by each of some vectors.
func MulAll(ctx context.Context, m Matrix, vectors [][]float64, threads int) ([][]float64, error) {
	products := make([][]float64, len(vectors))
	return products, parallel.For(ctx, Share(m, threads), len(vectors), func(v int) (err error) {
		products[v], err = m.Mul(ctx, vectors[v], threads)
		return err
	})
}
