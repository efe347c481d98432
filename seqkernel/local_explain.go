package seqkernel

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/linalg"
)

func (m *local) shares(ctx context.Context, x []byte, others [][]byte, weights []float64) ([]float64, error) {
	if err := footprint.CheckExplained(len(x), int(longest(others))); err != nil {
		return nil, err
	}
	shares := make([]float64, len(x))
	var p posterior
	for s, z := range others {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(x) == 0 || len(z) == 0 {
			continue
		}
		value := m.plain(ctx, x, z)
		if math.IsNaN(value) {
			value = m.unbounded(ctx, x, z)
		}
		floats.AddScaled(shares, weights[s]*value, p.aligned(m, x, z))
	}
	return shares, ctx.Err()
}

// posterior is reusable space for the forward and backward sums. A row has one
// scale, so an alignment that starts 2^1000 below a row's largest sum is lost.
// That can move a share between letters, but never changes their total.
type posterior struct {
	matches     []float64
	above, down []float64
	logs        []float64
}

// rescale divides the state by a power of two when it has grown large, and
// returns that power.
func (p *posterior) rescale(size float64) int {
	if size < 0x1p200 {
		return 0
	}
	_, exponent := math.Frexp(size)
	floats.Scale(math.Ldexp(1, -exponent), p.above)
	floats.Scale(math.Ldexp(1, -exponent), p.down)
	return exponent
}

func (p *posterior) reset(width int) {
	p.above, p.down = slices.Grow(p.above[:0], width)[:width], slices.Grow(p.down[:0], width)[:width]
	clear(p.above)
	clear(p.down)
}

// aligned returns each letter's probability of being aligned, scaled to sum to 1.
func (p *posterior) aligned(m *local, x, z []byte) []float64 {
	p.forward(m, x, z)
	p.reset(len(z))
	scale := 0
	for i, letter := range slices.Backward(x) {
		// above holds what follows a step into each cell of the row below.
		weights, matches := m.row(letter), p.matches[i*len(z):][:len(z)]
		one := math.Ldexp(1, -scale)
		var diagonal, across, sum, size float64
		for j := len(z) - 1; j >= 0; j-- {
			after := one + diagonal + m.open*(p.down[j]+across)
			p.down[j] = diagonal + m.extend*p.down[j] + m.open*across
			across = diagonal + m.extend*across
			diagonal, p.above[j] = p.above[j], after*weights[z[j]]
			sum += matches[j] * after
			size += p.above[j]
		}
		p.logs[i] += math.Log2(sum) + float64(scale)
		scale += p.rescale(size)
	}
	top := floats.Max(p.logs)
	for i, v := range p.logs {
		p.logs[i] = math.Exp2(v - top)
	}
	floats.Scale(1/(linalg.Mean(p.logs)*float64(len(p.logs))), p.logs)
	return p.logs
}

// forward keeps the sum of the alignments that end at each pair, and in logs the
// scale of each row.
func (p *posterior) forward(m *local, x, z []byte) {
	p.matches, p.logs = slices.Grow(p.matches[:0], len(x)*len(z)), p.logs[:0]
	p.reset(len(z))
	scale := 0
	for _, letter := range x {
		weights, one := m.row(letter), math.Ldexp(1, -scale)
		var diagonal, across, size float64
		for j, other := range z {
			match := weights[other] * (diagonal + one)
			closed := match + m.open*p.down[j]
			p.down[j] = match + m.extend*p.down[j]
			diagonal, p.above[j] = p.above[j], closed+m.open*across
			across = closed + m.extend*across
			p.matches, size = append(p.matches, match), size+match
		}
		p.logs = append(p.logs, float64(scale))
		scale += p.rescale(size)
	}
}
