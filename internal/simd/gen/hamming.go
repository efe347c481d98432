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

// weighWords counts differing letters in four packed words at a time, then looks
// up each weight with a scalar load.
func weighWords() {
	nibble := constant("nibble", 0x0F0F_0F0F_0F0F_0F0F)
	counts := GLOBL("nibbleCounts", RODATA|NOPTR)
	DATA(0, U64(0x0302_0201_0201_0100))
	DATA(8, U64(0x0403_0302_0302_0201))

	function("weighWords", "func(others []uint64, weights *[65]uint64, word, high, low, far uint64) uint64")
	others, weights, sum := base("others"), pointer("weights"), GP64()
	word, high, low, far := broadcast(double, "word"), broadcast(double, "high"), broadcast(double, "low"), broadcast(double, "far")
	table, nibbles, zeros, distances := YMM(), vector(nibble), zero(), AllocLocal(vectorBytes)
	VBROADCASTI128(counts, table)
	XORQ(sum, sum)
	loop("block", byteLength("others"), vectorBytes, func(i Register) {
		xor, d, upper := YMM(), YMM(), YMM()
		VPXOR(indexed(others, i, 1, 0), word, xor)
		VPAND(low, xor, d)
		VPADDQ(low, d, d)
		VPOR(xor, d, d)
		VPAND(high, d, d)
		VPSRLQ(U8(4), d, upper)
		for _, v := range []VecVirtual{d, upper} {
			VPAND(nibbles, v, v)
			VPSHUFB(v, table, v)
		}
		VPADDB(upper, d, d)
		VPSADBW(zeros, d, d)
		VPCMPGTD(d, far, upper)
		near := GP32()
		VPMOVMSKB(upper, near)
		TESTL(near, near)
		JZ(LabelRef("next"))
		VMOVDQU(d, distances)
		for lane := range 4 {
			ADDQ(indexed(weights, integer(distances.Offset(8*lane)), 8, 0), sum)
		}
		Label("next")
	})
	VZEROUPPER()
	Store(sum, ReturnIndex(0))
	RET()
}
