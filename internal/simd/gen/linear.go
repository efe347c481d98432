package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// unroll is how many vectors the loops of this file take at a time.
const unroll = 4

func axpy() {
	function("axpy", "func(dst []float64, a float64, x []float64)")
	dst, x, a := base("dst"), base("x"), broadcast(double, "a")
	loop("block", byteLength("dst"), unroll*vectorBytes, func(i Register) {
		for u := range unroll {
			v := vector(indexed(dst, i, 1, u*vectorBytes))
			VFMADD231PD(indexed(x, i, 1, u*vectorBytes), a, v)
			VMOVUPS(v, indexed(dst, i, 1, u*vectorBytes))
		}
	})
	finish()
}

func butterfly() {
	function("butterfly", "func(a, b []float64)")
	a, b := base("a"), base("b")
	loop("block", byteLength("a"), unroll*vectorBytes, func(i Register) {
		for u := range unroll {
			first, second := indexed(a, i, 1, u*vectorBytes), indexed(b, i, 1, u*vectorBytes)
			x, z, sum := vector(first), vector(second), YMM()
			VADDPD(z, x, sum)
			VSUBPD(z, x, x)
			VMOVUPS(sum, first)
			VMOVUPS(x, second)
		}
	})
	finish()
}

// products emits the sum of x[i]*z[i], or of (x[i]-z[i])^2.
func products(name string, difference bool) {
	function(name, "func(x, z []float64) float64")
	x, z := base("x"), base("z")
	sums := [unroll]VecVirtual{zero(), zero(), zero(), zero()}
	loop("block", byteLength("x"), unroll*vectorBytes, func(i Register) {
		for u, sum := range sums {
			v, other := vector(indexed(x, i, 1, u*vectorBytes)), indexed(z, i, 1, u*vectorBytes)
			if difference {
				VSUBPD(other, v, v)
				VFMADD231PD(v, v, sum)
			} else {
				VFMADD231PD(other, v, sum)
			}
		}
	})
	for _, sum := range sums[1:] {
		VADDPD(sum, sums[0], sums[0])
	}
	total := XMM()
	VEXTRACTF128(U8(1), sums[0], total)
	VADDPD(sums[0].AsX(), total, total)
	VHADDPD(total, total, total)
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

func mulPanel() {
	const rows, vectors = 4, 3
	function("mulPanel", "func(dst *[4][12]float64, r0, r1, r2, r3, panel []float64)")
	panel := base("panel")
	var (
		from [rows]Register
		sums [rows][vectors]VecVirtual
	)
	for r := range rows {
		from[r] = base("r" + string(rune('0'+r)))
		sums[r] = [...]VecVirtual{zero(), zero(), zero()}
	}
	loop("element", byteLength("r0"), 8, func(i Register) {
		var columns [vectors]VecVirtual
		for v := range columns {
			columns[v] = vector(at(panel, v*vectorBytes))
		}
		for r := range rows {
			x := YMM()
			VBROADCASTSD(indexed(from[r], i, 1, 0), x)
			for v, column := range columns {
				VFMADD231PD(x, column, sums[r][v])
			}
		}
		ADDQ(U8(vectors*vectorBytes), panel)
	})
	dst := pointer("dst")
	for r := range rows {
		for v, sum := range sums[r] {
			VMOVUPS(sum, at(dst, (r*vectors+v)*vectorBytes))
		}
	}
	finish()
}

func rotate() {
	function("rotate", "func(strip [][16]float64, rotations [][2]float64)")
	flushingDenormals(func() {
		const rowBytes = unroll * vectorBytes
		row, rotations, end := base("strip"), base("rotations"), length("rotations")
		SHLQ(U8(4), end)
		var carried [unroll]VecVirtual
		for u := range carried {
			carried[u] = vector(at(row, u*vectorBytes))
		}
		loop("rotation", end, 16, func(i Register) {
			c, s := YMM(), YMM()
			VBROADCASTSD(indexed(rotations, i, 1, 0), c)
			VBROADCASTSD(indexed(rotations, i, 1, 8), s)
			for u, a := range carried {
				b, done := vector(at(row, rowBytes+u*vectorBytes)), YMM()
				VMULPD(s, b, done)
				VFMADD231PD(c, a, done)
				VMOVUPS(done, at(row, u*vectorBytes))
				VMULPD(c, b, b)
				VFNMADD213PD(b, s, a)
			}
			SUBQ(I8(-rowBytes), row)
		})
		for u, a := range carried {
			VMOVUPS(a, at(row, u*vectorBytes))
		}
	})
	finish()
}

// transpose takes four columns at a time, and fetches the rows that a later four will fill.
func transpose() {
	const ahead = 8
	function("transpose", "func(dst, src *float64, stride, rows, columns int)")
	dst, src, stride, end := pointer("dst"), pointer("src"), pointer("stride"), pointer("rows")
	SHLQ(U8(3), stride)
	SHLQ(U8(3), end)
	triple := GP64()
	LEAQ(indexed(stride, stride, 2, 0), triple)
	row := func(first Register, r int) Mem {
		return [...]Mem{at(first, 0), indexed(first, stride, 1, 0), indexed(first, stride, 2, 0), indexed(first, triple, 1, 0)}[r]
	}
	loop("columns", pointer("columns"), 4, func(Register) {
		from, to, later := integer(src), integer(dst), GP64()
		loop("rows", end, vectorBytes, func(Register) {
			LEAQ(indexed(to, stride, ahead, 0), later)
			var v, pairs [4]VecVirtual
			for r := range v {
				PREFETCHT0(row(later, r))
				v[r], pairs[r] = vector(row(from, r)), YMM()
			}
			for r := 0; r < 4; r += 2 {
				VUNPCKLPD(v[r+1], v[r], pairs[r])
				VUNPCKHPD(v[r+1], v[r], pairs[r+1])
			}
			for r := range v {
				VPERM2F128(U8(0x20+0x11*(r/2)), pairs[r%2+2], pairs[r%2], v[r])
				VMOVUPS(v[r], row(to, r))
			}
			LEAQ(indexed(from, stride, 4, 0), from)
			ADDQ(U8(vectorBytes), to)
		})
		LEAQ(indexed(dst, stride, 4, 0), dst)
		ADDQ(U8(vectorBytes), src)
	})
	finish()
}

func countAbove() {
	function("countAbove", "func(counts *[4]int64, x []float64, threshold float64)")
	const lessThan = 1
	x, threshold := base("x"), broadcast(double, "threshold")
	counts := zero()
	loop("block", byteLength("x"), unroll*vectorBytes, func(i Register) {
		for u := range unroll {
			above := YMM()
			VCMPPD(U8(lessThan), indexed(x, i, 1, u*vectorBytes), threshold, above)
			VPSUBQ(above, counts, counts)
		}
	})
	VMOVUPS(counts, at(pointer("counts"), 0))
	finish()
}
