package seqkernel

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
)

// Memory that an index takes for a word of a column, for choosing a route.
const (
	bytesPerPosting = 24
)

// vocabulary is one way to read a sequence as words. Under each of its masks,
// every pair of equal words adds the mask's weight to the kernel.
type vocabulary struct {
	spell func(codes []byte) []uint64
	masks []mask
	// A letter is one of size, in width bits.
	size, width int
}

type mask struct {
	keep    uint64 // the bits that are compared
	letters int    // how many letters those are
	weight  uint64
}

// pack returns the windows of k letters that lie within the alphabet, at width
// bits a letter.
func pack(codes []byte, k, width int) []uint64 {
	words, n, run := make([]uint64, max(0, len(codes)-k+1)), 0, 0
	keep, shift, word := uint64(math.MaxUint64)>>(64-k*width), uint(width)&63, uint64(0)
	for _, code := range codes {
		word = word<<shift | uint64(code)
		if run++; code == outside {
			run, word = 0, 0
		} else if run >= k {
			words[n] = word & keep
			n++
		}
	}
	return words[:n]
}

// index finds the columns that share a masked word with a row. Its cost is the
// number of such pairs, or a bit for each column where words are common.
type index struct{ parts []indexPart }

// indexPart serves one vocabulary.
type indexPart struct {
	vocabulary
	// lists has an element for each mask. Under those in bits, it holds only
	// the occurrences of a word in a column after the first.
	lists []postings
	bits  []*bitIndex
}

func newIndex(ctx context.Context, vocabularies []vocabulary, columns [][]byte, threads int) (*index, error) {
	x := &index{}
	for _, v := range vocabularies {
		words := v.spellAll(columns)
		part := indexPart{vocabulary: v, lists: make([]postings, len(v.masks))}
		inBits := part.chooseDense(words)
		err := parallel.For(ctx, threads, len(v.masks), func(m int) error {
			part.lists[m] = newPostings(v.masks[m].keep, words, inBits[m])
			return nil
		})
		if err != nil {
			return nil, err
		}
		x.parts = append(x.parts, part)
	}
	return x, nil
}

// chooseDense makes room for the masks that are better served by bits, and returns
// for each of them the function that records an occurrence and says if it is the first.
func (p *indexPart) chooseDense(columns [][]uint64) []func(column int, word uint64) bool {
	var words float64
	for _, z := range columns {
		words += float64(len(z))
	}
	marks := make([]func(int, uint64) bool, len(p.masks))
	for m, mask := range p.masks {
		if !p.dense(mask, words, len(columns)) {
			continue
		}
		if last := len(p.bits) - 1; last < 0 || p.bits[last].weight != mask.weight {
			p.bits = append(p.bits, &bitIndex{weight: mask.weight, rows: 1})
		}
		marks[m] = p.bits[len(p.bits)-1].add(p.vocabulary, mask)
	}
	for _, b := range p.bits {
		b.allocate(len(columns))
	}
	return marks
}

func (v vocabulary) spellAll(seqs [][]byte) [][]uint64 {
	words := make([][]uint64, len(seqs))
	for i, codes := range seqs {
		words[i] = v.spell(codes)
	}
	return words
}

// fill keeps the bits of integer sums in dst until a row is complete.
func (x *index) fill(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
	dst.Zero()
	for _, part := range x.parts {
		words := part.spellAll(rows)
		for _, b := range part.bits {
			b.accumulate(ctx, dst, words, first)
		}
		for i := 0; i < len(rows) && ctx.Err() == nil; i++ {
			for m, mask := range part.masks {
				part.lists[m].accumulate(dst.RawRowView(i), words[i], mask, uint32(first))
			}
		}
	}
	for i := range rows {
		sums := dst.RawRowView(i)
		for j, sum := range sums {
			sums[j] = float64(math.Float64bits(sum))
		}
	}
	return ctx.Err()
}

// addTo adds to an integer that is kept in the bits of a float.
func addTo(sum *float64, n uint64) { *sum = math.Float64frombits(math.Float64bits(*sum) + n) }
