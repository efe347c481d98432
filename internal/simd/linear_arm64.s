//go:build !noasm

#include "neon_arm64.h"

// PRODUCTS adds up what a term makes of the columns 16 and 20, in two columns of sums.
#define PRODUCTS(term)      \
	MOVD x_base+0(FP), R0;  \
	MOVD x_len+8(FP), R3;   \
	MOVD z_base+24(FP), R1; \
	CLEARCOLUMN(0);         \
	CLEARCOLUMN(4);         \
block:                      \
	LOAD(16, 0);            \
	LOAD(20, 1);            \
	term(0);                \
	LOAD(16, 0);            \
	LOAD(20, 1);            \
	term(4);                \
	REPEAT(block, R3, 16);  \
	COLUMNS(PLUS, 0, 0, 4); \
	VECTOR(PLUS, 0, 0, 1);  \
	VECTOR(PLUS, 2, 2, 3);  \
	VECTOR(PLUS, 0, 0, 2);  \
	VMOV  V0.D[1], V1.D[0]; \
	FADDD F1, F0

#define PRODUCT(sums) COLUMNS(PLUSPRODUCT, sums, 16, 20)
#define SQUARE(sums) COLUMNS(MINUS, 16, 16, 20); COLUMNS(PLUSPRODUCT, sums, 16, 16)

TEXT ·axpy(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R3
	FMOVD a+24(FP), F0
	MOVD  x_base+32(FP), R1
	SPREAD(0)

column:
	PEEK(16, 0)
	LOAD(20, 1)
	COLUMNBY(PLUSPRODUCT, 16, 20, 0)
	STORE(16, 0)
	REPEAT(column, R3, 8)
	RET

TEXT ·butterfly(SB), NOSPLIT, $0-48
	MOVD a_base+0(FP), R0
	MOVD a_len+8(FP), R3
	MOVD b_base+24(FP), R1

column:
	PEEK(16, 0)
	PEEK(20, 1)
	COLUMNS(PLUS, 24, 16, 20)
	COLUMNS(MINUS, 28, 16, 20)
	STORE(24, 0)
	STORE(28, 1)
	REPEAT(column, R3, 8)
	RET

TEXT ·dot(SB), NOSPLIT, $0-56
	PRODUCTS(PRODUCT)
	FMOVD F0, ret+48(FP)
	RET

TEXT ·squaredDistance(SB), NOSPLIT, $0-56
	PRODUCTS(SQUARE)
	FMOVD F0, ret+48(FP)
	RET

TEXT ·countAbove(SB), NOSPLIT, $0-40
	MOVD  counts+0(FP), R0
	MOVD  x_base+8(FP), R1
	MOVD  x_len+16(FP), R3
	FMOVD threshold+32(FP), F0
	SPREAD(0)
	CLEARCOLUMN(4)

column:
	LOAD(16, 1)
	COLUMNBY(EXCEEDS, 16, 16, 0)
	COLUMNS(MINUS64, 4, 4, 16)
	REPEAT(column, R3, 8)
	VADD V6.D2, V4.D2, V4.D2
	VADD V7.D2, V5.D2, V5.D2
	VST1 [V4.D2, V5.D2], (R0)
	RET

// PANELROW adds a row's next value times the panel's, in registers 24 to 29, to six sums.
#define PANELROW(sums, x, row)            \
	SPREADNEXT(x, row);                   \
	COLUMNBY(PLUSPRODUCT, sums, 24, x);   \
	VECTOR(PLUSPRODUCT, (sums)+4, 28, x); \
	VECTOR(PLUSPRODUCT, (sums)+5, 29, x)

#define RESULTS(each) each(0); each(4); each(8); each(12); each(16); each(20)
#define KEEP(column) STORE(column, 0)

TEXT ·mulPanel(SB), NOSPLIT, $0-128
	MOVD dst+0(FP), R0
	MOVD r0_base+8(FP), R4
	MOVD r0_len+16(FP), R3
	MOVD r1_base+32(FP), R5
	MOVD r2_base+56(FP), R6
	MOVD r3_base+80(FP), R7
	MOVD panel_base+104(FP), R1
	RESULTS(CLEARCOLUMN)

element:
	LOAD(24, 1)
	VLD1.P 32(R1), [V28.D2, V29.D2]
	PANELROW(0, 30, 4)
	PANELROW(6, 31, 5)
	PANELROW(12, 30, 6)
	PANELROW(18, 31, 7)
	REPEAT(element, R3, 1)
	RESULTS(KEEP)
	RET

// TURN rotates half of the upper row, which is carried, with half of the lower.
#define TURN(upper)                       \
	LOAD(24, 1);                          \
	COLUMNBY(TIMES, 28, 24, 1);           \
	COLUMNBY(PLUSPRODUCT, 28, upper, 0);  \
	STORE(28, 0);                         \
	COLUMNBY(TIMES, 24, 24, 0);           \
	COLUMNBY(MINUSPRODUCT, 24, upper, 1); \
	COPYCOLUMN(upper, 24)

TEXT ·rotate(SB), NOSPLIT, $0-48
	MOVD strip_base+0(FP), R0
	MOVD rotations_base+24(FP), R2
	MOVD rotations_len+32(FP), R3
	MOVD R0, R1
	LOAD(16, 1)
	LOAD(20, 1)

rotation:
	SPREADNEXT(0, 2)
	SPREADNEXT(1, 2)
	TURN(16)
	TURN(20)
	REPEAT(rotation, R3, 1)
	STORE(16, 0)
	STORE(20, 0)
	RET
