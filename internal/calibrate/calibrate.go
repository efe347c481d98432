// Package calibrate turns class scores into the probability that the best class
// is right, by logistic regression on held-out outcomes (after Platt 1999).
package calibrate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/simd"
)

// Clues is the number of figures, beside its scores, that an item may bring.
const Clues = 3

// Case is what is known of one item.
type Case struct {
	Scores []float64
	// Clues count only with more than two classes.
	Clues [Clues]float64
}

// Outcome is a held-out item, and whether its best class was right.
type Outcome struct {
	Case
	Right  bool
	Weight float64
}

// Curve gives the log odds of being right as Base + Gap x gap + Top x top, plus
// the weighted clues, where top is the best score and gap its lead. With two
// classes they are Gap x gap + Side, signed by the winner, and never below
// even, since that would favour the other class. It is saved in model files.
type Curve struct {
	Base, Gap, Top, Side float64
	Clues                [Clues]Clue
}

// Clue weighs a figure, after standardising it and holding it to the range seen.
type Clue struct{ Weight, Mean, Scale, Low, High float64 }

// Places in a vector of features or weights; the clues follow.
const (
	base = iota
	gap
	top
	side
	firstClue
	size = firstClue + Clues
)

type vector = [size]float64

// prior is the curve that holds until outcomes say otherwise, and pull draws each
// weight towards it. That matters only with few outcomes, or no wrong one.
var (
	prior = vector{gap: 1.5}
	pull  = vector{0.1, 0.1, 0.1, 1, 4, 4, 4}
)

func (c Curve) features(x Case) vector {
	best, second := floats.MaxIdx(x.Scores), math.Inf(-1)
	for class, score := range x.Scores {
		if class != best {
			second = max(second, score)
		}
	}
	f := vector{gap: x.Scores[best] - second}
	if len(x.Scores) == 2 {
		f[side] = float64(2*best - 1)
		return f
	}
	f[base], f[top] = 1, x.Scores[best]
	for i, clue := range c.Clues {
		f[firstClue+i] = (min(max(x.Clues[i], clue.Low), clue.High) - clue.Mean) * clue.Scale
	}
	return f
}

func dot(a, b *vector) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func logistic(odds float64) float64 { return 1 / (1 + math.Exp(-odds)) }

// Confidence returns the probability that the class with the best score is right.
func (c Curve) Confidence(x Case) float64 {
	w, f := vector{c.Base, c.Gap, c.Top, c.Side}, c.features(x)
	for i, clue := range c.Clues {
		w[firstClue+i] = clue.Weight
	}
	if len(x.Scores) == 2 {
		return logistic(max(0, dot(&w, &f)))
	}
	return logistic(dot(&w, &f))
}

// Fit returns the most probable curve along which confidence never falls as the
// top score or its lead grows.
func Fit(outcomes []Outcome) (c Curve) {
	values := make([]float64, len(outcomes))
	for i := 0; i < Clues && len(outcomes) > 1; i++ {
		for o, outcome := range outcomes {
			values[o] = outcome.Clues[i]
		}
		if low, high := floats.Min(values), floats.Max(values); high-low > 1e-9*(math.Abs(low)+math.Abs(high)) {
			mean := linalg.Mean(values)
			linalg.Center(values)
			deviation := math.Sqrt(simd.Dot(values, values) / float64(len(values)-1))
			c.Clues[i] = Clue{Mean: mean, Scale: 1 / deviation, Low: low, High: high}
		}
	}
	r := regression{outcomes: outcomes}
	for _, o := range outcomes {
		r.features = append(r.features, c.features(o.Case))
	}
	w := r.solve()
	for w[top] < 0 || w[gap] < 0 {
		r.fixed[top], r.fixed[gap] = r.fixed[top] || w[top] < 0, r.fixed[gap] || w[top] >= 0
		w = r.solve()
	}
	c.Base, c.Gap, c.Top, c.Side = w[base], w[gap], w[top], w[side]
	for i := range c.Clues {
		c.Clues[i].Weight = w[firstClue+i]
	}
	return c
}

type regression struct {
	outcomes []Outcome
	features []vector
	// fixed weights are held at zero.
	fixed [size]bool
}

// solve minimises the loss by Newton's method.
func (r *regression) solve() (w vector) {
	for range 100 {
		gradient, hessian := r.derivatives(&w)
		var step vector
		if mat.NewVecDense(size, step[:]).SolveVec(hessian, gradient) != nil || !(dot(&step, &step) > 1e-20) {
			break
		}
		// A step can overshoot where the curve is flat, so its effect on the odds
		// of a typical item is capped.
		var effect float64
		for _, f := range r.features {
			effect += math.Abs(dot(&step, &f)) / float64(len(r.features))
		}
		floats.AddScaled(w[:], -1/max(1, effect), step[:])
	}
	return w
}

func (r *regression) derivatives(w *vector) (*mat.VecDense, *mat.Dense) {
	gradient, hessian := make([]float64, size), mat.NewDense(size, size, nil)
	for o, f := range r.features {
		p := logistic(dot(w, &f))
		miss := p
		if r.outcomes[o].Right {
			miss--
		}
		for a, isFixed := range r.fixed {
			if isFixed {
				f[a] = 0
			}
		}
		for a, v := range f {
			gradient[a] += r.outcomes[o].Weight * miss * v
			for b, u := range f {
				hessian.RawRowView(a)[b] += r.outcomes[o].Weight * p * (1 - p) * v * u
			}
		}
	}
	for a, isFixed := range r.fixed {
		if hessian.RawRowView(a)[a] += pull[a]; !isFixed {
			gradient[a] += pull[a] * (w[a] - prior[a])
		}
	}
	return mat.NewVecDense(size, gradient), hessian
}
