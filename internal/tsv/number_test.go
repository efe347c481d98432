package tsv

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestFractionsAreTheShortestThatReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var values []float64
	for _, edge := range []float64{1, 0.1, 0.01, 0.001, 1e-4, 0.5, 0x1p-7, 0x1p-13} {
		values = append(values, edge, math.Nextafter(edge, 0), math.Nextafter(edge, 2))
	}
	for range 100_000 {
		values = append(values, math.Pow(10, -4*random.Float64()), float64(random.IntN(1e6))/1e6, float64(random.IntN(1<<20))/(1<<20))
	}
	for _, v := range values {
		got, want := Number(v), strconv.FormatFloat(v, 'g', -1, 64)
		if back, err := strconv.ParseFloat(got, 64); err != nil || back != v || len(got) != len(want) {
			t.Fatalf("%s was written as %s", want, got)
		}
	}
}
