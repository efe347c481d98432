package main

import (
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// stripRows is how many rows of a dynamic programme advance together, which
// hides the latency of the recurrence along each row.
const stripRows = 4

func localAlignment(name string, p precision, w width) {
	function(name, strings.ReplaceAll(
		"func(sums, state, profile []F, rows []int, open, extend, one F)", "F", "float"+p.bits))
	flushingDenormals(func() {
		sums, state, profile := base("sums"), base("state"), base("profile")
		rows, rowBytes := base("rows"), byteLength("rows")
		// The state has two vectors a column, the profile one.
		end := length("state")
		elementBytes := uint8(4)
		if p.bits == "64" {
			elementBytes = 8
		}
		IMUL3Q(U8(elementBytes/2), end, end)
		open, extend := w.broadcast(p, "open"), w.broadcast(p, "extend")
		// Every register is taken, so this constant is read from the stack.
		one := AllocLocal(w.bytes)
		VMOVUPS(w.broadcast(p, "one"), one)

		loop("strip", rowBytes, 8*stripRows, func(row Register) {
			var weights [stripRows]Register
			var diagonal, across [stripRows]VecVirtual
			for r := range stripRows {
				weights[r] = integer(indexed(rows, row, 1, 8*r))
				LEAQ(indexed(profile, weights[r], elementBytes, 0), weights[r])
				diagonal[r], across[r] = w.vector(one), w.zero()
			}
			partial := [2]VecVirtual{w.zero(), w.zero()}
			loop("column", end, uint32(w.bytes), func(j Register) {
				above, down := w.vector(indexed(state, j, 2, 0)), w.vector(indexed(state, j, 2, w.bytes))
				for r := range stripRows {
					match := w.register()
					p.mul(indexed(weights[r], j, 1, 0), diagonal[r], match)
					p.add(one, above, diagonal[r])
					p.add(match, partial[r%2], partial[r%2])
					closed := w.vector(match)
					p.addProduct(open, down, closed)
					p.scaleAdd(match, extend, down)
					above = w.vector(closed)
					p.addProduct(open, across[r], above)
					p.scaleAdd(closed, extend, across[r])
				}
				VMOVUPS(above, indexed(state, j, 2, 0))
				VMOVUPS(down, indexed(state, j, 2, w.bytes))
			})
			p.add(partial[1], partial[0], partial[0])
			p.add(at(sums, 0), partial[0], partial[0])
			VMOVUPS(partial[0], at(sums, 0))
		})
	})
	finish()
}
