package seqkernel

import (
	"math/bits"
	"slices"
)

// wordTable numbers distinct words from 0, in order of arrival. It is a hash
// table with linear probing, whose look-up is inlined and touches one cache line.
type wordTable struct {
	slots []wordSlot
	shift uint
	count uint32
}

type wordSlot struct {
	word   uint64
	number uint32
	used   bool
}

// bytesPerWord is the most that a word takes in a wordTable.
const bytesPerWord = 64

// scatter hashes a word to 64-shift bits.
func scatter(word uint64, shift uint) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15
	return (word ^ word>>29) * goldenRatio >> (shift & 63)
}

// reset empties the table and makes room for some words.
func (t *wordTable) reset(words int) {
	size := 2 << bits.Len(uint(words))
	t.slots, t.count, t.shift = slices.Grow(t.slots[:0], size)[:size], 0, uint(bits.LeadingZeros64(uint64(size-1)))
	clear(t.slots)
}

// slot returns the place that holds word, or the free place where it belongs.
func (t *wordTable) slot(word uint64) *wordSlot {
	for i := scatter(word, t.shift); ; i = (i + 1) & uint64(len(t.slots)-1) {
		if s := &t.slots[i]; s.word == word || !s.used {
			return s
		}
	}
}

func (t *wordTable) add(word uint64) uint32 {
	if 2*int(t.count) >= len(t.slots) {
		t.grow()
	}
	s := t.slot(word)
	if !s.used {
		*s = wordSlot{word, t.count, true}
		t.count++
	}
	return s.number
}

func (t *wordTable) grow() {
	old := t.slots
	t.slots = make([]wordSlot, max(256, 2*len(old)))
	t.shift = uint(bits.LeadingZeros64(uint64(len(t.slots) - 1)))
	for _, s := range old {
		if s.used {
			*t.slot(s.word) = s
		}
	}
}
