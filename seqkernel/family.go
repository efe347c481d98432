package seqkernel

// Masks that are shifts of one another find the same words in a sequence, except
// near its ends. So they can share their bits, with the differences in each one's
// directory. Of the ten masks that hide two of five letters, only six need bits.

import (
	"math/bits"

	"github.com/mercer/mercer/internal/simd"
)

// family is some masks of a group that share their numbers, and the bits of the first.
type family []relative

type relative struct {
	mask   int // its place in the group
	offset int // of its lowest letter in a word
}

// pattern returns a mask shifted down to its lowest letter, and that letter's offset.
func (v vocabulary) pattern(m mask) (pattern uint64, offset int) {
	low := bits.TrailingZeros64(m.keep)
	pattern = m.keep >> (low & 63)
	// A mask also keeps the unused bits above a word.
	for bits.OnesCount64(pattern) > m.letters*v.width {
		pattern &^= 1 << (bits.Len64(pattern) - 1)
	}
	return pattern, low / v.width
}

// families puts each mask with its shifts, or unless related, alone.
func (v vocabulary) families(masks []mask, related bool) (all []family) {
	byPattern := map[uint64]int{}
	for i, m := range masks {
		pattern, offset := v.pattern(m)
		if _, seen := byPattern[pattern]; !seen || !related {
			byPattern[pattern], all = len(all), append(all, nil)
		}
		all[byPattern[pattern]] = append(all[byPattern[pattern]], relative{i, offset})
	}
	return all
}

// worthSharing reports whether the differences are few, and smaller than the bits that
// they save. There are at most two for each letter that ends no word.
func worthSharing(possible float64, columns, letters, words int) bool {
	const minWords, differenceBits = 16, 2 * 32
	ends := letters - words
	return minWords*ends <= words && differenceBits*float64(ends) <= possible*float64(columns)
}

// mark sets the bits of some columns, from left on, and lists for each mask what they miss.
func (f family) mark(b *bitIndex, numberings []numbering, columns [][]uint64, left int) []listing {
	listings, first := make([]listing, len(f)), &numberings[f[0].mask]
	var marked, own, repeats, more, fewer []uint32
	for j, packed := range columns {
		column := (left + j) % segmentColumns
		if column%simd.BitColumns == 0 {
			// Fresh pages that were read before they were written would fault twice.
			clear(b.tile(left + j)[first.base:][:first.count])
		}
		marked = first.all(marked, packed)
		repeats = b.mark(repeats[:0], left+j, marked)
		for r, relative := range f {
			if more, fewer = append(more[:0], repeats...), fewer[:0]; r > 0 {
				own = numberings[relative.mask].all(own, packed)
				more = appendUnmatched(more, own, marked, f[0].offset-relative.offset)
				fewer = appendUnmatched(fewer, marked, own, relative.offset-f[0].offset)
			}
			listings[r].count(column, more, first, 1)
			listings[r].count(column, fewer, first, -1)
		}
	}
	return listings
}

// appendUnmatched appends each of the numbers that the others lack, a shift further on.
func appendUnmatched(dst, numbers, others []uint32, shift int) []uint32 {
	for p, number := range numbers {
		if q := uint(p + shift); q >= uint(len(others)) || others[q] != number {
			dst = append(dst, number)
		}
	}
	return dst
}
