package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// gather sets dst[t] to row[items[t]]. Single loads beat the gather instruction, and a
// loop that does nothing else has the most cache misses in flight.
func gather() {
	function("gather", "func(dst, row []float64, items []int)")
	dst, row, items := base("dst"), base("row"), base("items")
	loop("variable", byteLength("items"), vectorBytes, func(t Register) {
		for h := range 2 {
			item, pair := integer(indexed(items, t, 1, 16*h)), XMM()
			// Items ascend, but too unevenly for the processor to fetch ahead by itself.
			PREFETCHT0(indexed(row, item, 8, 2048))
			VMOVSD(indexed(row, item, 8, 0), pair)
			VMOVHPD(indexed(row, integer(indexed(items, t, 1, 16*h+8)), 8, 0), pair, pair)
			VMOVUPS(pair, indexed(dst, t, 1, 16*h))
		}
	})
	finish()
}

// streamed loads a vector of a row that may be far away in memory.
func streamed(row, t Register) VecVirtual {
	PREFETCHT0(indexed(row, t, 1, 2048))
	return vector(indexed(row, t, 1, 0))
}

// leader tracks each lane's highest value and the byte offset of its vector, in
// the first two vectors at best.
type leader struct {
	best               Register
	value, place, here VecVirtual
	step               VecVirtual
}

func newLeader(name string) leader {
	best := pointer("best")
	return leader{best, vector(at(best, 0)), zero(), zero(), vector(constant(name+"Step", vectorBytes))}
}

func (l leader) see(v VecVirtual) {
	const lessThan = 1
	higher := YMM()
	VCMPPD(U8(lessThan), v, l.value, higher)
	VMAXPD(l.value, v, l.value)
	VPAND(l.here, higher, higher)
	VPMAXSD(higher, l.place, l.place)
	VPADDQ(l.step, l.here, l.here)
}

func (l leader) store() {
	VMOVUPS(l.value, at(l.best, 0))
	VMOVUPS(l.place, at(l.best, vectorBytes))
}

func partner() {
	magnitude := constant("magnitude", 1<<63-1)
	function("partner", "func(best *[3][4]float64, row, diagonal, gradient, fall []float64, top, self, least float64)")
	row, diagonal, gradient, fall := base("row"), base("diagonal"), base("gradient"), base("fall")
	top, self, least, l := broadcast(double, "top"), broadcast(double, "self"), broadcast(double, "least"), newLeader("partner")
	loop("variable", byteLength("row"), vectorBytes, func(t Register) {
		k, slope, curvature := streamed(row, t), YMM(), YMM()
		VSUBPD(indexed(gradient, t, 1, 0), top, slope)
		VSUBPD(indexed(fall, t, 1, 0), slope, slope)
		VADDPD(indexed(diagonal, t, 1, 0), self, curvature)
		VADDPD(k, k, k)
		VSUBPD(k, curvature, curvature)
		VMAXPD(least, curvature, curvature)
		VANDPD(magnitude, slope, k)
		VMULPD(slope, k, k)
		VDIVPD(curvature, k, k)
		l.see(k)
	})
	l.store()
	finish()
}

func step() {
	function("step", "func(best *[3][4]float64, row, rising, gradient, rise, fall []float64, size float64)")
	row, rising, gradient, rise, fall := base("row"), base("rising"), base("gradient"), base("rise"), base("fall")
	size, l := broadcast(double, "size"), newLeader("step")
	low := vector(at(l.best, 2*vectorBytes))
	loop("variable", byteLength("row"), vectorBytes, func(t Register) {
		g, high := streamed(row, t), YMM()
		VSUBPD(indexed(rising, t, 1, 0), g, g)
		VFMADD213PD(indexed(gradient, t, 1, 0), size, g)
		VMOVUPS(g, indexed(gradient, t, 1, 0))
		VSUBPD(indexed(rise, t, 1, 0), g, high)
		l.see(high)
		VADDPD(indexed(fall, t, 1, 0), g, g)
		VMINPD(low, g, low)
	})
	l.store()
	VMOVUPS(low, at(l.best, 2*vectorBytes))
	finish()
}
