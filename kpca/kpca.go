// Package kpca finds the principal components of items in a kernel's feature
// space (Schölkopf, Smola and Müller 1998).
//
// [Fit] reads a [kernel.Rows] and never sees an item. The matrix is centred
// implicitly, so the kernel may be conditionally positive definite, and only
// the leading components are computed, in a few dozen passes over it. On the
// features of [kernel.Nystrom] the time is linear in the items.
//
// A [PCA] is plain data that any encoder can store. Package model saves one
// together with its kernel and items.
package kpca

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// tolerance is the residual of an eigenpair, and the least eigenvalue that is
// not zero, as shares of the largest.
const tolerance = 1e-10

// PCA holds the leading components, largest first.
type PCA struct {
	// Components project an item on each direction of unit length, after centring
	// it by the training means. Each has the sign that makes the training
	// coordinate of largest magnitude positive.
	Components []kernel.Expansion
	// Eigenvalues are those of the centred matrix.
	Eigenvalues []float64
	// Explained is each component's share of the total variance, which is the
	// trace of the centred matrix.
	Explained []float64
	// Rank counts the components whose eigenvalue is positive. The rest are zero.
	Rank int
	// Converged is false if the eigensolver ended at its limit.
	Converged bool
}

// Fit finds the leading components, at most one for each item. It also returns
// the coordinates of the training items, one to a row.
func Fit(ctx context.Context, gram kernel.Rows, components int, opts kernel.Options) (*PCA, *mat.Dense, error) {
	n := len(gram.Diagonal())
	if components < 1 || n == 0 {
		return nil, nil, fmt.Errorf("kpca: cannot find %d components of %d items", components, n)
	}
	components = min(components, n)
	found, err := search(ctx, gram, components, opts)
	if err != nil {
		return nil, nil, fmt.Errorf("kpca: %w", err)
	}
	p := &PCA{
		Components:  make([]kernel.Expansion, components),
		Eigenvalues: make([]float64, components),
		Explained:   make([]float64, components),
		Converged:   found.Converged,
	}
	coordinates := mat.NewDense(n, components, nil)
	var sum float64
	for c, value := range found.Values {
		if value <= max(tolerance*max(found.Values[0], -found.Lowest), found.noise) {
			break
		}
		vector := found.Vectors[c]
		linalg.Center(vector)
		root, coef := math.Copysign(math.Sqrt(value), largest(vector)), make([]float64, n)
		for i, v := range vector {
			coordinates.Set(i, c, v*root)
			coef[i] = v / root
		}
		// The coefficients sum to zero, so an item's own mean drops out.
		p.Components[c] = kernel.DenseExpansion(coef, -simd.Dot(coef, found.means))
		p.Eigenvalues[c] = value
		sum += value
		p.Rank++
	}
	// Negative eigenvalues can pull the trace below what has been found.
	total := max(sum, float64(n)*found.variance)
	for c, value := range p.Eigenvalues[:p.Rank] {
		p.Explained[c] = value / total
	}
	return p, coordinates, nil
}

// largest returns the entry of largest magnitude; of those that differ only by
// rounding, the first.
func largest(values []float64) float64 {
	var best float64
	for _, v := range values {
		if math.Abs(v) > math.Abs(best)*(1+1e-9) {
			best = v
		}
	}
	return best
}

// Project returns an item's coordinates, given its kernel values against all
// training items.
func (p *PCA) Project(row []float64) []float64 {
	coordinates := make([]float64, len(p.Components))
	for c, component := range p.Components {
		coordinates[c] = component.Value(row)
	}
	return coordinates
}
