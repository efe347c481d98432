//go:build !noasm

// The routines of the default protein and DNA kernels. avo has no Arm target, so
// these are not generated. They keep the layout of the AVX2 routines, and take
// each vector of 32 bytes as two halves, one after the other.

#include "textflag.h"

// d = n + m, d = n * m and d += n * m on registers by number, since the assembler
// lacks the first two. DOUBLE is the bit that selects float64.
#define FLOAT(op, d, n, m) WORD $((op) | DOUBLE<<22 | (m)<<16 | (n)<<5 | (d))
#define SUM(d, n, m) FLOAT(0x4E20D400, d, n, m)
#define PRODUCT(d, n, m) FLOAT(0x6E20DC00, d, n, m)
#define ADDPRODUCT(d, n, m) FLOAT(0x4E20CC00, d, n, m)
#define COPY(d, n) WORD $(0x4EA01C00 | (n)<<16 | (n)<<5 | (d))

#define OPEN 0
#define EXTEND 1
#define ONE 2
#define ABOVE 3
#define DOWN 4
#define MATCH 5
#define CLOSED 6

#define CELL(weights, diagonal, across, partial) \
	FMOVQ.P 32(weights), F5;           \
	PRODUCT(MATCH, MATCH, diagonal);   \
	SUM(diagonal, ABOVE, ONE);         \
	SUM(partial, partial, MATCH);      \
	COPY(CLOSED, MATCH);               \
	ADDPRODUCT(CLOSED, OPEN, DOWN);    \
	ADDPRODUCT(MATCH, EXTEND, DOWN);   \
	COPY(DOWN, MATCH);                 \
	COPY(ABOVE, CLOSED);               \
	ADDPRODUCT(ABOVE, OPEN, across);   \
	ADDPRODUCT(CLOSED, EXTEND, across); \
	COPY(across, CLOSED)

#define ROW(weights, diagonal, across) \
	MOVD.P 8(R7), weights;            \
	ADD    weights<<(2+DOUBLE), R2, weights; \
	COPY(diagonal, ONE);              \
	COPY(across, 31)

// ALIGN takes sums, state, profile and rows in R0 to R3, the length of the state
// in R4 and that of the rows in R5.
#define ALIGN \
	VEOR V31.B16, V31.B16, V31.B16; \
	MOVD $2, R6;                    \
half:                               \
	MOVD R3, R7;                    \
	MOVD R5, R8;                    \
strip:                              \
	ROW(R10, 16, 20);               \
	ROW(R11, 17, 21);               \
	ROW(R12, 18, 22);               \
	ROW(R13, 19, 23);               \
	COPY(24, 31);                   \
	COPY(25, 31);                   \
	MOVD R1, R9;                    \
	MOVD R4, R14;                   \
column:                             \
	FMOVQ (R9), F3;                 \
	FMOVQ 32(R9), F4;               \
	CELL(R10, 16, 20, 24);          \
	CELL(R11, 17, 21, 25);          \
	CELL(R12, 18, 22, 24);          \
	CELL(R13, 19, 23, 25);          \
	FMOVQ F4, 32(R9);               \
	FMOVQ.P F3, 64(R9);             \
	SUBS $(16>>DOUBLE), R14;        \
	BGT  column;                    \
	SUM(24, 24, 25);                \
	FMOVQ (R0), F25;                \
	SUM(24, 24, 25);                \
	FMOVQ F24, (R0);                \
	SUBS $4, R8;                    \
	BGT  strip;                     \
	ADD  $16, R0;                   \
	ADD  $16, R1;                   \
	ADD  $16, R2;                   \
	SUBS $1, R6;                    \
	BGT  half

#define ARGUMENTS \
	MOVD sums_base+0(FP), R0;     \
	MOVD state_base+24(FP), R1;   \
	MOVD profile_base+48(FP), R2; \
	MOVD rows_base+72(FP), R3;    \
	MOVD state_len+32(FP), R4;    \
	MOVD rows_len+80(FP), R5

#define DOUBLE 0

TEXT ·localAlignment32(SB), NOSPLIT, $0-108
	ARGUMENTS
	FMOVS open+96(FP), F0
	FMOVS extend+100(FP), F1
	FMOVS one+104(FP), F2
	VDUP  V0.S[0], V0.S4
	VDUP  V1.S[0], V1.S4
	VDUP  V2.S[0], V2.S4
	ALIGN
	RET

#undef DOUBLE
#define DOUBLE 1

TEXT ·localAlignment64(SB), NOSPLIT, $0-120
	ARGUMENTS
	FMOVD open+96(FP), F0
	FMOVD extend+104(FP), F1
	FMOVD one+112(FP), F2
	VDUP  V0.D[0], V0.D2
	VDUP  V1.D[0], V1.D2
	VDUP  V2.D[0], V2.D2
	ALIGN
	RET

// WINDOWS slides one half of a column, and adds its weights to low and high. A
// distance without its bias is past the end of the table where it weighs nothing.
#define WINDOWS(entering, leaving, skip, distance, low, high) \
	VCMEQ   V2.B16, entering.B16, entering.B16;       \
	VCMEQ   V3.B16, leaving.B16, leaving.B16;         \
	VSUB    leaving.B16, entering.B16, entering.B16;  \
	VADD    entering.B16, distance.B16, distance.B16; \
	VSUB    V1.B16, distance.B16, entering.B16;       \
	VORR    skip.B16, entering.B16, entering.B16;     \
	VTBL    entering.B16, [V4.B16], entering.B16;     \
	VUADDW  entering.B8, low.H8, low.H8;              \
	VUADDW2 entering.B16, high.H8, high.H8

// WIDEN moves a row's sums in 16 bits to the totals in 32.
#define WIDEN(words, low, high) \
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
