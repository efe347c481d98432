//go:build !noasm

#include "neon_arm64.h"

// Each vector of 32 bytes is taken as two halves, one after the other. DOUBLE is the
// bit of an operation that selects float64.
#define FLOAT(op, d, n, m) VECTOR(((op) ^ (1-DOUBLE)<<22), d, n, m)
#define SUM(d, n, m) FLOAT(PLUS, d, n, m)
#define PRODUCT(d, n, m) FLOAT(TIMES, d, n, m)
#define ADDPRODUCT(d, n, m) FLOAT(PLUSPRODUCT, d, n, m)

#define OPEN 0
#define EXTEND 1
#define ONE 2
#define ABOVE 3
#define DOWN 4
#define MATCH 5
#define CLOSED 6

#define CELL(weights, diagonal, across, partial) \
	FMOVQ.P 32(weights), F5;                     \
	PRODUCT(MATCH, MATCH, diagonal);             \
	SUM(diagonal, ABOVE, ONE);                   \
	SUM(partial, partial, MATCH);                \
	COPY(CLOSED, MATCH);                         \
	ADDPRODUCT(CLOSED, OPEN, DOWN);              \
	ADDPRODUCT(MATCH, EXTEND, DOWN);             \
	COPY(DOWN, MATCH);                           \
	COPY(ABOVE, CLOSED);                         \
	ADDPRODUCT(ABOVE, OPEN, across);             \
	ADDPRODUCT(CLOSED, EXTEND, across);          \
	COPY(across, CLOSED)

#define ROW(weights, diagonal, across)       \
	MOVD.P 8(R7), weights;                   \
	ADD    weights<<(2+DOUBLE), R2, weights; \
	COPY(diagonal, ONE);                     \
	COPY(across, 31)

// ALIGN takes sums, state, profile and rows in R0 to R3, the length of the state
// in R4 and that of the rows in R5.
#define ALIGN                       \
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

#define ARGUMENTS                 \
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
