//go:build !noasm

#include "neon_arm64.h"

// WINDOWS slides one half of a column, and adds its weights to low and high. A
// distance without its bias is past the end of the table where it weighs nothing.
#define WINDOWS(entering, leaving, skip, distance, low, high) \
	VCMEQ   V2.B16, entering.B16, entering.B16;               \
	VCMEQ   V3.B16, leaving.B16, leaving.B16;                 \
	VSUB    leaving.B16, entering.B16, entering.B16;          \
	VADD    entering.B16, distance.B16, distance.B16;         \
	VSUB    V1.B16, distance.B16, entering.B16;               \
	VORR    skip.B16, entering.B16, entering.B16;             \
	VTBL    entering.B16, [V4.B16], entering.B16;             \
	VUADDW  entering.B8, low.H8, low.H8;                      \
	VUADDW2 entering.B16, high.H8, high.H8

// WIDEN moves a row's sums in 16 bits to the totals in 32.
#define WIDEN(words, low, high)         \
	VUADDW  words.H4, low.S4, low.S4;   \
	VUADDW2 words.H8, high.S4, high.S4; \
	VEOR    words.B16, words.B16, words.B16

TEXT ·hammingTile(SB), NOSPLIT, $0-120
	MOVD  sums+0(FP), R0
	MOVD  distances+8(FP), R1
	MOVD  rows_base+16(FP), R2
	MOVD  rows_len+24(FP), R3
	MOVD  weights+112(FP), R4
	VLD1  (R4), [V0.B16]
	VMOVI $0x70, V1.B16
	ADD   $64, R0, R10
	VLD1  (R0), [V24.S4, V25.S4, V26.S4, V27.S4]
	VLD1  (R10), [V28.S4, V29.S4, V30.S4, V31.S4]
	VMOVI $0, V20.B16
	VMOVI $0, V21.B16
	VMOVI $0, V22.B16
	VMOVI $0, V23.B16

row:
	VLD3R (R2), [V2.B16, V3.B16, V4.B16]
	VAND  V0.B16, V4.B16, V4.B16
	MOVD  entering_base+40(FP), R5
	MOVD  leaving_base+64(FP), R6
	MOVD  skip_base+88(FP), R7
	MOVD  skip_len+96(FP), R8
	MOVD  R1, R9

column:
	VLD1.P 32(R5), [V8.B16, V9.B16]
	VLD1.P 32(R6), [V10.B16, V11.B16]
	VLD1.P 32(R7), [V12.B16, V13.B16]
	VLD1   (R9), [V14.B16, V15.B16]
	WINDOWS(V8, V10, V12, V14, V20, V21)
	WINDOWS(V9, V11, V13, V15, V22, V23)
	VST1.P [V14.B16, V15.B16], 32(R9)
	SUBS   $32, R8
	BGT    column

	WIDEN(V20, V24, V25)
	WIDEN(V21, V26, V27)
	WIDEN(V22, V28, V29)
	WIDEN(V23, V30, V31)
	SUB  $32, R1
	ADD  $4, R2
	SUBS $1, R3
	BGT  row

	VST1 [V24.S4, V25.S4, V26.S4, V27.S4], (R0)
	VST1 [V28.S4, V29.S4, V30.S4, V31.S4], (R10)
	RET
