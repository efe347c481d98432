package seqkernel

import (
	"context"
	"fmt"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/kernel"
)

// WeightedDegree returns the weighted degree kernel with shifts (Rätsch,
// Sonnenburg and Schölkopf 2005), for sequences whose positions correspond. A
// word of d <= degree letters that both have, s <= shift places apart, adds
//
//	2 (degree-d+1) / (degree (degree+1)),  divided by 2 (s+1) if s > 0.
//
// A pair costs its length times 2 shift + 1, whatever the degree.
func WeightedDegree(a alphabet.Alphabet, degree, shift int) (kernel.Kernel[seq.Sequence], error) {
	const maxShift = 1000
	letters, err := windowCoder(a, "degree", degree)
	if err != nil {
		return nil, fmt.Errorf("wd: %w", err)
	}
	if shift < 0 || shift > maxShift {
		return nil, fmt.Errorf("wd: shift must be 0 to %d, not %d", maxShift, shift)
	}
	w := &weightedDegree{degree: degree, shift: shift}
	for d := 1; d <= degree; d++ {
		w.byRun[d] = w.byRun[d-1] + degree - d + 1
	}
	return coded{letters, w, maxCountedLength}, nil
}

type weightedDegree struct {
	degree, shift int
	// byRun is the weight of all the words that end a run of matches, up to a factor.
	byRun [maxWindow + 1]int
}

// diagonals visits each shift with the overlapping parts of x and z, where x's
// part starts, and the factor of its matches.
func (w *weightedDegree) diagonals(x, z []byte, visit func(x, z []byte, start int, factor float64)) {
	for s := -min(w.shift, len(z)); s <= min(w.shift, len(x)); s++ {
		factor := 2 / float64(w.degree*(w.degree+1))
		if s != 0 {
			factor /= float64(2 * (max(s, -s) + 1))
		}
		a, b := x[max(0, s):], z[max(0, -s):]
		n := min(len(a), len(b))
		visit(a[:n], b[:n], max(0, s), factor)
	}
}

// extend returns the run of matches, up to the degree, after one more pair of letters.
func (w *weightedDegree) extend(run int, a, b byte) int {
	return min(run+1, w.degree) & -(differ(a, outside) &^ differ(a, b))
}

func (w *weightedDegree) prepare(_ context.Context, columns [][]byte, _ kernel.Options) (filler, error) {
	return func(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
		for i := 0; i < len(rows) && ctx.Err() == nil; i++ {
			for j, z := range tileOf(columns, dst, first) {
				var value float64
				w.diagonals(rows[i], z, func(x, z []byte, _ int, factor float64) {
					run, sum := 0, 0
					for p, letter := range x {
						run = w.extend(run, letter, z[p])
						sum += w.byRun[run]
					}
					value += factor * float64(sum)
				})
				dst.Set(i, j, value)
			}
		}
		return ctx.Err()
	}, nil
}

func (w *weightedDegree) shares(ctx context.Context, x []byte, others [][]byte, weights []float64) ([]float64, error) {
	shares := make([]float64, len(x))
	for s := 0; s < len(others) && ctx.Err() == nil; s++ {
		w.diagonals(x, others[s], func(x, z []byte, start int, factor float64) {
			run := 0
			for p, letter := range x {
				run = w.extend(run, letter, z[p])
				for d := 1; d <= run; d++ {
					spreadOver(shares[start+p+1-d:][:d], weights[s]*factor*float64(w.degree-d+1))
				}
			}
		})
	}
	return shares, ctx.Err()
}
