package seqkernel

import (
	"math"
	"slices"

	"github.com/mercer/mercer/internal/simd"
)

// possible returns how many words there can be under a mask.
func (v vocabulary) possible(m mask) float64 { return math.Pow(float64(v.size), float64(m.letters)) }

// numbering gives each of the count possible words under a mask its own number,
// from base up, so that a table needs no hashing.
type numbering struct {
	base, count uint32
	fields      []simd.Field
}

// numbering is for a mask with fewer than 2^31 possible words.
func (v vocabulary) numbering(m mask, base uint32) numbering {
	n := numbering{base: base, count: 1}
	for shift, left := 0, m.letters; left > 0; shift += v.width {
		if m.keep>>shift&1 == 0 {
			continue
		}
		start, factor := shift, n.count
		// Where every code is a letter, neighbours make one field.
		for n.count, left = n.count*uint32(v.size), left-1; left > 0 && v.size == 1<<v.width && m.keep>>(shift+v.width)&1 != 0; left-- {
			shift, n.count = shift+v.width, n.count*uint32(v.size)
		}
		n.fields = append(n.fields, simd.NewField(start, shift+v.width-start, uint64(factor)))
	}
	return n
}

// number sets dst to the numbers of the words.
func (n *numbering) number(dst []uint32, words []uint64) { simd.Number(dst, words, n.fields, n.base) }

// all is number into a buffer of any size.
func (n *numbering) all(buffer []uint32, words []uint64) []uint32 {
	buffer = slices.Grow(buffer[:0], len(words))[:len(words)]
	n.number(buffer, words)
	return buffer
}
