// Command gen writes the x86 routines of package simd. It is a module of its
// own so that importers of mercer do not depend on avo.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const vectorBytes = 32

func main() {
	ConstraintExpr("!noasm")
	localAlignment("localAlignment32", single, avx2)
	localAlignment("localAlignment32x16", single, avx512)
	localAlignment("localAlignment64", double, avx2)
	subsequence()
	hamming()
	weighWords()
	gather()
	partner()
	step()
	countBits()
	addPlanes()
	number()
	copyLists()
	addSquares()
	warpRow("warpRow", true)
	warpRow("simpleWarpRow", false)
	twoWarpRows()
	localKernels("plainKernels", false)
	nearSumRow("nearSumRow", true, avx2)
	nearSumRow("simpleNearSumRow", false, avx2)
	nearSumRow("nearSumRow512", true, avx512)
	nearSumRow("simpleNearSumRow512", false, avx512)
	plainSumRow()
	localKernels("splitKernels", true)
	sumRow()
	mulPanel()
	rotate()
	transpose()
	countAbove()
	axpy()
	butterfly()
	products("dot", false)
	products("squaredDistance", true)
	Generate()
}

// precision names the instructions for one floating-point width.
type precision struct {
	bits      string
	broadcast func(Op, Op)
	add, mul  func(...Op)
	// addProduct is c += a*b and scaleAdd is c = c*b + a, for operands a, b, c.
	addProduct, scaleAdd func(...Op)
}

var (
	single = precision{"32", func(a, b Op) { VBROADCASTSS(a, b) }, VADDPS, VMULPS, VFMADD231PS, VFMADD213PS}
	double = precision{"64", func(a, b Op) { VBROADCASTSD(a, b) }, VADDPD, VMULPD, VFMADD231PD, VFMADD213PD}
)

func pointer(name string) Register { return Load(Param(name), GP64()) }
func base(name string) Register    { return Load(Param(name).Base(), GP64()) }
func length(name string) Register  { return Load(Param(name).Len(), GP64()) }

func at(r Register, offset int) Mem { return Mem{Base: r, Disp: offset} }

func indexed(r, index Register, scale uint8, offset int) Mem {
	return Mem{Base: r, Index: index, Scale: scale, Disp: offset}
}

// width is a size of vector register. A routine emitted in both does the same
// arithmetic in each lane, so its results have the same bits.
type width struct {
	bytes    int
	register func() VecVirtual
}

var (
	avx2   = width{vectorBytes, YMM}
	avx512 = width{2 * vectorBytes, ZMM}

	broadcast, zero, vector = avx2.broadcast, avx2.zero, avx2.vector
)

func (w width) broadcast(p precision, name string) VecVirtual {
	v := w.register()
	address, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	p.broadcast(address.Addr, v)
	return v
}

func (w width) zero() VecVirtual {
	v := w.register()
	VXORPS(v, v, v)
	return v
}

func (w width) vector(from Op) VecVirtual {
	v := w.register()
	VMOVUPS(from, v)
	return v
}

func integer(from Op) GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

// loop emits body for offset = 0, step, ... while offset < end; end is positive.
func loop(label string, end Op, step uint32, body func(offset Register)) {
	offset := GP64()
	XORQ(offset, offset)
	Label(label)
	body(offset)
	ADDQ(U32(step), offset)
	CMPQ(offset, end)
	JLT(LabelRef(label))
}

// flushingDenormals emits body with denormal results rounded to zero. Decaying
// sums pass through that range, where many processors are a hundred times slower.
func flushingDenormals(body func()) {
	const flushToZero, denormalsAreZero = 1 << 15, 1 << 6
	saved, changed := AllocLocal(4), AllocLocal(4)
	VSTMXCSR(saved)
	mode := GP32()
	MOVL(saved, mode)
	ORL(U32(flushToZero|denormalsAreZero), mode)
	MOVL(mode, changed)
	VLDMXCSR(changed)
	body()
	VLDMXCSR(saved)
}

func finish() {
	VZEROUPPER()
	RET()
}

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

// byteLength returns the size of a slice of 8-byte elements.
func byteLength(name string) Register {
	n := length(name)
	SHLQ(U8(3), n)
	return n
}
