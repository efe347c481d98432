package seqkernel

import "math"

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

func (v vocabulary) spellAll(seqs [][]byte) [][]uint64 {
	words := make([][]uint64, len(seqs))
	for i, codes := range seqs {
		words[i] = v.spell(codes)
	}
	return words
}
