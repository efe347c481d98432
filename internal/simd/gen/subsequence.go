package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func subsequence() {
	function("subsequenceStrip", "func(sums *[4]float64, work, above []float64, x, z []int64, lambda, one float64)")
	flushingDenormals(func() {
		sums, work, above, x, z := pointer("sums"), base("work"), base("above"), base("x"), base("z")
		end := length("work")
		SHLQ(U8(1), end)
		levels := length("x")
		lambda, one := broadcast(double, "lambda"), broadcast(double, "one")

		// pass visits every cell of one level with its matched weight.
		pass := func(label string, column func(j Register, matched func(r int) (VecVirtual, Mem))) {
			var letters [stripRows]VecVirtual
			for r := range letters {
				letters[r] = YMM()
				VPBROADCASTQ(at(x, 8*r), letters[r])
			}
			loop(label, end, vectorBytes, func(j Register) {
				others := vector(indexed(z, j, 1, 0))
				column(j, func(r int) (VecVirtual, Mem) {
					cell, v := indexed(work, j, stripRows, r*vectorBytes), YMM()
					VPCMPEQQ(others, letters[r], v)
					VPAND(cell, v, v)
					return v, cell
				})
			})
		}
		zeros := func() [stripRows]VecVirtual { return [...]VecVirtual{zero(), zero(), zero(), zero()} }

		SUBQ(U8(stripRows), levels)
		JZ(LabelRef("last"))
		Label("level")
		across := zeros()
		pass("inner", func(j Register, matched func(int) (VecVirtual, Mem)) {
			down := vector(indexed(above, j, 1, 0))
			for r := range stripRows {
				v, cell := matched(r)
				VFMADD213PD(v, lambda, across[r])
				VFMADD213PD(across[r], lambda, down)
				VMOVUPS(down, cell)
			}
			VMOVUPS(down, indexed(above, j, 1, 0))
		})
		ADDQ(end, above)
		ADDQ(U8(8), x)
		ADDQ(U8(vectorBytes), z)
		DECQ(levels)
		JNZ(LabelRef("level"))

		Label("last")
		totals := zeros()
		pass("total", func(_ Register, matched func(int) (VecVirtual, Mem)) {
			for r := range stripRows {
				v, cell := matched(r)
				VADDPD(v, totals[r], totals[r])
				VMOVUPS(one, cell)
			}
		})
		total := vector(at(sums, 0))
		for _, t := range totals {
			VADDPD(t, total, total)
		}
		VMOVUPS(total, at(sums, 0))
	})
	finish()
}
