package simd

import "math"

// MaxNearCost is the largest product of scale and cost that NearSumRow takes.
const MaxNearCost = 0.375

// NearTerms give the local kernel 1/(2 x 2^(scale x cost) - 1) to 3.4e-11. They are a
// polynomial of degree 9, interpolated at Chebyshev points up to MaxNearCost, and
// rearranged to trade multiplications for additions:
//
//	y := cost + t[0]
//	p := t[1]*y + t[2]
//	for i := 3; i < len(t); i += 2 {
//		p = p*(y*y-t[i]) + t[i+1]
//	}
type NearTerms = [11]float64

// NewNearTerms returns nil if the scale's ninth power is out of a float's range.
func NewNearTerms(scale float64) *NearTerms {
	if math.Abs(math.Log10(scale)) > 30 {
		return nil
	}
	t := &NearTerms{
		-1.125, -0.27552633025048806, -1.997565816609809,
		-21.306190456637324, 35.0781432728394, -2.1415395985764185, 9.275870165997059,
		-0.447681487263956, 2.137637640925927, -0.16122736275255545, 0.378413427920965,
	}
	for i, power := range [...]float64{-1, 9, 8, -2, 6, -2, 4, -2, 2, -2, 0} {
		t[i] *= math.Pow(scale, power)
	}
	return t
}

// NearSumRow is SumRow without an exponential or a division. It may change the state's
// next column too.
func NearSumRow(state []Column, c *Costs, corner *Column, terms *NearTerms) {
	z := c.padded()
	switch state = state[:len(z)]; {
	case c.Simple && AVX512:
		simpleNearSumRow512(state, nil, z, corner, terms, c.X)
	case c.Simple && AVX2:
		simpleNearSumRow(state, nil, z, corner, terms, c.X)
	case AVX512:
		nearSumRow512(state, c.Partial[:len(z)], z, corner, terms, c.X)
	default:
		nearSumRow(state, c.Partial[:len(z)], z, corner, terms, c.X)
	}
}
