//go:build !noasm

#include "neon_arm64.h"

#define X 0
#define SCALE 1
#define ONE 2
#define ZERO 3

// SQUARES sets a column to the next costs: those in R1 plus the squares from x to
// the points in R2.
#define SQUARES(d, spare)             \
	LOAD(spare, 2);                   \
	LOAD(d, 1);                       \
	COLUMNBY(MINUS, spare, spare, X); \
	COLUMNS(PLUSPRODUCT, d, spare, spare)

// Macros that name arguments come before any routine, where vet does not misread them.
#define WARPARGUMENTS              \
	MOVD  state_base+0(FP), R0;    \
	MOVD  partial_base+24(FP), R1; \
	MOVD  z_base+48(FP), R2;       \
	MOVD  z_len+56(FP), R3;        \
	MOVD  corner+72(FP), R4;       \
	FMOVD x+80(FP), F0;            \
	FMOVD infinity+88(FP), F1;     \
	SPREAD(X);                     \
	SPREAD(1);                     \
	PEEK(DIAGONAL, 4);             \
	FILLCOLUMN(LEFT, 1)

// Adding the rounder leaves the nearest integer to a small number in the low bits.
#define KERNELARGUMENTS(limit)      \
	MOVD  factors_base+0(FP), R0;   \
	MOVD  halvings_base+24(FP), R5; \
	MOVD  partial_base+48(FP), R1;  \
	MOVD  z_base+72(FP), R2;        \
	MOVD  z_len+80(FP), R3;         \
	MOVD  terms+96(FP), R4;         \
	FMOVD x+104(FP), F0;            \
	FMOVD scale+112(FP), F1;        \
	CONSTANTS;                      \
	FMOVD $limit, F11;              \
	FMOVD $6755399441055744.0, F12; \
	MOVD  $1023, R6;                \
	VDUP  R6, V13.D2;               \
	SPREAD(LIMIT);                  \
	SPREAD(ROUNDER)

TEXT ·addSquares(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R3
	MOVD  z_base+24(FP), R2
	FMOVD x+48(FP), F0
	MOVD  R0, R1
	SPREAD(X)

column:
	SQUARES(16, 20)
	STORE(16, 0)
	REPEAT(column, R3, 1)
	RET

#define DIAGONAL 16
#define LEFT 20
#define ABOVE 24
#define COST 28

#define WARP                                 \
	PEEK(ABOVE, 0);                          \
	COLUMNS(LESSER, ABOVE, ABOVE, DIAGONAL); \
	PEEK(DIAGONAL, 0);                       \
	COLUMNS(LESSER, LEFT, LEFT, ABOVE);      \
	COLUMNS(PLUS, LEFT, LEFT, COST);         \
	STORE(LEFT, 0)

TEXT ·warpRow(SB), NOSPLIT, $0-96
	WARPARGUMENTS

column:
	SQUARES(COST, ABOVE)
	WARP
	REPEAT(column, R3, 1)
	RET

TEXT ·simpleWarpRow(SB), NOSPLIT, $0-96
	WARPARGUMENTS

column:
	LOAD(COST, 2)
	COLUMNBY(MINUS, COST, COST, X)
	COLUMNS(TIMES, COST, COST, COST)
	WARP
	REPEAT(column, R3, 1)
	RET

TEXT ·plainSumRow(SB), NOSPLIT, $0-56
	MOVD state_base+0(FP), R0
	MOVD factors_base+24(FP), R1
	MOVD factors_len+32(FP), R3
	MOVD corner+48(FP), R4
	PEEK(DIAGONAL, 4)
	CLEARCOLUMN(LEFT)

column:
	PEEK(ABOVE, 0)
	LOAD(COST, 1)
	COLUMNS(PLUS, ABOVE, ABOVE, DIAGONAL)
	PEEK(DIAGONAL, 0)
	COLUMNS(TIMES, ABOVE, ABOVE, COST)
	COLUMNS(PLUSPRODUCT, ABOVE, LEFT, COST)
	COPYCOLUMN(LEFT, ABOVE)
	STORE(ABOVE, 0)
	REPEAT(column, R3, 1)
	RET

// Horner's rule goes back and forth between two columns, and ends in EVEN. The terms
// are in the registers from 4 on.
#define POINT 16
#define EVEN 20
#define ODD 24
#define HORNER(d, from, term) FILLCOLUMN(d, term); COLUMNS(PLUSPRODUCT, d, from, POINT)
#define TWOTERMS(term) HORNER(ODD, EVEN, term); HORNER(EVEN, ODD, (term)-1)

// SEVENTERMS goes on from the seventh term in ODD.
#define SEVENTERMS HORNER(EVEN, ODD, 9); TWOTERMS(8); TWOTERMS(6); HORNER(ODD, EVEN, 4); HORNER(EVEN, ODD, ONE)

// CONSTANTS takes x and scale in F0 and F1, and seven terms from R4.
#define CONSTANTS     \
	FMOVD $1.0, F2;   \
	SPREAD(X);        \
	SPREAD(SCALE);    \
	SPREAD(ONE);      \
	CLEAR(ZERO);      \
	SPREADNEXT(4, 4); \
	SPREADNEXT(5, 4); \
	SPREADNEXT(6, 4); \
	SPREADNEXT(7, 4); \
	SPREADNEXT(8, 4); \
	SPREADNEXT(9, 4); \
	SPREADNEXT(10, 4)

#define NEARDIAGONAL 12
#define NEARLEFT 28

// NEARSTEP multiplies a column by POINT less the next term at R6, and adds the one after.
#define NEARSTEP(d, from)          \
	SPREADNEXT(2, 6);              \
	SPREADNEXT(3, 6);              \
	COLUMNBY(MINUS, 4, POINT, 2);  \
	FILLCOLUMN(d, 3);              \
	COLUMNS(PLUSPRODUCT, d, from, 4)

TEXT ·nearSumRow(SB), NOSPLIT, $0-96
	MOVD  state_base+0(FP), R0
	MOVD  partial_base+24(FP), R1
	MOVD  z_base+48(FP), R2
	MOVD  z_len+56(FP), R3
	MOVD  corner+72(FP), R5
	MOVD  terms+80(FP), R4
	FMOVD x+88(FP), F0
	SPREAD(X)
	SPREADNEXT(8, 4)
	SPREADNEXT(9, 4)
	SPREADNEXT(10, 4)
	PEEK(NEARDIAGONAL, 5)
	CLEARCOLUMN(NEARLEFT)

column:
	MOVD R4, R6
	SQUARES(ODD, EVEN)
	COLUMNBY(PLUS, ODD, ODD, 8)
	COLUMNS(TIMES, POINT, ODD, ODD)
	FILLCOLUMN(EVEN, 10)
	COLUMNBY(PLUSPRODUCT, EVEN, ODD, 9)
	NEARSTEP(ODD, EVEN)
	NEARSTEP(EVEN, ODD)
	NEARSTEP(ODD, EVEN)
	NEARSTEP(EVEN, ODD)
	COLUMNS(PLUS, NEARLEFT, NEARLEFT, NEARDIAGONAL)
	PEEK(NEARDIAGONAL, 0)
	COLUMNS(PLUS, NEARLEFT, NEARLEFT, NEARDIAGONAL)
	COLUMNS(TIMES, NEARLEFT, NEARLEFT, EVEN)
	STORE(NEARLEFT, 0)
	REPEAT(column, R3, 1)
	RET

#define LIMIT 11
#define ROUNDER 12
#define BIAS 13
#define TAIL 28

// POWER replaces each lane's low 32 bits e by 2^(e - 1023), or by 0 if e is not positive.
#define POWER(e) COLUMNBY(GREATER32, e, e, ZERO); COLUMNBY(LEFT64(52), e, e, 0)

// HALVINGS leaves a scaled cost in POINT, and its whole part n, with the rounder, in EVEN.
#define HALVINGS                           \
	SQUARES(POINT, EVEN);                  \
	COLUMNBY(TIMES, POINT, POINT, SCALE);  \
	COLUMNBY(LESSER, POINT, POINT, LIMIT); \
	COLUMNBY(PLUS, EVEN, POINT, ROUNDER)

// DIVISOR then leaves 2^-n in TAIL, and 2 x 2^r - 2^-n in EVEN for the rest r.
#define DIVISOR                           \
	BYCOLUMN(MINUS32, TAIL, BIAS, EVEN);  \
	POWER(TAIL);                          \
	COLUMNBY(MINUS, EVEN, EVEN, ROUNDER); \
	COLUMNS(MINUS, POINT, POINT, EVEN);   \
	FILLCOLUMN(ODD, 10);                  \
	SEVENTERMS;                           \
	COLUMNS(PLUS, EVEN, EVEN, EVEN);      \
	COLUMNS(MINUS, EVEN, EVEN, TAIL)

TEXT ·plainKernels(SB), NOSPLIT, $0-120
	KERNELARGUMENTS(1023.0)

column:
	HALVINGS
	DIVISOR
	COLUMNS(OVER, EVEN, TAIL, EVEN)
	STORE(EVEN, 0)
	REPEAT(column, R3, 1)
	RET

TEXT ·splitKernels(SB), NOSPLIT, $0-120
	KERNELARGUMENTS(16384.0)

column:
	HALVINGS
	STORE(EVEN, 5)
	DIVISOR
	BYCOLUMN(OVER, EVEN, ONE, EVEN)
	STORE(EVEN, 0)
	REPEAT(column, R3, 1)
	RET

#define FRACTION 0
#define SUMBIAS 1
#define DIAGONALMANTISSA 4
#define DIAGONALEXPONENT 8
#define LEFTMANTISSA 12
#define LEFTEXPONENT 16
#define TOP 20
#define SUM 24
#define NEXT 28

// ALIGNED turns an exponent into the factor that brings its mantissa to the top one.
#define ALIGNED(e) COLUMNS(MINUS32, e, e, TOP); POWER(e)

TEXT ·sumRow(SB), NOSPLIT, $0-120
	MOVD  mantissas_base+0(FP), R0
	MOVD  exponents_base+24(FP), R1
	MOVD  factors_base+48(FP), R2
	MOVD  factors_len+56(FP), R3
	MOVD  halvings_base+72(FP), R4
	MOVD  cornerMantissa+96(FP), R5
	MOVD  cornerExponent+104(FP), R6
	FMOVD lowest+112(FP), F0
	SPREAD(0)
	FILLCOLUMN(LEFTEXPONENT, 0)
	CLEARCOLUMN(LEFTMANTISSA)
	PEEK(DIAGONALMANTISSA, 5)
	PEEK(DIAGONALEXPONENT, 6)
	MOVD  $(1<<52-1), R5
	VDUP  R5, V0.D2
	MOVD  $1023, R5
	VDUP  R5, V1.D2
	FMOVD $1.0, F2
	SPREAD(ONE)
	CLEAR(ZERO)

column:
	PEEK(NEXT, 1)
	COLUMNS(GREATER32, TOP, NEXT, DIAGONALEXPONENT)
	COLUMNS(GREATER32, TOP, TOP, LEFTEXPONENT)
	COLUMNBY(MINUS32, TOP, TOP, SUMBIAS)
	ALIGNED(DIAGONALEXPONENT)
	COLUMNS(TIMES, SUM, DIAGONALEXPONENT, DIAGONALMANTISSA)
	PEEK(DIAGONALMANTISSA, 0)
	PEEK(DIAGONALEXPONENT, 1)
	ALIGNED(NEXT)
	COLUMNS(PLUSPRODUCT, SUM, NEXT, DIAGONALMANTISSA)
	ALIGNED(LEFTEXPONENT)
	COLUMNS(PLUSPRODUCT, SUM, LEFTEXPONENT, LEFTMANTISSA)
	LOAD(NEXT, 2)
	COLUMNS(TIMES, SUM, SUM, NEXT)
	LOAD(NEXT, 4)
	COLUMNS(MINUS32, TOP, TOP, NEXT)
	COLUMNBY(RIGHT64(52), LEFTEXPONENT, SUM, 0)
	COLUMNS(PLUS32, LEFTEXPONENT, LEFTEXPONENT, TOP)
	COLUMNBY(BOTH, SUM, SUM, FRACTION)
	COLUMNBY(EITHER, LEFTMANTISSA, SUM, ONE)
	STORE(LEFTMANTISSA, 0)
	STORE(LEFTEXPONENT, 1)
	REPEAT(column, R3, 1)
	RET
