package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func countBits() {
	const planeCount, inRegisters, rowBytes = 12, 4, 2 * vectorBytes
	function("countBits", "func(planes *[12][8]uint64, table [][8]uint64, rows []uint32)")
	planes, table, rows, end := pointer("planes"), base("table"), base("rows"), length("rows")
	SHLQ(U8(2), end)
	var low [2][inRegisters]VecVirtual
	for half := range low {
		low[half] = [...]VecVirtual{zero(), zero(), zero(), zero()}
	}
	rowOffset := func(block Register, r int) Register {
		row := GP64()
		MOVL(indexed(rows, block, 1, 4*r), row.As32())
		SHLQ(U8(6), row)
		return row
	}
	const blockBytes = 4 << inRegisters
	loop("block", end, blockBytes, func(i Register) {
		// The rows lie anywhere in megabytes, so those of a later block are fetched ahead.
		ahead := GP64()
		LEAQ(at(i, 4*blockBytes), ahead)
		CMPQ(ahead, end)
		CMOVQGE(i, ahead)
		for r := range 1 << inRegisters {
			PREFETCHT0(indexed(table, rowOffset(ahead, r), 1, 0))
		}
		for half, counts := range low {
			next := 0
			// carry adds 2^level rows and returns what overflows the planes below level.
			var carry func(level int) VecVirtual
			carry = func(level int) VecVirtual {
				if level == 0 {
					next++
					return vector(indexed(table, rowOffset(i, next-1), 1, half*vectorBytes))
				}
				a, b, plane := carry(level-1), carry(level-1), counts[level-1]
				// A full adder in five operations: the carry is (a^b | a^plane) ^ sum.
				VPXOR(a, b, b)
				VPXOR(plane, a, a)
				VPOR(b, a, a)
				VPXOR(b, plane, plane)
				VPXOR(plane, a, a)
				return a
			}
			overflow := carry(inRegisters)
			for p := inRegisters; p < planeCount; p++ {
				cell, sum := at(planes, p*rowBytes+half*vectorBytes), YMM()
				VPXOR(cell, overflow, sum)
				VPAND(cell, overflow, overflow)
				VMOVDQU(sum, cell)
			}
		}
	})
	for half, counts := range low {
		for p, plane := range counts {
			VMOVDQU(plane, at(planes, p*rowBytes+half*vectorBytes))
		}
	}
	finish()
}

// addPlanes turns the planes into a byte for each of 32 columns at a time, highest
// plane first, and widens those to add them.
func addPlanes() {
	const rowBytes = 2 * vectorBytes
	bit, spread := constant("bitOfByte", 0x8040_2010_0804_0201), GLOBL("spreadBytes", RODATA|NOPTR)
	for b := range 4 {
		DATA(8*b, U64(0x0101_0101_0101_0101*b))
	}
	function("addPlanes", "func(sums []uint64, planes *[8]uint64, count int, weight uint64)")
	sums, planes, top := base("sums"), pointer("planes"), pointer("count")
	SHLQ(U8(6), top)
	weight, bits, spreading, counts := broadcast(double, "weight"), vector(bit), vector(spread), AllocLocal(vectorBytes)
	loop("columns", U8(rowBytes), 4, func(Register) {
		total, plane := zero(), integer(top)
		Label("plane")
		v := YMM()
		VPBROADCASTD(indexed(planes, plane, 1, -rowBytes), v)
		VPSHUFB(spreading, v, v)
		VPAND(bits, v, v)
		VPCMPEQB(bits, v, v)
		VPADDB(total, total, total)
		VPSUBB(v, total, total)
		SUBQ(U8(rowBytes), plane)
		JNZ(LabelRef("plane"))
		VMOVDQU(total, counts)
		for q := range 8 {
			VPMOVZXBQ(counts.Offset(4*q), v)
			VPMULUDQ(weight, v, v)
			VPADDQ(at(sums, q*vectorBytes), v, v)
			VMOVDQU(v, at(sums, q*vectorBytes))
		}
		ADDQ(U8(4), planes)
		ADDQ(U32(8*vectorBytes), sums)
	})
	finish()
}
