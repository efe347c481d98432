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

func addSquares() {
	function("addSquares", "func(dst, z [][8]float64, x float64)")
	dst := base("dst")
	cost := costs(dst)
	loop("column", columnsLength("dst"), columnBytes, func(j Register) {
		for h := range halves {
			VMOVUPS(cost(j, h), indexed(dst, j, 1, h*vectorBytes))
		}
	})
	finish()
}

// costs returns the emitter of partial + (x - z)^2 for vector v from column j.
func costs(partial Register) func(j Register, v int) VecVirtual {
	z, x := base("z"), broadcast(double, "x")
	return func(j Register, v int) VecVirtual {
		d := YMM()
		VSUBPD(indexed(z, j, 1, v*vectorBytes), x, d)
		if partial == nil {
			VMULPD(d, d, d)
		} else {
			VFMADD213PD(indexed(partial, j, 1, v*vectorBytes), d, d)
		}
		return d
	}
}

// warpRow emits a form without partial costs too, whose rows stay in the first cache.
func warpRow(name string, withPartial bool) {
	function(name, "func(state, partial, z [][8]float64, corner *[8]float64, x, infinity float64)")
	var partial Register
	if withPartial {
		partial = base("partial")
	}
	state, cost, corner := base("state"), costs(partial), pointer("corner")
	var diagonal, left [halves]VecVirtual
	for h := range halves {
		diagonal[h], left[h] = vector(at(corner, h*vectorBytes)), broadcast(double, "infinity")
	}
	loop("column", columnsLength("z"), columnBytes, func(j Register) {
		for h := range halves {
			cell, best := indexed(state, j, 1, h*vectorBytes), YMM()
			above := vector(cell)
			VMINPD(above, diagonal[h], best)
			VMOVUPS(above, diagonal[h])
			VMINPD(best, left[h], best)
			VADDPD(cost(j, h), best, left[h])
			VMOVUPS(left[h], cell)
		}
	})
	finish()
}

// twoWarpRows halves the traffic of simpleWarpRow, and has twice its chains.
func twoWarpRows() {
	function("twoWarpRows", "func(state, z [][8]float64, corner *[8]float64, x, next, infinity float64)")
	state, z, corner := base("state"), base("z"), pointer("corner")
	x, next := broadcast(double, "x"), broadcast(double, "next")
	var diagonal, upper, lower [halves]VecVirtual
	for h := range halves {
		diagonal[h], upper[h], lower[h] = vector(at(corner, h*vectorBytes)), broadcast(double, "infinity"), broadcast(double, "infinity")
	}
	loop("column", columnsLength("z"), columnBytes, func(j Register) {
		for h := range halves {
			cell, point, best := indexed(state, j, 1, h*vectorBytes), vector(indexed(z, j, 1, h*vectorBytes)), YMM()
			add := func(x, least, sum VecVirtual) {
				d := YMM()
				VSUBPD(point, x, d)
				VMULPD(d, d, d)
				VADDPD(d, least, sum)
			}
			VMINPD(upper[h], diagonal[h], best)
			VMINPD(upper[h], lower[h], lower[h])
			VMOVUPS(cell, diagonal[h])
			VMINPD(diagonal[h], best, best)
			add(x, best, upper[h])
			VMINPD(upper[h], lower[h], lower[h])
			add(next, lower[h], lower[h])
			VMOVUPS(lower[h], cell)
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

// localKernels emits e/(2-e) for e = 2^-(scale x cost), which is 2^-n / (2 x 2^r - 2^-n)
// for a whole n and a small r. With split, the factor 2^-n is left out and n is stored.
func localKernels(name string, split bool) {
	const degree = 7
	// Adding this rounds a small number to an integer, in the low bits.
	rounder := constant(name+"Rounder", math.Float64bits(0x1.8p52))
	limit := constant(name+"Limit", math.Float64bits(map[bool]float64{true: 16384, false: exponentBias}[split]))
	one, two := constant(name+"One", math.Float64bits(1)), constant(name+"Two", math.Float64bits(2))
	bias := constant(name+"Bias", exponentBias)

	function(name, "func(factors, halvings, partial, z [][8]float64, terms *[7]float64, x, scale float64)")
	factors, halvings, terms := base("factors"), base("halvings"), pointer("terms")
	cost, scale := costs(base("partial")), broadcast(double, "scale")
	zeros := zero()
	flushingDenormals(func() {
		loop("column", columnsLength("z"), 2*columnBytes, func(j Register) {
			var r, tail [2 * halves]VecVirtual
			for v := range r {
				whole := YMM()
				r[v], tail[v] = cost(j, v), vector(bias)
				VMULPD(scale, r[v], r[v])
				VMINPD(limit, r[v], r[v])
				VADDPD(rounder, r[v], whole)
				VPSUBD(whole, tail[v], tail[v])
				power(tail[v], zeros)
				if split {
					VMOVUPS(whole, indexed(halvings, j, 1, v*vectorBytes))
				}
				VSUBPD(rounder, whole, whole)
				VSUBPD(whole, r[v], r[v])
			}
			for v, p := range polynomial(r[:], terms, degree, one) {
				VFMSUB132PD(two, tail[v], p)
				if split {
					VMOVUPS(one, tail[v])
				}
				VDIVPD(p, tail[v], p)
				VMOVUPS(p, indexed(factors, j, 1, v*vectorBytes))
			}
		})
	})
	finish()
}

// polynomial emits 1 + terms[0] x + terms[1] x^2 ... for several x side by side.
func polynomial(x []VecVirtual, terms Register, degree int, one Mem) []VecVirtual {
	p := make([]VecVirtual, len(x))
	for v := range p {
		p[v] = YMM()
		VBROADCASTSD(at(terms, 8*(degree-1)), p[v])
	}
	for i := degree - 2; i >= -1; i-- {
		t := YMM()
		if i >= 0 {
			VBROADCASTSD(at(terms, 8*i), t)
		} else {
			VMOVUPS(one, t)
		}
		for v := range p {
			VFMADD213PD(t, x[v], p[v])
		}
	}
	return p
}

// nearSumRow is for small costs, where one polynomial gives the local kernel. Like warpRow,
// it emits a form without partial costs too.
func nearSumRow(name string, withPartial bool, w width) {
	parts := columnBytes / w.bytes
	function(name, "func(state, partial, z [][8]float64, corner *[8]float64, terms *[11]float64, x float64)")
	state, partial, z, terms, x := base("state"), base("partial"), base("z"), pointer("terms"), w.broadcast(double, "x")
	term := func(i int) VecVirtual {
		t := w.register()
		VBROADCASTSD(at(terms, 8*i), t)
		return t
	}
	flushingDenormals(func() {
		diagonal, left := make([]VecVirtual, parts), make([]VecVirtual, parts)
		for h := range parts {
			diagonal[h], left[h] = w.vector(at(pointer("corner"), h*w.bytes)), w.zero()
		}
		loop("column", columnsLength("z"), 2*columnBytes, func(j Register) {
			p, square := make([]VecVirtual, 2*parts), make([]VecVirtual, 2*parts)
			shift := term(0)
			for v := range p {
				p[v] = w.register()
				VSUBPD(indexed(z, j, 1, v*w.bytes), x, p[v])
				VFMADD213PD(shift, p[v], p[v])
				if withPartial {
					VADDPD(indexed(partial, j, 1, v*w.bytes), p[v], p[v])
				}
			}
			slope, offset := term(1), term(2)
			for v := range p {
				square[v] = w.register()
				VMULPD(p[v], p[v], square[v])
				VFMADD213PD(offset, slope, p[v])
			}
			for step := range 4 {
				root, rest := term(3+2*step), term(4+2*step)
				for v := range p {
					d := w.register()
					VSUBPD(root, square[v], d)
					VFMADD213PD(rest, d, p[v])
				}
			}
			for v := range p {
				h, cell, sum := v%parts, indexed(state, j, 1, v*w.bytes), w.register()
				VADDPD(cell, diagonal[h], sum)
				VMOVUPS(cell, diagonal[h])
				VADDPD(left[h], sum, sum)
				VMULPD(p[v], sum, left[h])
				VMOVUPS(left[h], cell)
			}
		})
	})
	finish()
}

func plainSumRow() {
	function("plainSumRow", "func(state, factors [][8]float64, corner *[8]float64)")
	flushingDenormals(func() {
		state, factors := base("state"), base("factors")
		var diagonal, left [halves]VecVirtual
		for h := range halves {
			diagonal[h], left[h] = vector(at(pointer("corner"), h*vectorBytes)), zero()
		}
		loop("column", columnsLength("factors"), columnBytes, func(j Register) {
			for h := range halves {
				cell, sum := indexed(state, j, 1, h*vectorBytes), YMM()
				above, factor := vector(cell), vector(indexed(factors, j, 1, h*vectorBytes))
				VADDPD(above, diagonal[h], sum)
				VMOVUPS(above, diagonal[h])
				VMULPD(factor, sum, sum)
				VFMADD213PD(sum, factor, left[h])
				VMOVUPS(left[h], cell)
			}
		})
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
