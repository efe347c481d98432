package tskernel

import (
	"math"

	"github.com/mercer/mercer/internal/lanes"
	"github.com/mercer/mercer/internal/simd"
)

// plainRows sums alignments in float64, with the layout of sumAlignments' state.
type plainRows struct {
	scale          float64
	state, factors []simd.Column
	// With near, it takes only pairs whose points all lie close in units of sigma, as
	// they do under the usual choice of it, and is twice as quick.
	near *simd.NearTerms
}

func zeroed(columns int, buffers ...*[]simd.Column) {
	for _, buffer := range buffers {
		*buffer = lanes.Filled(*buffer, columns+simd.SpareColumns, simd.Column{})
	}
}

// pathBits bounds the binary logarithm of the number of alignments, and so of
// any sum of them.
func pathBits(rows, columns int) float64 { return 1.272 * float64(rows+columns) }

func (p *plainRows) holds(x, z outline) bool {
	var farthest float64
	for c, own := range x.ranges {
		d := max(own.high-z.ranges[c].low, z.ranges[c].high-own.low)
		farthest += d * d
	}
	return pathBits(x.length, z.length) < 1020 && (p.near == nil || farthest*p.scale <= simd.MaxNearCost)
}

func (p *plainRows) reset(columns int) {
	zeroed(columns+1, &p.state, &p.factors)
	p.state[0] = everyLane(1)
}

func (p *plainRows) advance(row, first int, costs *simd.Costs) {
	if p.near != nil {
		simd.NearSumRow(p.state[first+1:], costs, &p.state[first], p.near)
	} else {
		simd.SumRow(p.state[first+1:], p.factors, costs, &p.state[first], p.scale)
	}
	if row == 0 {
		p.state[0] = simd.Column{}
	}
}

// result accepts a sum that dwarfs all the alignments that underflow may have lost.
func (p *plainRows) result(lane, rows, columns int) float64 {
	sum := p.state[columns][lane]
	if !(math.Log2(sum) > pathBits(rows, columns)-950) {
		return math.NaN()
	}
	return math.Log(sum)
}

// wideRows is plainRows with an exponent for every cell.
type wideRows struct {
	scale                                   float64
	mantissas, exponents, factors, halvings []simd.Column
}

func (*wideRows) holds(_, _ outline) bool { return true }

func (w *wideRows) reset(columns int) {
	zeroed(columns+1, &w.mantissas, &w.factors, &w.halvings)
	w.exponents = lanes.Filled(w.exponents, columns+1, everyLane(simd.PackExponent(simd.LowestExponent)))
	w.mantissas[0], w.exponents[0] = everyLane(1), simd.Column{}
}

func (w *wideRows) advance(row, first int, costs *simd.Costs) {
	simd.WideSumRow(w.mantissas[first+1:], w.exponents[first+1:], w.factors, w.halvings, costs, &w.mantissas[first], &w.exponents[first], w.scale)
	if row == 0 {
		w.mantissas[0], w.exponents[0] = simd.Column{}, everyLane(simd.PackExponent(simd.LowestExponent))
	}
}

func (w *wideRows) result(lane, _, columns int) float64 {
	return wide{w.mantissas[columns][lane], int(simd.UnpackExponent(w.exponents[columns][lane]))}.log()
}
