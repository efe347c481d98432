//go:build !noasm

#include "neon_arm64.h"

// Four lanes take two registers. WORK and ACROSS have a pair for each of the four rows.
#define LAMBDA 0
#define ONE 1
#define OTHERS 2
#define LETTERS 4
#define DOWN 8
#define EQUAL 10
#define WORK 16
#define ACROSS 24

// MATCHED clears the cells of a row whose letters differ.
#define MATCHED(row)                                 \
	VECTOR(EQUAL64, EQUAL, OTHERS, LETTERS+row);     \
	VECTOR(EQUAL64, EQUAL+1, OTHERS+1, LETTERS+row); \
	VECTOR(BOTH, WORK+2*row, WORK+2*row, EQUAL);     \
	VECTOR(BOTH, WORK+2*row+1, WORK+2*row+1, EQUAL+1)

#define BEGINLEVEL            \
	MOVD R3, R8;              \
	SPREADNEXT(LETTERS, 8);   \
	SPREADNEXT(LETTERS+1, 8); \
	SPREADNEXT(LETTERS+2, 8); \
	SPREADNEXT(LETTERS+3, 8); \
	CLEARCOLUMN(ACROSS);      \
	CLEARCOLUMN(ACROSS+4);    \
	MOVD R1, R8;              \
	MOVD R1, R9;              \
	MOVD R4, R10;             \
	MOVD R5, R11

#define BEGINCOLUMN                 \
	VLD1.P 32(R10), [V2.D2, V3.D2]; \
	LOAD(WORK, 8);                  \
	LOAD(WORK+4, 8);                \
	MATCHED(0);                     \
	MATCHED(1);                     \
	MATCHED(2);                     \
	MATCHED(3)

#define DESCEND(d, from) VECTOR(PLUSPRODUCT, d, from, LAMBDA); VECTOR(PLUSPRODUCT, (d)+1, (from)+1, LAMBDA)

TEXT ·subsequenceStrip(SB), NOSPLIT, $0-120
	MOVD  sums+0(FP), R0
	MOVD  work_base+8(FP), R1
	MOVD  work_len+16(FP), R5
	MOVD  above_base+32(FP), R2
	MOVD  x_base+56(FP), R3
	MOVD  x_len+64(FP), R6
	MOVD  z_base+80(FP), R4
	FMOVD lambda+104(FP), F0
	FMOVD one+112(FP), F1
	SPREAD(LAMBDA)
	SPREAD(ONE)
	SUBS  $4, R6
	BEQ   last

level:
	BEGINLEVEL

inner:
	BEGINCOLUMN
	VLD1   (R2), [V8.D2, V9.D2]
	COLUMNBY(PLUSPRODUCT, WORK, ACROSS, LAMBDA)
	COLUMNBY(PLUSPRODUCT, WORK+4, ACROSS+4, LAMBDA)
	COPYCOLUMN(ACROSS, WORK)
	COPYCOLUMN(ACROSS+4, WORK+4)
	DESCEND(WORK, DOWN)
	DESCEND(WORK+2, WORK)
	DESCEND(WORK+4, WORK+2)
	DESCEND(WORK+6, WORK+4)
	STORE(WORK, 9)
	STORE(WORK+4, 9)
	VST1.P [V22.D2, V23.D2], 32(R2)
	REPEAT(inner, R11, 16)
	ADD    $8, R3
	ADD    $32, R4
	REPEAT(level, R6, 1)

last:
	BEGINLEVEL
	FILLCOLUMN(12, ONE)

total:
	BEGINCOLUMN
	COLUMNS(PLUS, ACROSS, ACROSS, WORK)
	COLUMNS(PLUS, ACROSS+4, ACROSS+4, WORK+4)
	STORE(12, 9)
	STORE(12, 9)
	REPEAT(total, R11, 16)

	VLD1 (R0), [V8.D2, V9.D2]
	COLUMNS(PLUS, ACROSS, ACROSS, ACROSS+4)
	VECTOR(PLUS, DOWN, DOWN, ACROSS)
	VECTOR(PLUS, DOWN+1, DOWN+1, ACROSS+1)
	VECTOR(PLUS, DOWN, DOWN, ACROSS+2)
	VECTOR(PLUS, DOWN+1, DOWN+1, ACROSS+3)
	VST1 [V8.D2, V9.D2], (R0)
	RET
