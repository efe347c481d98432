package kernel

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/simd"
)

// Align returns the weights, not negative and summing to 1, whose sum of the
// matrices has the greatest centred alignment with the target (Cortes, Mohri and
// Rostamizadeh 2012), and that alignment. It is the cosine between the centred
// matrices. For classes, the target is 1 within a class and 0 between classes.
func Align(ctx context.Context, grams []Rows, target Rows, opts Options) (weights []float64, alignment float64, err error) {
	products, err := centeredProducts(ctx, append(slices.Clone(grams), target), opts)
	if err != nil {
		return nil, 0, err
	}
	// Coordinate descent on |sum of weighted matrices - target|^2.
	count := len(grams)
	weights = make([]float64, count)
	for round, change := 0, 1.0; round < 1_000_000 && change > 1e-12*floats.Sum(weights); round++ {
		change = 0
		for p, row := range products[:count] {
			if row[p] > 0 {
				next := max(0, weights[p]+(row[count]-simd.Dot(weights, row))/row[p])
				change, weights[p] = max(change, math.Abs(next-weights[p])), next
			}
		}
	}
	total := floats.Sum(weights)
	if !(total > 0) {
		return nil, 0, errors.New("kernel: no matrix is aligned with the target")
	}
	floats.Scale(1/total, weights)
	var norm float64
	for p, w := range weights {
		norm += w * simd.Dot(weights, products[p])
	}
	return weights, simd.Dot(weights, products[count]) / math.Sqrt(norm*products[count][count]), nil
}

// centeredProducts returns the Frobenius products of all pairs of centred matrices.
func centeredProducts(ctx context.Context, grams []Rows, opts Options) ([][]float64, error) {
	n := len(grams[0].Diagonal())
	centerings := make([]Centering, len(grams))
	for g, gram := range grams {
		if len(gram.Diagonal()) != n {
			return nil, errors.New("kernel: cannot align matrices of different sizes")
		}
		var err error
		if centerings[g], err = NewCentering(ctx, gram, opts); err != nil {
			return nil, err
		}
	}
	products, rows := linalg.NewRows(len(grams), len(grams)), linalg.NewRows(len(grams), n)
	for i := range n {
		for g, gram := range grams {
			row, err := gram.Row(ctx, i)
			if err != nil {
				return nil, err
			}
			copy(rows[g], row)
			if err := errors.Join(centerings[g].Apply(mat.NewDense(1, n, rows[g])), ctx.Err()); err != nil {
				return nil, err
			}
			for h := range g + 1 {
				products[g][h] += simd.Dot(rows[g], rows[h])
				products[h][g] = products[g][h]
			}
		}
	}
	return products, nil
}
