package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// copyLists joins the short lists, and leaves the spans of the long ones. No loop
// branches on what it loads, so the cache misses of many lists overlap.
func copyLists() {
	const shortList = 16
	function("copyLists", "func(short *[4096]int32, spans *[256][2]uint32, start []uint32, entries []int32, numbers []uint32, base uint32) (copied, long int)")
	short, spans, start, entries, numbers, count := pointer("short"), pointer("spans"), base("start"), base("entries"), base("numbers"), length("numbers")
	first := Load(Param("base"), GP32())
	loop("find", count, 1, func(w Register) {
		span := GP64()
		MOVL(indexed(numbers, w, 4, 0), span.As32())
		SUBL(first, span.As32())
		MOVQ(indexed(start, span, 4, 0), span)
		MOVQ(span, indexed(spans, w, 8, 0))
		from := GP64()
		MOVL(span.As32(), from.As32())
		SHRQ(U8(32), span)
		PREFETCHT0(indexed(entries, from, 4, 0))
		PREFETCHT0(indexed(entries, from, 4, vectorBytes-1))
		PREFETCHT0(indexed(entries, span, 4, 0))
	})
	copied, long, none := integer(U32(0)), integer(U32(0)), integer(U32(0))
	loop("copy", count, 1, func(w Register) {
		span, from := integer(indexed(spans, w, 8, 0)), GP64()
		MOVQ(span, indexed(spans, long, 8, 0))
		MOVL(span.As32(), from.As32())
		SHRQ(U8(32), span)
		SUBQ(from, span)
		// A list of up to eight is read twice, to leave the next cache line alone.
		second := GP64()
		LEAQ(at(from, shortList/2), second)
		CMPQ(span, U8(shortList/2))
		CMOVQLS(from, second)
		for half, place := range []Register{from, second} {
			VMOVDQU(vector(indexed(entries, place, 4, 0)), indexed(short, copied, 4, half*vectorBytes))
		}
		CMPQ(span, U8(shortList+1))
		CMOVQCC(none, span)
		SBBQ(I8(-1), long)
		ADDQ(span, copied)
	})
	VZEROUPPER()
	Store(copied, ReturnIndex(0))
	Store(long, ReturnIndex(1))
	RET()
}
