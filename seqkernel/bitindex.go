package seqkernel

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/simd"
)

// possible returns how many words there can be under a mask.
func (v vocabulary) possible(m mask) float64 { return math.Pow(float64(v.size), float64(m.letters)) }

// dense reports whether words under a mask are so common that a bit for every
// column is quicker to add up, and not much larger, than a list of the columns.
func (v vocabulary) dense(m mask, words float64, columns int) bool {
	const minShare, maxWords = 1.0 / 200, 1 << 18
	return v.possible(m) <= maxWords && words/v.possible(m) > minShare*float64(max(columns, simd.BitColumns))
}

// bitIndex has a bit for each column and each possible word, under some masks of
// one weight.
type bitIndex struct {
	weight uint64
	masks  []numbering
	// table has rows bit rows for each tile of columns. Row 0 is empty, for padding.
	table []simd.BitRow
	rows  int
}

// numbering gives each word under a mask its own row.
type numbering struct {
	base, size, letter uint64
	shifts             []uint8
}

func (n *numbering) row(word uint64) int {
	var number uint64
	for _, shift := range n.shifts {
		number = number*n.size + word>>(shift&63)&n.letter
	}
	return int(n.base + number)
}

// add makes room for a mask. Once the table is allocated, the function that it
// returns sets a word's bit and reports whether that was clear.
func (b *bitIndex) add(v vocabulary, m mask) func(column int, word uint64) bool {
	n := numbering{base: uint64(b.rows), size: uint64(v.size), letter: 1<<v.width - 1}
	for shift := 0; len(n.shifts) < m.letters; shift += v.width {
		if m.keep>>shift&1 != 0 {
			n.shifts = append(n.shifts, uint8(shift))
		}
	}
	b.masks, b.rows = append(b.masks, n), b.rows+int(v.possible(m))
	return func(column int, word uint64) bool {
		j := uint(column)
		bits := &b.table[int(j/simd.BitColumns)*b.rows+n.row(word)][j%simd.BitColumns/64]
		before := *bits
		*bits |= 1 << (j % 64)
		return before>>(j%64)&1 == 0
	}
}

func (b *bitIndex) allocate(columns int) {
	b.table = bigmem.Make[simd.BitRow]((columns + simd.BitColumns - 1) / simd.BitColumns * b.rows)
}

// accumulate adds the weight to dst for each word of a row that a column has.
func (b *bitIndex) accumulate(ctx context.Context, dst *mat.Dense, words [][]uint64, first int) {
	lists := make([][]uint32, len(words))
	for i, row := range words {
		count := len(row) * len(b.masks)
		lists[i] = make([]uint32, count+-count&(simd.BitRowBlock-1))
		for m := range b.masks {
			for w, word := range row {
				lists[i][m*len(row)+w] = uint32(b.masks[m].row(word))
			}
		}
	}
	_, width := dst.Dims()
	for tile := first / simd.BitColumns; tile*simd.BitColumns < first+width && ctx.Err() == nil; tile++ {
		left := tile * simd.BitColumns
		from, to := max(first, left), min(first+width, left+simd.BitColumns)
		for i, list := range lists {
			var counts [simd.BitColumns]uint64
			simd.AddBitCounts(&counts, b.table[tile*b.rows:][:b.rows], list)
			sums := dst.RawRowView(i)[from-first : to-first]
			for j, count := range counts[from-left : to-left] {
				addTo(&sums[j], b.weight*count)
			}
		}
	}
}
