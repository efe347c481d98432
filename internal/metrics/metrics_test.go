package metrics

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
)

func TestAreasCountOrderedPairs(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 150).Draw(t, "items")
		scores, positive := testkit.Points(1, 1, n)[0], rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "positive")
		positive[0], positive[1] = true, false
		var positives, negatives, first50, precision float64
		for i, score := range scores {
			var above, falseAbove float64
			for j, other := range scores {
				if other >= score && positive[j] {
					above++
				} else if other >= score {
					falseAbove++
				}
			}
			if positive[i] {
				positives, precision = positives+1, precision+above/(above+falseAbove)
			} else if negatives++; falseAbove <= 50 {
				first50 += above
			}
		}
		c := NewCurve(scores, positive)
		testkit.Absolute(t, testkit.Vector(c.ROC50(), c.AveragePrecision()), testkit.Vector(first50/positives/min(50, negatives), precision/positives), 1e-12)

		var ordered float64
		for i := range scores {
			scores[i] = math.Round(scores[i])
		}
		for i := range scores {
			for j := range scores {
				if positive[i] && !positive[j] {
					ordered += float64(1+cmp.Compare(scores[i], scores[j])) / 2
				}
			}
		}
		testkit.Absolute(t, testkit.Vector(NewCurve(scores, positive).AUC()), testkit.Vector(ordered/positives/negatives), 1e-12)
	})
}

func TestWorkedExamples(t *testing.T) {
	c := NewConfusion(strings.Split("a,a,a,b,b,c", ","), strings.Split("a,a,b,b,,a", ","))
	rmse, r2 := Regression([]float64{1, 2, 3}, []float64{1, 2, 5})
	confidence, right := []float64{1, 0.9, 0.5, 0.5}, []bool{true, true, false, false}
	testkit.Absolute(t,
		testkit.Vector(c.Accuracy(), c.BalancedAccuracy(), c.MacroF1(), c.MCC(), rmse, r2,
			NewReliability(confidence, right).CalibrationError(), NewCurve(confidence, right).TrueAtPrecision(0.95)),
		testkit.Vector(0.5, 7.0/18, 7.0/18, 5.0/22, math.Sqrt(4.0/3), -1, 1.1/4, 2), 1e-15)
}
