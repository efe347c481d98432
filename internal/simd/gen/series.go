package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A column of the series routines is two vectors, so that two chains of
// dependent operations overlap.
const (
	halves      = 2
	columnBytes = halves * vectorBytes
)

func columnsLength(name string) Register {
	n := length(name)
	SHLQ(U8(6), n)
	return n
}

// squares emits dst = (x - z)^2, or dst += (x - z)^2.
func squares(name string, add bool) {
	function(name, "func(dst, z [][8]float64, x float64)")
	dst, z, x := base("dst"), base("z"), broadcast(double, "x")
	loop("column", columnsLength("dst"), columnBytes, func(j Register) {
		for h := range halves {
			d, cell := YMM(), indexed(dst, j, 1, h*vectorBytes)
			VSUBPD(indexed(z, j, 1, h*vectorBytes), x, d)
			if add {
				VFMADD213PD(cell, d, d)
			} else {
				VMULPD(d, d, d)
			}
			VMOVUPS(d, cell)
		}
	})
	finish()
}

func warpRow() {
	function("warpRow", "func(state, costs [][8]float64, corner *[8]float64, infinity float64)")
	state, costs, corner := base("state"), base("costs"), pointer("corner")
	var diagonal, left [halves]VecVirtual
	for h := range halves {
		diagonal[h], left[h] = vector(at(corner, h*vectorBytes)), broadcast(double, "infinity")
	}
	loop("column", columnsLength("costs"), columnBytes, func(j Register) {
		for h := range halves {
			cell, best := indexed(state, j, 1, h*vectorBytes), YMM()
			above := vector(cell)
			VMINPD(above, diagonal[h], best)
			VMOVUPS(above, diagonal[h])
			VMINPD(best, left[h], best)
			VADDPD(indexed(costs, j, 1, h*vectorBytes), best, left[h])
			VMOVUPS(left[h], cell)
		}
	})
	finish()
}

// constant declares a vector with the same bits in every lane.
func constant(name string, bits uint64) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for lane := range 4 {
		DATA(8*lane, U64(bits))
	}
	return m
}

const (
	mantissaBits = 52
	exponentBias = 1023
)

// power replaces each lane's low double word e by the float 2^(e - bias), or
// by 0 if e is not positive.
func power(e VecVirtual, zeros Op) {
	VPMAXSD(zeros, e, e)
	VPSLLQ(U8(mantissaBits), e, e)
}

func localKernels() {
	// Adding this rounds a small number to an integer, in the low bits.
	rounder := constant("rounder", math.Float64bits(0x1.8p52))
	limit, two := constant("costLimit", math.Float64bits(16384)), constant("two", math.Float64bits(2))
	one, bias := constant("one", math.Float64bits(1)), constant("bias", exponentBias)

	function("localKernels", "func(costs, halvings [][8]float64, terms *[7]float64, scale float64)")
	const degree = 7
	terms := pointer("terms")
	costs, halvings, scale, zeros := base("costs"), base("halvings"), broadcast(double, "scale"), zero()
	loop("column", columnsLength("costs"), 2*columnBytes, func(j Register) {
		var r, p, tail [2 * halves]VecVirtual
		for v := range r {
			r[v], p[v], tail[v] = YMM(), YMM(), YMM()
			VMULPD(indexed(costs, j, 1, v*vectorBytes), scale, r[v])
			VMINPD(limit, r[v], r[v])
			VADDPD(rounder, r[v], p[v])
			VMOVUPS(p[v], indexed(halvings, j, 1, v*vectorBytes))
			VMOVUPS(bias, tail[v])
			VPSUBD(p[v], tail[v], tail[v])
			power(tail[v], zeros)
			VSUBPD(rounder, p[v], p[v])
			VSUBPD(p[v], r[v], r[v])
			VBROADCASTSD(at(terms, 8*(degree-1)), p[v])
		}
		for i := degree - 2; i >= -1; i-- {
			t := YMM()
			if i >= 0 {
				VBROADCASTSD(at(terms, 8*i), t)
			} else {
				VMOVUPS(one, t)
			}
			for v := range r {
				VFMADD213PD(t, r[v], p[v])
			}
		}
		// e/(2-e) = 2^-n / (2 x 2^r - 2^-n) for e = 2^-(n+r).
		for v := range r {
			VFMSUB132PD(two, tail[v], p[v])
			VMOVUPS(one, r[v])
			VDIVPD(p[v], r[v], r[v])
			VMOVUPS(r[v], indexed(costs, j, 1, v*vectorBytes))
		}
	})
	finish()
}

func sumRow() {
	fraction := constant("fraction", 1<<mantissaBits-1)
	one, bias := constant("unit", math.Float64bits(1)), constant("sumBias", exponentBias)
	function("sumRow", "func(mantissas, exponents, factors, halvings [][8]float64, cornerMantissa, cornerExponent *[8]float64, lowest float64)")
	mantissas, exponents, factors, halvings := base("mantissas"), base("exponents"), base("factors"), base("halvings")
	type number struct{ mantissa, exponent VecVirtual }
	var diagonal, left [halves]number
	for h := range halves {
		diagonal[h] = number{vector(at(pointer("cornerMantissa"), h*vectorBytes)), vector(at(pointer("cornerExponent"), h*vectorBytes))}
		left[h] = number{zero(), broadcast(double, "lowest")}
	}
	zeros := zero()
	loop("column", columnsLength("factors"), columnBytes, func(j Register) {
		for h := range halves {
			cell := func(r Register) Mem { return indexed(r, j, 1, h*vectorBytes) }
			d, l := diagonal[h], left[h]
			above := vector(cell(exponents))
			top, sum := YMM(), YMM()
			VPMAXSD(above, d.exponent, top)
			VPMAXSD(l.exponent, top, top)
			VPSUBD(bias, top, top)
			align := func(exponent VecVirtual) VecVirtual {
				factor := YMM()
				VPSUBD(top, exponent, factor)
				power(factor, zeros)
				return factor
			}
			VMULPD(align(d.exponent), d.mantissa, sum)
			VMOVUPS(above, d.exponent)
			VMOVUPS(cell(mantissas), d.mantissa)
			VFMADD231PD(align(above), d.mantissa, sum)
			VFMADD231PD(align(l.exponent), l.mantissa, sum)
			VMULPD(cell(factors), sum, sum)
			VPSUBD(cell(halvings), top, top)
			VPSRLQ(U8(mantissaBits), sum, l.exponent)
			VPADDD(top, l.exponent, l.exponent)
			VPAND(fraction, sum, sum)
			VPOR(one, sum, l.mantissa)
			VMOVUPS(l.mantissa, cell(mantissas))
			VMOVUPS(l.exponent, cell(exponents))
		}
	})
	finish()
}
