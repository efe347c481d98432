package simd

import "math"

// SeriesLanes is the number of series that the routines of this file take.
const SeriesLanes = 8

// Column holds one value of each lane.
type Column = [SeriesLanes]float64

// AddSquares adds (x - z)^2 to dst, which is not empty.
func AddSquares(dst, z []Column, x float64) { addSquares(dst, z[:len(dst)], x) }

// Costs are those of one row: cost j is Partial[j] + (X - Z[j])^2. Z is not
// empty, and both slices have capacity for SpareColumns more.
type Costs struct {
	Partial, Z []Column
	X          float64
	// Simple says that Partial is all zeros.
	Simple bool
}

// SpareColumns is how far past its end a row may be read or written.
const SpareColumns = 2

// padded returns Z with an even number of columns.
func (c *Costs) padded() []Column { return c.Z[:len(c.Z)+len(c.Z)%2] }

// WarpRow advances dynamic time warping by one row. In each lane it equals
//
//	diagonal, left := corner, +Inf
//	for j, cost := range costs {
//		left, diagonal = cost+min(diagonal, state[j], left), state[j]
//		state[j] = left
//	}
func WarpRow(state []Column, c *Costs, corner *Column) {
	if c.Simple {
		simpleWarpRow(state[:len(c.Z)], nil, c.Z, corner, c.X, math.Inf(1))
		return
	}
	warpRow(state[:len(c.Z)], c.Partial[:len(c.Z)], c.Z, corner, c.X, math.Inf(1))
}

// TwoWarpRows is WarpRow on two whole rows of simple costs, those of x and then of next.
// It needs [AVX2].
func TwoWarpRows(state, z []Column, corner *Column, x, next float64) {
	twoWarpRows(state[:len(z)], z, corner, x, next, math.Inf(1))
}

// Exp2Terms are those of (2^r - 1) / r, interpolated at Chebyshev points of
// [-1/2, 1/2]. They give 2^r to 1.1e-10, and exactly 1 at 0.
var Exp2Terms = [...]float64{
	0.6931471805599453, 0.24022650922288763, 0.05550410883910522, 0.009618056678521874,
	0.0013333502384966778, 0.00015461444699635, 1.5297324125640444e-05,
}

// LowestExponent is the exponent that goes with a mantissa of zero.
const LowestExponent = -1_900_000_000

// PackExponent returns the form in which WideSumRow keeps a binary exponent.
func PackExponent(e int32) float64 { return math.Float64frombits(uint64(uint32(e))) }

// UnpackExponent undoes PackExponent.
func UnpackExponent(packed float64) int32 { return int32(math.Float64bits(packed)) }

// SumRow advances the global alignment kernel by one row. factors is scratch
// space, SpareColumns longer than the row. In each lane it equals
//
//	diagonal, left := corner, 0
//	for j, cost := range costs {
//		e := exp2(-scale * cost)
//		left, diagonal = e/(2-e)*(diagonal+state[j]+left), state[j]
//		state[j] = left
//	}
func SumRow(state, factors []Column, c *Costs, corner *Column, scale float64) {
	z := c.padded()
	plainKernels(factors[:len(z)], nil, c.Partial[:len(z)], z, &Exp2Terms, c.X, scale)
	plainSumRow(state[:len(c.Z)], factors[:len(c.Z)], corner)
}

// WideSumRow is SumRow in numbers that have a mantissa in [1, 2) and a packed
// exponent, with e at least 2^-16384. halvings is scratch space like factors.
func WideSumRow(mantissas, exponents, factors, halvings []Column, c *Costs, cornerMantissa, cornerExponent *Column, scale float64) {
	z, n := c.padded(), len(c.Z)
	splitKernels(factors[:len(z)], halvings[:len(z)], c.Partial[:len(z)], z, &Exp2Terms, c.X, scale)
	sumRow(mantissas[:n], exponents[:n], factors[:n], halvings, cornerMantissa, cornerExponent, PackExponent(LowestExponent))
}
