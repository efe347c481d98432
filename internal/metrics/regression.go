package metrics

import (
	"math"

	"github.com/mercer/mercer/internal/linalg"
)

// Regression returns the root of the mean squared error, and the share of the
// variance explained. Where there is no variance, that is 1 for a perfect fit
// and otherwise 0.
func Regression(actual, predicted []float64) (rmse, r2 float64) {
	var missed, spread float64
	mean := linalg.Mean(actual)
	for i, v := range actual {
		missed += (v - predicted[i]) * (v - predicted[i])
		spread += (v - mean) * (v - mean)
	}
	switch {
	case missed == 0:
		r2 = 1
	case spread > 0:
		r2 = 1 - missed/spread
	}
	return math.Sqrt(missed / float64(len(actual))), r2
}
