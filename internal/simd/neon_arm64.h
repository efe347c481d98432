// avo has no Arm target, and Go's assembler lacks most vector arithmetic, so the
// NEON routines are written directly from these encodings. Registers go by number.
// The routines keep the memory layout of their AVX2 twins.

#include "textflag.h"

// Operations on two float64. PLUSPRODUCT and MINUSPRODUCT accumulate into d.
#define PLUS 0x4E60D400
#define MINUS 0x4EE0D400
#define TIMES 0x6E60DC00
#define OVER 0x6E60FC00
#define PLUSPRODUCT 0x4E60CC00
#define MINUSPRODUCT 0x4EE0CC00
#define LESSER 0x4EE0F400
#define EXCEEDS 0x6EE0E400

// Operations on bits, on four int32 and on two int64.
#define BOTH 0x4E201C00
#define EITHER 0x4EA01C00
#define DIFFERENT 0x6E201C00
#define PLUS32 0x4EA08400
#define MINUS32 0x6EA08400
#define GREATER32 0x4EA06400
#define MINUS64 0x6EE08400
#define EQUAL64 0x6EE08C00
#define LEFT64(bits) (0x4F405400 | (bits)<<16)
#define RIGHT64(bits) (0x6F000400 | (128-(bits))<<16)

// VECTOR is d = n op m on one register.
#define VECTOR(op, d, n, m) WORD $((op) | (m)<<16 | (n)<<5 | (d))
#define COPY(d, n) VECTOR(EITHER, d, n, n)
#define CLEAR(d) VECTOR(DIFFERENT, d, d, d)

// SPREAD copies the low float of a register to both lanes, and SPREADNEXT the next
// float at an address, which it advances.
#define SPREAD(d) VECTOR(0x4E080400, d, d, 0)
#define SPREADNEXT(d, address) VECTOR(0x4DDFCC00, d, address, 0)

// A column is four registers in a row, which hold 64 bytes. Its operands step along
// with it, or else are single registers.
#define STEPPING(op, d, n, nStep, m, mStep)      \
	VECTOR(op, d, n, m);                         \
	VECTOR(op, (d)+1, (n)+nStep, (m)+mStep);     \
	VECTOR(op, (d)+2, (n)+2*nStep, (m)+2*mStep); \
	VECTOR(op, (d)+3, (n)+3*nStep, (m)+3*mStep)
#define COLUMNS(op, d, n, m) STEPPING(op, d, n, 1, m, 1)
#define COLUMNBY(op, d, n, single) STEPPING(op, d, n, 1, single, 0)
#define BYCOLUMN(op, d, single, m) STEPPING(op, d, single, 0, m, 1)
#define COPYCOLUMN(d, n) COLUMNS(EITHER, d, n, n)
#define FILLCOLUMN(d, single) STEPPING(EITHER, d, single, 0, single, 0)
#define CLEARCOLUMN(d) COLUMNS(DIFFERENT, d, d, d)

// LOAD and STORE move a column and advance the address; PEEK leaves it.
#define PEEK(d, address) VECTOR(0x4C402C00, d, address, 0)
#define LOAD(d, address) VECTOR(0x4CDF2C00, d, address, 0)
#define STORE(d, address) VECTOR(0x4C9F2C00, d, address, 0)

// REPEAT goes back to a label until a count, lowered by a step, runs out.
#define REPEAT(label, count, step) SUBS $step, count; BGT label
