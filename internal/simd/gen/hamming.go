package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func hamming() {
	function("hammingTile", "func(sums *[32]uint32, distances *byte, rows [][4]byte, entering, leaving, skip []byte, weights *[16]byte)")
	sums, distances := pointer("sums"), pointer("distances")
	rows, rowBytes := base("rows"), length("rows")
	SHLQ(U8(2), rowBytes)
	entering, leaving, skip, end := base("entering"), base("leaving"), base("skip"), length("skip")
	weights := YMM()
	VBROADCASTI128(at(pointer("weights"), 0), weights)
	// totals[b] holds, in each double word, the sum for its byte b.
	totals := [4]VecVirtual{zero(), zero(), zero(), zero()}

	loop("row", rowBytes, 4, func(row Register) {
		enters, leaves, table := YMM(), YMM(), YMM()
		VPBROADCASTB(indexed(rows, row, 1, 0), enters)
		VPBROADCASTB(indexed(rows, row, 1, 1), leaves)
		VPBROADCASTB(indexed(rows, row, 1, 2), table)
		VPAND(weights, table, table)
		words, odd := zero(), zero()
		loop("column", end, vectorBytes, func(j Register) {
			d, left := YMM(), YMM()
			VPCMPEQB(indexed(entering, j, 1, 0), enters, d)
			VPCMPEQB(indexed(leaving, j, 1, 0), leaves, left)
			VPSUBB(left, d, d)
			VPADDB(indexed(distances, j, 1, 0), d, d)
			VMOVDQU(d, indexed(distances, j, 1, 0))
			VPOR(indexed(skip, j, 1, 0), d, d)
			VPSHUFB(d, table, d)
			VPADDW(d, words, words)
			VPSRLW(U8(8), d, d)
			VPADDW(d, odd, odd)
		})
		even := YMM()
		VPSLLW(U8(8), odd, even)
		VPSUBW(even, words, even)
		for b, v := range []VecVirtual{even, odd} {
			half := YMM()
			VPSRLD(U8(16), v, half)
			VPADDD(half, totals[b+2], totals[b+2])
			VPSLLD(U8(16), v, half)
			VPSRLD(U8(16), half, half)
			VPADDD(half, totals[b], totals[b])
		}
		SUBQ(U8(vectorBytes), distances)
	})
	for b, total := range totals {
		VMOVDQU(total, at(sums, b*vectorBytes))
	}
	finish()
}
