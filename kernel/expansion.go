package kernel

import "math"

// Expansion is what a kernel method learns: the function
//
//	f(x) = Bias + sum over s of Coef[s] k(x, training item Index[s]).
type Expansion struct {
	Index []int
	Coef  []float64
	Bias  float64
}

// Value returns f(x), given x's kernel values against all training items: one
// row of the matrix that [Cross] returns, with the training items as its columns. It
// is NaN if the row is too short.
func (e Expansion) Value(row []float64) float64 {
	var sum float64
	for s, j := range e.Index {
		if uint(j) >= uint(len(row)) {
			return math.NaN()
		}
		sum += e.Coef[s] * row[j]
	}
	return sum + e.Bias
}

// DenseExpansion returns the expansion with a coefficient for every training item.
func DenseExpansion(coef []float64, bias float64) Expansion {
	index := make([]int, len(coef))
	for j := range index {
		index[j] = j
	}
	return Expansion{index, coef, bias}
}
