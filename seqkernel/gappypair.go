package seqkernel

import (
	"context"
	"fmt"
	"math"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/kernel"
)

const maxGap = 100

// GappyPair returns the dot product of counts of two k-mers that lie 0 to gap
// letters apart, each distance counted separately (Kuksa, Huang and Pavlovic
// 2008). k is at most 6 for protein, 16 for DNA and 4 for text. Values are exact.
func GappyPair(a alphabet.Alphabet, k, gap int) (kernel.Kernel[seq.Sequence], error) {
	letters, err := newCoder(a)
	if err != nil {
		return nil, fmt.Errorf("gappypair: %w", err)
	}
	g := gappyPair{k: k, gap: gap, size: letters.size, width: letters.width()}
	if k < 1 || k > 32/g.width {
		return nil, fmt.Errorf("gappypair: k must be 1 to %d for this alphabet, not %d", 32/g.width, k)
	}
	if gap < 0 || gap > maxGap {
		return nil, fmt.Errorf("gappypair: gap must be 0 to %d, not %d", maxGap, gap)
	}
	// With a hundred gaps, this length keeps the counts within 64 bits.
	return coded{letters, g, 1 << 28}, nil
}

type gappyPair struct{ k, gap, size, width int }

// each visits the pairs at one distance, with the place where each starts.
func (g gappyPair) each(codes []byte, gap int, visit func(start int, word uint64)) {
	var (
		recent [256]uint64 // the k-mer that ends at each of the latest places
		kmer   uint64
	)
	span, run := 2*g.k+gap, 0
	for p, code := range codes {
		if run++; code == outside {
			run = 0
			continue
		}
		kmer = (kmer<<g.width | uint64(code)) & (1<<(g.k*g.width) - 1)
		if recent[byte(p)] = kmer; run >= span {
			visit(p+1-span, recent[byte(p-g.k-gap)]<<(g.k*g.width)|kmer)
		}
	}
}

func (g gappyPair) vocabularies() []vocabulary {
	all := make([]vocabulary, g.gap+1)
	for gap := range all {
		all[gap].size, all[gap].width = g.size, g.width
		all[gap].masks = []mask{{keep: math.MaxUint64, letters: 2 * g.k, weight: 1}}
		all[gap].spell = func(codes []byte) []uint64 {
			words := make([]uint64, 0, len(codes))
			g.each(codes, gap, func(_ int, word uint64) { words = append(words, word) })
			return words
		}
	}
	return all
}

func (g gappyPair) prepare(ctx context.Context, columns [][]byte, opts kernel.Options) (filler, error) {
	index, err := newIndex(ctx, g.vocabularies(), columns, opts.Threads)
	if err != nil {
		return nil, err
	}
	return index.fill, nil
}

// weighted returns the weight of each pair at one distance.
func (g gappyPair) weighted(gap int, others [][]byte, weights []float64) map[uint64]float64 {
	byWord := map[uint64]float64{}
	for s, z := range others {
		g.each(z, gap, func(_ int, word uint64) { byWord[word] += weights[s] })
	}
	return byWord
}

func (g gappyPair) shares(ctx context.Context, x []byte, others [][]byte, weights []float64) ([]float64, error) {
	shares := make([]float64, len(x))
	for gap := 0; gap <= g.gap && ctx.Err() == nil; gap++ {
		byWord := g.weighted(gap, others, weights)
		g.each(x, gap, func(start int, word uint64) {
			spreadOver(shares[start:][:g.k], byWord[word]/2)
			spreadOver(shares[start+g.k+gap:][:g.k], byWord[word]/2)
		})
	}
	return shares, ctx.Err()
}

func (g gappyPair) weighWords(ctx context.Context, others [][]byte, weights []float64) (map[string]float64, error) {
	words := map[string]float64{}
	for gap := 0; gap <= g.gap && ctx.Err() == nil; gap++ {
		byWord := g.weighted(gap, others, weights)
		for _, z := range others {
			g.each(z, gap, func(start int, word uint64) {
				codes := append([]byte(nil), z[start:][:2*g.k+gap]...)
				for p := range gap {
					codes[g.k+p] = outside
				}
				words[string(codes)] = byWord[word]
			})
		}
	}
	return words, ctx.Err()
}
