package seqkernel

import (
	"context"
	"math"
)

// plain is the portable twin of the vector tiers, in float64. It advances two
// rows at once to overlap their chains of dependent operations. It returns NaN
// on overflow.
func (m *local) plain(ctx context.Context, x, z []byte) float64 {
	type column struct{ above, down float64 }
	var (
		state        = make([]column, len(z))
		open, extend = m.open, m.extend
		one          = math.Ldexp(1, -doubleTier.scale)
		sum          float64
		weights      [256][2]float64
	)
	for i := 0; i < len(x); i += 2 {
		for letter, w := range m.row(x[i]) {
			weights[letter] = [2]float64{w, 0}
			if i+1 < len(x) {
				weights[letter][1] = m.row(x[i+1])[letter]
			}
		}
		diagonal0, diagonal1, across0, across1 := one, one, 0.0, 0.0
		for j, letter := range z {
			c := &state[j]
			match0, match1 := weights[letter][0]*diagonal0, weights[letter][1]*diagonal1
			sum += match0 + match1
			diagonal0 = c.above + one

			closed := match0 + open*c.down
			down := match0 + extend*c.down
			diagonal1 = closed + open*across0 + one
			across0 = closed + extend*across0

			closed = match1 + open*down
			c.down = match1 + extend*down
			c.above = closed + open*across1
			across1 = closed + extend*across1
		}
		if !(sum < doubleTier.ceiling) || ctx.Err() != nil {
			return math.NaN()
		}
	}
	return m.value(sum, doubleTier.scale)
}

// A level is the exponent of a cell in units of levelBits. Levels change so
// seldom that nearly every cell shares one with its neighbours.
const (
	levelBits    = 400
	levelCeiling = 0x1p400
	levelFloor   = 0x1p-50
)

// toLevel is the factor that restates a value of level from at level to >= from.
func toLevel(from, to int) float64 {
	return [...]float64{1, 0x1p-400, 0x1p-800, 0}[min(to-from, 3)]
}

// leveled is a cell whose values are all multiplied by 2^(levelBits x level).
type leveled struct {
	above, down float64
	level       int
}

// unbounded aligns with an exponent for every cell, and so never overflows. One
// exponent for a whole row would not do: a strong alignment would flush to zero
// the start of a stronger one elsewhere in the row.
func (m *local) unbounded(ctx context.Context, x, z []byte) float64 {
	state := make([]leveled, len(z))
	var total leveled
	for _, letter := range x {
		if ctx.Err() != nil {
			return math.NaN()
		}
		m.advance(state, m.row(letter), z, &total)
	}
	return m.value(total.above, levelBits*total.level)
}

// add adds a value of any level to c.above.
func (c *leveled) add(value float64, level int) {
	top := max(c.level, level)
	c.above = c.above*toLevel(c.level, top) + value*toLevel(level, top)
	c.level = top
}

// advance moves state down one row and adds the alignments that end there to total.
func (m *local) advance(state []leveled, weights []float64, z []byte, total *leveled) {
	var (
		open, extend          = m.open, m.extend
		diagonal, across, sum float64
		diagonalLevel, level  int // level is that of across, sum and one
		one                   = 1.0
	)
	shift := func(to int, factor float64) {
		total.add(sum, level)
		across, sum, level, one = across*factor, 0, to, toLevel(0, to)
	}
	for j := range state {
		c := state[j]
		down := c.down
		if c.level != level || diagonalLevel != level {
			top := max(level, c.level, diagonalLevel)
			diagonal *= toLevel(diagonalLevel, top)
			down *= toLevel(c.level, top)
			shift(top, toLevel(level, top))
		}
		match := weights[z[j]] * (diagonal + one)
		diagonal, diagonalLevel = c.above, c.level
		sum += match
		closed := match + open*down
		down = match + extend*down
		above := closed + open*across
		across = closed + extend*across

		if size := above + down + across; size > levelCeiling {
			above, down = above/levelCeiling, down/levelCeiling
			shift(level+1, 1/levelCeiling)
		} else if size < levelFloor && level > 0 {
			above, down = above*levelCeiling, down*levelCeiling
			shift(level-1, levelCeiling)
		}
		state[j] = leveled{above, down, level}
	}
	total.add(sum, level)
}
