package seqkernel

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
)

// Memory that an index takes, for choosing a route.
const (
	bytesPerPosting = 8
	bytesPerWord    = 48
)

// vocabulary is one way to read a sequence as words. Under each of its masks,
// every pair of equal words adds the mask's weight to the kernel.
type vocabulary struct {
	spell func(codes []byte) []uint64
	masks []mask
}

type mask struct {
	keep    uint64 // the bits that are compared
	letters int    // how many letters those are
	weight  uint64
}

// pack returns the windows of k letters that lie within the alphabet, at width
// bits a letter.
func pack(codes []byte, k, width int) []uint64 {
	words := make([]uint64, 0, max(0, len(codes)-k+1))
	var word uint64
	keep, run := uint64(math.MaxUint64)>>(64-k*width), 0
	for _, code := range codes {
		if run++; code == outside {
			run = 0
			continue
		}
		if word = (word<<width | uint64(code)) & keep; run >= k {
			words = append(words, word)
		}
	}
	return words
}

// posting says how often a word occurs in a column. Counting repeats once keeps
// low-complexity sequences as cheap as any other.
type posting struct{ column, count uint32 }

// postings lists the columns that hold each word, under one mask.
type postings struct {
	mask
	words wordTable
	start []int // by word number; one more ends the last list
	lists []posting
}

func newPostings(m mask, columns [][]uint64) *postings {
	p := &postings{mask: m}
	total := 0
	for _, words := range columns {
		total += len(words)
	}
	type tally struct{ column, lists uint32 }
	var tallies []tally
	numbers := make([]uint32, 0, total)
	for j, words := range columns {
		for _, word := range words {
			number := p.words.add(word & m.keep)
			numbers = append(numbers, number)
			if int(number) == len(tallies) {
				tallies = append(tallies, tally{uint32(j), 1})
			} else if t := &tallies[number]; t.column != uint32(j) {
				t.column, t.lists = uint32(j), t.lists+1
			}
		}
	}
	p.start = make([]int, len(tallies)+1)
	for number, t := range tallies {
		p.start[number+1] = p.start[number] + int(t.lists)
	}
	p.lists = make([]posting, p.start[len(tallies)])
	clear(tallies)
	for j, words := range columns {
		for _, number := range numbers[:len(words)] {
			t := &tallies[number]
			if t.lists == 0 || t.column != uint32(j) {
				t.column, t.lists = uint32(j), t.lists+1
			}
			last := &p.lists[p.start[number]+int(t.lists)-1]
			last.column, last.count = uint32(j), last.count+1
		}
		numbers = numbers[len(words):]
	}
	return p
}

// from returns the postings of a word for the columns from first on.
func (p *postings) from(number uint32, first int) []posting {
	list := p.lists[p.start[number]:p.start[number+1]]
	if first == 0 {
		return list
	}
	at, _ := slices.BinarySearchFunc(list, first, func(e posting, j int) int { return cmp.Compare(int(e.column), j) })
	return list[at:]
}

// index finds the columns that share a masked word with a row. Its cost is the
// number of such pairs, not the product of the lengths.
type index struct {
	vocabularies []vocabulary
	postings     [][]*postings // by vocabulary and mask
}

func newIndex(ctx context.Context, vocabularies []vocabulary, columns [][]byte, threads int) (*index, error) {
	x := &index{vocabularies, make([][]*postings, len(vocabularies))}
	for v, vocabulary := range vocabularies {
		words := vocabulary.spellAll(columns)
		x.postings[v] = make([]*postings, len(vocabulary.masks))
		err := parallel.For(ctx, threads, len(vocabulary.masks), func(m int) error {
			x.postings[v][m] = newPostings(vocabulary.masks[m], words)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return x, nil
}

func (v vocabulary) spellAll(seqs [][]byte) [][]uint64 {
	words := make([][]uint64, len(seqs))
	for i, codes := range seqs {
		words[i] = v.spell(codes)
	}
	return words
}

// fill takes one mask at a time through all rows, to keep its lists in cache.
// Until the end, dst holds the bits of integer sums.
func (x *index) fill(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
	dst.Zero()
	var found wordCounter
	for v, vocabulary := range x.vocabularies {
		words := vocabulary.spellAll(rows)
		for _, p := range x.postings[v] {
			if err := ctx.Err(); err != nil {
				return err
			}
			for i := range rows {
				sums := dst.RawRowView(i)
				for _, w := range found.count(&p.words, words[i], p.keep) {
					accumulate(sums, p.from(w.number, first), uint32(first), p.weight*uint64(w.count))
				}
			}
		}
	}
	for i := range rows {
		sums := dst.RawRowView(i)
		for j, sum := range sums {
			sums[j] = float64(math.Float64bits(sum))
		}
	}
	return nil
}

func accumulate(sums []float64, list []posting, first uint32, weight uint64) {
	for _, e := range list {
		j := uint(e.column - first)
		if j >= uint(len(sums)) {
			return
		}
		sums[j] = math.Float64frombits(math.Float64bits(sums[j]) + weight*uint64(e.count))
	}
}
