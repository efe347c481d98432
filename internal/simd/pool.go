package simd

import (
	"math"
	"slices"
)

// Pool holds the active variables of a support vector solver, a slice for each
// figure, and makes the passes over them. Every Item lies within the rows given.
type Pool struct {
	Item               []int // a variable's place in a kernel row
	Diagonal, Gradient []float64
	// rise and fall are 0 where a variable may move that way and +Inf where it
	// may not, so that the passes need not branch on it.
	rise, fall []float64
	// Whole says that each Item is its own place, so that rows are read as they are.
	Whole bool
	// rising is the row given to Partner, in the order of the variables.
	rising   []float64
	gathered [2][]float64
}

// Extremes are the highest gradient of a variable that may rise, found at Top,
// and the lowest of one that may fall. They are infinite where there is none.
type Extremes struct {
	Top       int
	High, Low float64
}

// Gap is the violation of optimality.
func (e Extremes) Gap() float64 { return e.High - e.Low }

// Resize keeps the first n variables, or makes room for n.
func (p *Pool) Resize(n int) {
	p.Item = slices.Grow(p.Item[:0], n)[:n]
	for _, s := range []*[]float64{&p.Diagonal, &p.Gradient, &p.rise, &p.fall, &p.gathered[0], &p.gathered[1]} {
		*s = slices.Grow((*s)[:0], n)[:n]
	}
}

// Move copies a variable to another place.
func (p *Pool) Move(to, from int) {
	p.Item[to], p.Diagonal[to], p.Gradient[to] = p.Item[from], p.Diagonal[from], p.Gradient[from]
	p.rise[to], p.fall[to] = p.rise[from], p.fall[from]
}

// Allow records which ways variable t may move.
func (p *Pool) Allow(t int, rise, fall bool) {
	p.rise[t], p.fall[t] = math.Inf(1), math.Inf(1)
	if rise {
		p.rise[t] = 0
	}
	if fall {
		p.fall[t] = 0
	}
}

// Extremes scans the gradients.
func (p *Pool) Extremes() Extremes {
	e := Extremes{-1, math.Inf(-1), math.Inf(1)}
	for t, g := range p.Gradient {
		e.see(t, g-p.rise[t], g+p.fall[t])
	}
	return e
}

func (e *Extremes) see(t int, high, low float64) {
	if high > e.High {
		e.Top, e.High = t, high
	}
	if low < e.Low {
		e.Low = low
	}
}

// arrange returns a kernel row in the order of the variables, in dst if that differs.
func (p *Pool) arrange(dst, row []float64) []float64 {
	if p.Whole {
		return row
	}
	done := vectorPart(len(dst), AVX2)
	if done > 0 {
		gather(dst, row, p.Item[:done])
	}
	for t := done; t < len(dst); t++ {
		dst[t] = row[p.Item[t]]
	}
	return dst
}

// Partner returns the variable whose fall, paired with the rise of i, gains the
// most by a second-order estimate, or -1. row is the kernel row of i.
func (p *Pool) Partner(i int, row []float64, minCurvature float64) int {
	n := len(p.Item)
	row = p.arrange(p.gathered[0], row)[:n]
	p.rising = row
	diagonal, gradient, fall := p.Diagonal[:n], p.Gradient[:n], p.fall[:n]
	top, self := gradient[i], diagonal[i]
	chosen, best, done := -1, 0.0, vectorPart(n, AVX2)
	if done > 0 {
		var lanes [3][4]float64
		partner(&lanes, row[:done], diagonal, gradient, fall, top, self, minCurvature)
		chosen, best = leader(&lanes, 0)
	}
	for t := done; t < n; t++ {
		slope, curvature := top-gradient[t]-fall[t], self+diagonal[t]-2*row[t]
		if curvature < minCurvature {
			curvature = minCurvature
		}
		if gain := slope * math.Abs(slope) / curvature; gain > best {
			chosen, best = t, gain
		}
	}
	return chosen
}

// leader returns the first place of the lanes' highest value, or -1 if none is
// above the floor.
func leader(lanes *[3][4]float64, floor float64) (place int, value float64) {
	place, value = -1, floor
	for lane, v := range lanes[0] {
		if t := int(math.Float64bits(lanes[1][lane]))/8 + lane; v > value || (v == value && t < place) {
			place, value = t, v
		}
	}
	return place, value
}

// Step updates the gradients for a move of the given size from the partner,
// whose kernel row is given, to the variable last passed to Partner.
func (p *Pool) Step(size float64, row []float64) Extremes {
	n := len(p.Item)
	row = p.arrange(p.gathered[1], row)[:n]
	gradient, rise, fall, rising := p.Gradient[:n], p.rise[:n], p.fall[:n], p.rising[:n]
	e := Extremes{-1, math.Inf(-1), math.Inf(1)}
	done := vectorPart(n, AVX2)
	if done > 0 {
		lanes := [3][4]float64{0: {e.High, e.High, e.High, e.High}, 2: {e.Low, e.Low, e.Low, e.Low}}
		step(&lanes, row[:done], rising, gradient, rise, fall, size)
		e.Top, e.High = leader(&lanes, e.High)
		e.Low = slices.Min(lanes[2][:])
	}
	for t := done; t < n; t++ {
		g := gradient[t] - size*(rising[t]-row[t])
		if AVX2 {
			// As in the vector part, so that a variable's place does not matter.
			g = math.FMA(size, row[t]-rising[t], gradient[t])
		}
		gradient[t] = g
		e.see(t, g-rise[t], g+fall[t])
	}
	return e
}
