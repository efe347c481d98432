package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func number() {
	const fieldBytes = 24
	function("number", "func(dst []uint32, words []uint64, fields [][3]uint64, base uint64)")
	dst, words, fields, end, start := base("dst"), base("words"), base("fields"), length("fields"), broadcast(double, "base")
	IMUL3Q(U8(fieldBytes), end, end)
	loop("block", length("words"), 4*unroll, func(w Register) {
		var packed, sums [unroll]VecVirtual
		for u := range unroll {
			packed[u], sums[u] = vector(indexed(words, w, 8, u*vectorBytes)), vector(start)
		}
		loop("field", end, fieldBytes, func(f Register) {
			shift, mask, factor := YMM(), YMM(), YMM()
			for i, v := range []VecVirtual{shift, mask, factor} {
				VPBROADCASTQ(indexed(fields, f, 1, 8*i), v)
			}
			for u, sum := range sums {
				v := YMM()
				VPSRLVQ(shift, packed[u], v)
				VPAND(mask, v, v)
				VPMULUDQ(factor, v, v)
				VPADDQ(v, sum, sum)
			}
		})
		for u := 0; u < unroll; u += 2 {
			const lowHalves, inOrder = 0x88, 0xD8
			VSHUFPS(U8(lowHalves), sums[u+1], sums[u], sums[u])
			VPERMQ(U8(inOrder), sums[u], sums[u])
			VMOVUPS(sums[u], indexed(dst, w, 4, u*vectorBytes/2))
		}
	})
	finish()
}
