package linalg

// Mean returns the mean of some values.
func Mean(values []float64) float64 {
	// Four sums do not wait for one another.
	var a, b, c, d float64
	rest := values
	for ; len(rest) >= 4; rest = rest[4:] {
		a, b, c, d = a+rest[0], b+rest[1], c+rest[2], d+rest[3]
	}
	for _, v := range rest {
		a += v
	}
	return (a + b + (c + d)) / float64(len(values))
}

// Center subtracts their mean from the values.
func Center(values []float64) {
	mean := Mean(values)
	for i := range values {
		values[i] -= mean
	}
}
