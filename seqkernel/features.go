package seqkernel

// A k-mer kernel is a weighted sum, over masks, of dot products of word counts. So a
// weighted sum of sequences is a table of word weights for each mask, and adding a
// sequence to it or taking its product with one costs that sequence's words.

import (
	"context"
	"math"
	"slices"

	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/footprint"
)

// Explicit returns the matrix of the sequences by their words, or nil if the kernel
// does not count words that fit 64 bits.
func (c coded) Explicit(seqs []seq.Sequence) explicit.Matrix {
	f := &features{letters: c.coder, seqs: seqs}
	for _, s := range seqs {
		f.shape.Add(s.Len())
	}
	switch m := c.method.(type) {
	case gappyPair:
		for _, v := range m.vocabularies() {
			f.add(v, func(mask) float64 { return 1 })
		}
	case *hamming:
		if m.words == nil {
			return nil
		}
		if f.add(m.symmetric()); m.convolves(f.shape) {
			return newConvolution(f, m)
		}
	default:
		return nil
	}
	return f
}

// symmetric returns the vocabulary that is the same for rows and columns, and the
// share of each mask. With both strands, a mask stands for its mirror image too.
func (h *hamming) symmetric() (vocabulary, func(mask) float64) {
	v := *h.words
	if !h.bothStrands {
		return v, func(mask) float64 { return 1 }
	}
	v.spell = func(codes []byte) []uint64 { return h.words.spell(h.strands([][]byte{codes})[0]) }
	return v, func(m mask) float64 {
		hidden := ^m.keep
		switch mirrored := reverseBases(hidden, h.k); {
		case hidden < mirrored:
			return 1
		case hidden == mirrored:
			return 0.5
		}
		return 0
	}
}

// features is an explicit.Matrix of sequences.
type features struct {
	letters *coder
	seqs    []seq.Sequence
	shape   footprint.Shape
	parts   []featurePart
	// places is the size of the table that the numbered masks share, and hashedWords
	// the most words that the others can hold.
	places      int
	hashedWords float64
}

type featurePart struct {
	spell func(codes []byte) []uint64
	masks []featureMask
}

// featureMask has a numbering unless its words are too sparse for one.
type featureMask struct {
	keep      uint64
	weight    float64
	numbering *numbering
}

func (f *features) add(v vocabulary, share func(mask) float64) {
	const maxSparseness, small, maxPlaces = 8, 1 << 12, 1 << 30
	part := featurePart{spell: v.spell}
	for _, m := range v.masks {
		next, possible := featureMask{keep: m.keep, weight: share(m) * float64(int64(m.weight))}, v.possible(m)
		switch {
		case next.weight == 0:
			continue
		case possible <= maxSparseness*f.shape.Total+small && float64(f.places)+possible <= maxPlaces:
			next.numbering = new(v.numbering(m, uint32(f.places)))
			f.places += int(possible)
		default:
			f.hashedWords += math.Min(possible, 2*f.shape.Total)
		}
		part.masks = append(part.masks, next)
	}
	f.parts = append(f.parts, part)
}

func (f *features) Footprint() footprint.Cost {
	return footprint.Cost{Scratch: 8*float64(f.places) + (bytesPerWord+16)*f.hashedWords + 28*f.shape.Longest*float64(len(f.parts))}
}

func (*features) Batched() bool { return false }

func (f *features) Mul(ctx context.Context, vector []float64, _ int) ([]float64, error) {
	return explicit.MulBySum(ctx, f.NewSum(), vector)
}

func (f *features) NewSum() explicit.Sum {
	s := &wordSum{features: f, table: bigmem.Make[float64](f.places), item: -1, words: make([][]uint64, len(f.parts))}
	for _, part := range f.parts {
		s.hashed = append(s.hashed, make([]hashedCounts, len(part.masks)))
	}
	return s
}

// wordSum is an explicit.Sum of sequences.
type wordSum struct {
	*features
	table  []float64
	hashed [][]hashedCounts // by part and mask
	// words are those of the latest item, by part.
	item    int
	words   [][]uint64
	numbers []uint32
}

type hashedCounts struct {
	words  wordTable
	counts []float64
}

// each visits every mask with an item's words, or their numbers if it has any.
func (s *wordSum) each(item int, visit func(m *featureMask, h *hashedCounts, words []uint64, numbers []uint32)) {
	if item != s.item {
		codes := s.letters.encode(s.seqs[item])
		for p, part := range s.parts {
			s.words[p], s.item = part.spell(codes), item
		}
	}
	for p, part := range s.parts {
		words := s.words[p]
		s.numbers = slices.Grow(s.numbers[:0], len(words))[:len(words)]
		for i := range part.masks {
			if m := &part.masks[i]; m.numbering != nil {
				m.numbering.number(s.numbers, words)
				visit(m, nil, nil, s.numbers)
			} else {
				visit(m, &s.hashed[p][i], words, nil)
			}
		}
	}
}

func (s *wordSum) Dot(item int) (dot float64) {
	s.each(item, func(m *featureMask, h *hashedCounts, words []uint64, numbers []uint32) {
		var sum float64
		for _, number := range numbers {
			sum += s.table[number]
		}
		for w := 0; w < len(words) && h.words.count > 0; w++ {
			if slot := h.words.slot(words[w] & m.keep); slot.used {
				sum += h.counts[slot.number]
			}
		}
		dot += m.weight * sum
	})
	return dot
}

func (s *wordSum) Add(item int, coef float64) {
	s.each(item, func(m *featureMask, h *hashedCounts, words []uint64, numbers []uint32) {
		for _, number := range numbers {
			s.table[number] += coef
		}
		for _, word := range words {
			at := int(h.words.add(word & m.keep))
			if at == len(h.counts) {
				h.counts = append(h.counts, 0)
			}
			h.counts[at] += coef
		}
	})
}
