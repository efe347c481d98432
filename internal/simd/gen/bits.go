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
	loop("block", end, 4<<inRegisters, func(i Register) {
		for half, counts := range low {
			next := 0
			// carry adds 2^level rows and returns what overflows the planes below level.
			var carry func(level int) VecVirtual
			carry = func(level int) VecVirtual {
				if level == 0 {
					row := GP64()
					MOVL(indexed(rows, i, 1, 4*next), row.As32())
					SHLQ(U8(6), row)
					next++
					return vector(indexed(table, row, 1, half*vectorBytes))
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
