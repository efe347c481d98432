package kernel

// Expansion is what a kernel method learns: the function
//
//	f(x) = Bias + sum over s of Coef[s] k(x, training item Index[s]).
type Expansion struct {
	Index []int
	Coef  []float64
	Bias  float64
}

// Value returns f(x), given x's kernel values against all training items: one
// row of the matrix that [Cross] returns.
func (e Expansion) Value(row []float64) float64 {
	var sum float64
	for s, j := range e.Index {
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
