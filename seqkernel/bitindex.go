package seqkernel

import (
	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/simd"
)

// bitIndex has a bit for each column and each numbered word.
type bitIndex struct {
	// table has rows bit rows for each tile of columns. Row 0 is empty, for padding.
	table []simd.BitRow
	rows  int
}

func newBitIndex(rows, columns int) *bitIndex {
	return &bitIndex{bigmem.Make[simd.BitRow]((columns + simd.BitColumns - 1) / simd.BitColumns * rows), rows}
}

func (b *bitIndex) tile(column int) []simd.BitRow {
	return b.table[column/simd.BitColumns*b.rows:][:b.rows]
}

// mark sets a column's bit for each word, and appends those whose bit was set already.
func (b *bitIndex) mark(repeats []uint32, column int, numbers []uint32) []uint32 {
	rows, place, bit := b.tile(column), uint(column)%simd.BitColumns/64, uint64(1)<<(column%64)
	for _, number := range numbers {
		bits := &rows[number][place]
		if *bits&bit != 0 {
			repeats = append(repeats, number)
		}
		*bits |= bit
	}
	return repeats
}

// accumulate adds the weight to the sums of the columns from first on, for each
// word of a piece, in one group, that the column has.
func (b *bitIndex) accumulate(pieces []piece, group, first int, weight uint64) {
	end := first + len(pieces[0].sums)
	for left := first - first%simd.BitColumns; left < end; left += simd.BitColumns {
		from, to := max(first, left), min(end, left+simd.BitColumns)
		for _, p := range pieces {
			simd.AddBitCounts(p.sums[from-first:to-first], from-left, b.tile(left), p.numbers[group], p.times*weight)
		}
	}
}
