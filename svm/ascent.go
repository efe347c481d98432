package svm

// Where the product of the whole matrix with a vector is cheap, accelerated projected
// gradient ascent (Beck and Teboulle 2009), restarted whenever it turns back. The step
// adapts to the curvature met, which falls as variables come to rest on their bounds.
// An iteration is one product.

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/explicit"
)

// point is a value and a gradient for each variable.
type point struct{ value, gradient []float64 }

func newPoint(n int) point { return point{make([]float64, n), make([]float64, n)} }

func ascend(ctx context.Context, m explicit.Matrix, diagonal []float64, p problem, threads int) (Machine, error) {
	// The limit counts updates of pairs, of which a product makes many.
	const updatesPerProduct, easing, caution = 1000, 0.9, 1.5
	n, coef := len(p.variables), make([]float64, len(diagonal))
	here, ahead, next := newPoint(n), newPoint(n), newPoint(n)
	measure := func(at point) error {
		clear(coef)
		for t, v := range p.variables {
			coef[v.item] += at.value[t]
		}
		fitted, err := m.Mul(ctx, coef, threads)
		for t := 0; t < n && err == nil; t++ {
			at.gradient[t] = p.variables[t].target - fitted[p.variables[t].item]
		}
		return err
	}
	for t, v := range p.variables {
		here.value[t] = v.value
	}
	if err := measure(here); err != nil {
		return Machine{}, err
	}
	copy(ahead.value, here.value)
	copy(ahead.gradient, here.gradient)
	curvature, speed := max(floats.Max(diagonal), 1e-100), 1.0
	for iterations := 0; ; iterations += updatesPerProduct {
		for t, value := range here.value {
			p.variables[t].value = value
		}
		extremes := p.extremes(here.gradient)
		if !(curvature < 1e150) {
			return Machine{}, errOverflow
		}
		if converged := extremes.Gap() < p.tolerance; converged || iterations >= p.limit {
			return p.machine(here.gradient, p.bias(here.gradient, extremes), iterations, converged)
		}
		floats.AddScaledTo(next.value, ahead.value, 1/curvature, ahead.gradient)
		p.project(next.value)
		if err := measure(next); err != nil {
			return Machine{}, err
		}
		var length, bend, onward float64
		for t, value := range next.value {
			step := value - ahead.value[t]
			length += step * step
			bend += step * (ahead.gradient[t] - next.gradient[t])
			onward += step * (value - here.value[t])
		}
		if !(bend <= curvature*length) && length > 0 {
			curvature = caution * bend / length
			continue
		}
		if onward < 0 {
			speed = 1
		}
		faster := (1 + math.Sqrt(1+4*speed*speed)) / 2
		momentum := (speed - 1) / faster
		for t, value := range next.value {
			ahead.value[t] = value + momentum*(value-here.value[t])
			ahead.gradient[t] = next.gradient[t] + momentum*(next.gradient[t]-here.gradient[t])
		}
		here, next, speed, curvature = next, here, faster, max(easing*curvature, 1e-100)
	}
}

// project moves the values to the nearest that meet the constraints. That is a common
// shift and then the bounds; the shift comes from Newton's method within a bracket.
func (p problem) project(values []float64) {
	low, high, shift := math.Inf(1), math.Inf(-1), 0.0
	for t, v := range p.variables {
		low, high = min(low, values[t]-v.high), max(high, values[t]-v.low)
	}
	for range 200 {
		excess, free, size := -p.total, 0.0, 0.0
		for t, value := range values {
			v := &p.variables[t]
			if value -= shift; value <= v.low {
				value = v.low
			} else if value >= v.high {
				value = v.high
			} else {
				free++
			}
			excess, size = excess+value, size+math.Abs(value)
		}
		if !(math.Abs(excess) > 1e-13*size) {
			break
		}
		if excess > 0 {
			low = shift
		} else {
			high = shift
		}
		if shift += excess / free; !(low < shift && shift < high) {
			shift = (low + high) / 2
		}
	}
	for t, v := range p.variables {
		values[t] = min(max(values[t]-shift, v.low), v.high)
	}
}
