package seqkernel

// The last vector tier divides a lane by a power of two whenever its sum grows
// large. The empty alignment then weighs too much in that lane, and small cells
// are flushed, so the result stands only if all that those could have grown to is
// negligible. That holds for near copies, which gain almost as much in every row
// as any alignment could.

import (
	"math"
	"slices"
)

// rescaledBits is the exponent that a sum is brought down to.
const rescaledBits = 380

// growth bounds, in bits, the factor by which a row of each letter can raise the
// sum of a row's cells, those in an open gap weighted by spread x open.
func (m *local) growth() []float64 {
	spread, bits := 1+m.open/(1-m.extend), make([]float64, m.size)
	for letter := range bits {
		bits[letter] = math.Log2(max(slices.Max(m.row(byte(letter)))*spread*(1+m.open), 1+m.extend))
	}
	return bits
}

// laneScale is the exponent of a lane, and that of the most that one stray empty
// alignment in it can have grown to.
type laneScale struct {
	exponent int
	stray    float64
}

// rescale follows the rows of part.
func (b *batch[F]) rescale(part []byte) {
	var grown float64
	for _, letter := range part {
		grown += b.growth[letter]
	}
	for lane := range b.scales {
		s := &b.scales[lane]
		s.stray += grown
		_, exponent := math.Frexp(float64(b.sums[lane]))
		if held := b.sums[lane] < b.ceiling; exponent <= rescaledBits || !held {
			continue
		}
		factor := F(math.Ldexp(1, rescaledBits-exponent))
		for cell := lane; cell < len(b.state); cell += b.lanes {
			b.state[cell] *= factor
		}
		b.sums[lane] *= factor
		s.exponent += exponent - rescaledBits
		s.stray = max(s.stray, float64(s.exponent-b.scale))
	}
}

// trusted reports whether the strays of all cells, summed over all rows, are negligible.
func (s laneScale) trusted(sum float64, rows, columns int) bool {
	const margin = 32
	return s.exponent == 0 || s.stray+math.Log2(float64(rows)*float64(rows)*float64(columns))+margin < math.Log2(sum)+float64(s.exponent)
}
