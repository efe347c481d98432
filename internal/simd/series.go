package simd

import "math"

// SeriesLanes is the number of series that the routines of this file take.
const SeriesLanes = 8

// Column holds one value of each lane.
type Column = [SeriesLanes]float64

// Squares sets dst to (x - z)^2, or with add, adds that to it. dst is not empty.
func Squares(dst, z []Column, x float64, add bool) {
	if add {
		addSquares(dst, z[:len(dst)], x)
	} else {
		setSquares(dst, z[:len(dst)], x)
	}
}

// WarpRow advances dynamic time warping by one row. In each lane it equals
//
//	diagonal, left := corner, +Inf
//	for j, cost := range costs {
//		left, diagonal = cost+min(diagonal, state[j], left), state[j]
//		state[j] = left
//	}
func WarpRow(state, costs []Column, corner *Column) {
	warpRow(state[:len(costs)], costs, corner, math.Inf(1))
}

// Exp2Terms are those of (2^r - 1) / r, interpolated at Chebyshev points of
// [-1/2, 1/2]. They give 2^r to 1.1e-10, and exactly 1 at 0.
var Exp2Terms = [...]float64{
	0.6931471805599453, 0.24022650922288763, 0.05550410883910522, 0.009618056678521874,
	0.0013333502384966778, 0.00015461444699635, 1.5297324125640444e-05,
}

// LowestExponent is the exponent that goes with a mantissa of zero.
const LowestExponent = -1_900_000_000

// PackExponent returns the form in which SumRow keeps a binary exponent.
func PackExponent(e int32) float64 { return math.Float64frombits(uint64(uint32(e))) }

// UnpackExponent undoes PackExponent.
func UnpackExponent(packed float64) int32 { return int32(math.Float64bits(packed)) }

// SumRow advances the global alignment kernel by one row, in numbers that have a
// mantissa in [1, 2) and a packed exponent. costs and scratch are overwritten,
// and must have capacity for one more column. In each lane it equals
//
//	diagonal, left := corner, 0
//	for j, cost := range costs {
//		e := exp2(-min(scale*cost, 16384))
//		left, diagonal = e/(2-e)*(diagonal+state[j]+left), state[j]
//		state[j] = left
//	}
func SumRow(mantissas, exponents, costs, scratch []Column, cornerMantissa, cornerExponent *Column, scale float64) {
	n := len(costs)
	localKernels(costs[:n+n%2], scratch[:n+n%2], &Exp2Terms, scale)
	sumRow(mantissas[:n], exponents[:n], costs, scratch, cornerMantissa, cornerExponent, PackExponent(LowestExponent))
}
