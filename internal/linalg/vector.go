package linalg

// Mean returns the mean of some values.
func Mean(values []float64) float64 {
	var sum float64
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// Scale multiplies the values by a factor.
func Scale(values []float64, factor float64) {
	for j := range values {
		values[j] *= factor
	}
}

// Center subtracts their mean from the values.
func Center(values []float64) {
	mean := Mean(values)
	for i := range values {
		values[i] -= mean
	}
}
