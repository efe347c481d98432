package calibrate

import (
	"math/rand/v2"
	"testing"

	"github.com/mercer/mercer/internal/testkit"
)

func simulate(count int, odds func(lead, best, clue float64) float64) (outcomes []Outcome) {
	random := rand.New(rand.NewPCG(1, 1))
	for range count {
		lead, best, clue := random.Float64(), random.NormFloat64(), random.NormFloat64()
		c := Case{Scores: []float64{best - lead, best, -9}, Clues: [Clues]float64{clue}}
		outcomes = append(outcomes, Outcome{c, random.Float64() < logistic(odds(lead, best, clue)), 1})
	}
	return outcomes
}

func TestFitRecoversTheCurve(t *testing.T) {
	c := Fit(simulate(20_000, func(lead, best, clue float64) float64 { return -1 + 3*lead + best - 0.5*clue }))
	testkit.Absolute(t, testkit.Vector(c.Base, c.Gap, c.Top, c.Clues[0].Weight), testkit.Vector(-1, 3, 1, -0.5), 0.1)
}

func TestConfidenceNeverContradictsTheScores(t *testing.T) {
	if c := Fit(simulate(500, func(lead, best, _ float64) float64 { return -3*lead - best })); c.Gap != 0 || c.Top != 0 {
		t.Errorf("confidence falls as scores rise: %+v", c)
	}
	if got := (Curve{Gap: 1, Side: 5}).Confidence(Case{Scores: []float64{0.1, -0.1}}); got != 0.5 {
		t.Errorf("the winner of two has confidence %v", got)
	}
	if got := Fit(nil).Confidence(Case{Scores: []float64{-1, 1}}); got < 0.9 || got > 0.99 {
		t.Errorf("without outcomes, a full margin has confidence %v", got)
	}
}
