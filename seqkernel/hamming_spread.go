package seqkernel

// A long row is close to most possible words. It is then quickest to spread it: to
// find its value against each possible word, and read that off at every window of the
// columns. The cost is that of the table and the columns, whatever the row's length.

import (
	"context"
	"math"
	"math/bits"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/simd"
)

// leafBits is the width of the smallest block of a table.
const leafBits = 4

// spreader fills tables in integers that wrap around 2^64. An entry comes out as its
// value times the size of the table, and is right whenever that fits.
type spreader struct {
	*hamming
	// bits is even, so that each step of the transform takes two.
	bits int
	// eigenvalues weighs each place of the transform by its letters that are not zero.
	eigenvalues *simd.Words
	tables      sync.Pool
}

// newSpreader returns nil if there are too many possible words.
func newSpreader(h *hamming) *spreader {
	width := h.k * h.width
	if h.words == nil || width > maxFullBits {
		return nil
	}
	s := &spreader{hamming: h, bits: max(leafBits, width+width%2), eigenvalues: h.eigenvalues()}
	s.tables.New = func() any { return new(bigmem.Make[uint64](1 << s.bits)) }
	return s
}

// cycles is the cost of a row against columns of so many letters.
func (s *spreader) cycles(length, letters float64) float64 {
	if s == nil || length*float64(s.weights[0]) >= math.Ldexp(1, 64-s.bits) {
		return math.Inf(1)
	}
	return math.Ldexp(cyclesPerPlace, s.bits) + cyclesPerTableWindow*(length+letters)
}

func (s *spreader) eigenvalue(place int) float64 {
	return float64(int64(s.eigenvalues.Weight(uint64(place))))
}

func (s *spreader) tableBytes() float64 { return math.Ldexp(8, s.bits) }

func (s *spreader) fill(ctx context.Context, dst *mat.Dense, rows, columns [][]byte) error {
	held := s.tables.Get().(*[]uint64)
	defer s.tables.Put(held)
	table := *held
	for i := 0; i < len(rows) && ctx.Err() == nil; i++ {
		s.spread(table, 0, s.words.spell(rows[i]))
		for j, z := range columns {
			dst.Set(i, j, s.read(table, z))
		}
	}
	return ctx.Err()
}

// spread fills a block that starts at some place. While the words are few, the first
// steps of their transform only give each a sign, which spares passes over the table.
func (s *spreader) spread(block []uint64, place uint64, words []uint64) {
	if quarter := len(block) / 4; 4*len(words) < quarter && quarter >= 1<<leafBits {
		for from := 0; from < len(block); from += quarter {
			s.spread(block[from:from+quarter], place+uint64(from), words)
		}
		transformQuarters(block)
		return
	}
	clear(block)
	for _, word := range words {
		block[word&uint64(len(block)-1)] += 1 - 2*uint64(bits.OnesCount64(word&place)&1)
	}
	s.convolve(block, place)
}

// convolve transforms a block, multiplies it by the eigenvalues, and transforms it back.
// It goes depth first, to stay in cache.
func (s *spreader) convolve(block []uint64, place uint64) {
	quarter := len(block) / 4
	transformQuarters(block)
	for from := 0; from < len(block); from += quarter {
		if at := place + uint64(from); len(block) > 1<<leafBits {
			s.convolve(block[from:from+quarter], at)
		} else {
			v, e := (*[4]uint64)(block[from:]), s.eigenvalues
			a, b, c, d := hadamardOfFour(v[0], v[1], v[2], v[3])
			v[0], v[1], v[2], v[3] = hadamardOfFour(a*e.Weight(at), b*e.Weight(at+1), c*e.Weight(at+2), d*e.Weight(at+3))
		}
	}
	transformQuarters(block)
}

func transformQuarters(block []uint64) {
	n := len(block) / 4
	a, b, c, d := block[:n], block[n:][:n], block[2*n:][:n], block[3*n:][:n]
	for i := range a {
		a[i], b[i], c[i], d[i] = hadamardOfFour(a[i], b[i], c[i], d[i])
	}
}

// read sums a table over the windows of a sequence, in 128 bits.
func (s *spreader) read(table []uint64, codes []byte) float64 {
	var high, low, carry, word uint64
	keep, shift, scale, run := uint64(1)<<(s.k*s.width)-1, uint(s.width)&63, uint(s.bits)&63, 0
	for _, code := range codes {
		word = word<<shift | uint64(code)
		if run++; code == outside {
			run, word = 0, 0
		} else if run >= s.k {
			low, carry = bits.Add64(low, table[word&keep]>>scale, 0)
			high += carry
		}
	}
	return float64(high)*0x1p64 + float64(low)
}
