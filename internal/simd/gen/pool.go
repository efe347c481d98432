package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// gather returns row[item[t]] for four t. Single loads beat the gather instruction.
func gather(row, items, t Register) VecVirtual {
	whole, upper := YMM(), XMM()
	for h, half := range []Op{whole.AsX(), upper} {
		item := integer(indexed(items, t, 1, 16*h))
		// Items ascend, but too unevenly for the processor to fetch ahead by itself.
		PREFETCHT0(indexed(row, item, 8, 2048))
		VMOVSD(indexed(row, item, 8, 0), half)
		VMOVHPD(indexed(row, integer(indexed(items, t, 1, 16*h+8)), 8, 0), half, half)
	}
	VINSERTF128(U8(1), upper, whole, whole)
	return whole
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
	function("partner", "func(best *[3][4]float64, items []int, row, gathered, diagonal, gradient, fall []float64, top, self, least float64)")
	items, row, gathered, diagonal, gradient, fall := base("items"), base("row"), base("gathered"), base("diagonal"), base("gradient"), base("fall")
	top, self, least, l := broadcast(double, "top"), broadcast(double, "self"), broadcast(double, "least"), newLeader("partner")
	end := byteLength("items")
	// A loop that only gathers has the most cache misses in flight.
	loop("gather", end, vectorBytes, func(t Register) { VMOVUPS(gather(row, items, t), indexed(gathered, t, 1, 0)) })
	loop("variable", end, vectorBytes, func(t Register) {
		k, slope, curvature := vector(indexed(gathered, t, 1, 0)), YMM(), YMM()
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
	function("step", "func(best *[3][4]float64, items []int, row, gathered, gradient, rise, fall []float64, size float64)")
	items, row, gathered, gradient, rise, fall := base("items"), base("row"), base("gathered"), base("gradient"), base("rise"), base("fall")
	size, l := broadcast(double, "size"), newLeader("step")
	low := vector(at(l.best, 2*vectorBytes))
	loop("variable", byteLength("items"), vectorBytes, func(t Register) {
		g, high := gather(row, items, t), YMM()
		VSUBPD(indexed(gathered, t, 1, 0), g, g)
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
