// Package calibrate turns class scores into the probability that the best class
// is right, by logistic regression on held-out outcomes (after Platt 1999).
package calibrate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Curve gives the log odds of being right as Base + Gap x gap + Top x top, where
// top is the best score and gap its lead. With two classes the top is half the
// gap, so the term is Side, signed by the winner, in place of Base and Top; and
// the odds are never below even, since that would favour the other class.
type Curve struct{ Base, Gap, Top, Side float64 }

// Default is the curve that holds until outcomes say otherwise.
var Default = Curve{Gap: 1.5}

// Outcome is the scores of a held-out item and whether the best was right.
type Outcome struct {
	features [4]float64
	right    bool
	Weight   float64
}

// NewOutcome records an item of weight 1.
func NewOutcome(scores []float64, right bool) Outcome { return Outcome{features(scores), right, 1} }

func features(scores []float64) [4]float64 {
	best, second := floats.MaxIdx(scores), math.Inf(-1)
	for c, score := range scores {
		if c != best {
			second = max(second, score)
		}
	}
	if len(scores) == 2 {
		return [4]float64{0, scores[best] - second, 0, float64(2*best - 1)}
	}
	return [4]float64{1, scores[best] - second, scores[best], 0}
}

func (c Curve) weights() []float64 { return []float64{c.Base, c.Gap, c.Top, c.Side} }

func logistic(odds float64) float64 { return 1 / (1 + math.Exp(-odds)) }

// Confidence returns the probability that the class with the best score is right.
func (c Curve) Confidence(scores []float64) float64 {
	f := features(scores)
	odds := floats.Dot(c.weights(), f[:])
	if len(scores) == 2 {
		odds = max(odds, 0)
	}
	return logistic(odds)
}

// Fit returns the most probable curve along which confidence never falls as the
// top score or its lead grows.
func Fit(outcomes []Outcome) Curve {
	const gap, top = 1, 2
	var fixed [4]bool
	for {
		w := newton(outcomes, fixed)
		switch {
		case w[top] < 0:
			fixed[top] = true
		case w[gap] < 0:
			fixed[gap] = true
		default:
			return Curve{w[0], w[gap], w[top], w[3]}
		}
	}
}

// pull draws each weight towards Default, which matters only with few outcomes
// or with no wrong one.
var pull = [4]float64{0.1, 0.1, 0.1, 1}

// newton minimises the loss with the fixed weights held at zero.
func newton(outcomes []Outcome, fixed [4]bool) []float64 {
	w, prior := make([]float64, 4), Default.weights()
	for range 100 {
		gradient, hessian := make([]float64, 4), mat.NewDense(4, 4, nil)
		for a := range w {
			hessian.Set(a, a, pull[a])
			if fixed[a] {
				continue
			}
			gradient[a] = pull[a] * (w[a] - prior[a])
			for _, o := range outcomes {
				p, target := logistic(floats.Dot(w, o.features[:])), 0.0
				if o.right {
					target = 1
				}
				gradient[a] += o.Weight * (p - target) * o.features[a]
				for b, f := range o.features {
					if !fixed[b] {
						hessian.RawRowView(a)[b] += o.Weight * p * (1 - p) * o.features[a] * f
					}
				}
			}
		}
		var step mat.VecDense
		if step.SolveVec(hessian, mat.NewVecDense(4, gradient)) != nil {
			break
		}
		// Newton's step can overshoot where the curve is flat, so its effect on
		// the odds of a typical item is capped.
		var effect, total float64
		for _, o := range outcomes {
			effect, total = effect+math.Abs(floats.Dot(step.RawVector().Data, o.features[:])), total+1
		}
		if size := step.Norm(2); !(size > 1e-10) || math.IsInf(effect, 0) {
			break
		}
		floats.AddScaled(w, -1/max(1, effect/max(1, total)), step.RawVector().Data)
	}
	return w
}
