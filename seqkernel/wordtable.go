package seqkernel

import "math/bits"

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

// slot returns the place that holds word, or the free place where it belongs.
func (t *wordTable) slot(word uint64) *wordSlot {
	const goldenRatio = 0x9E3779B97F4A7C15
	for i := (word ^ word>>29) * goldenRatio >> (t.shift & 63); ; i = (i + 1) & uint64(len(t.slots)-1) {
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

type wordCount struct{ number, count uint32 }

// wordCounter is reusable space for counting a row's words.
type wordCounter struct {
	found []wordCount
	place []uint32 // a small hash table of places in found, plus 1
}

// count returns the words that are in the table, each once with its count. The
// result is valid until the next call.
func (c *wordCounter) count(t *wordTable, words []uint64, keep uint64) []wordCount {
	c.found = c.found[:0]
	if t.count == 0 {
		return nil
	}
	size := 2 << bits.Len(uint(min(len(words), int(t.count))))
	if size > len(c.place) {
		c.place = make([]uint32, size)
	}
	place := c.place[:size]
	for _, word := range words {
		s := t.slot(word & keep)
		if !s.used {
			continue
		}
		i := int(uint64(s.number) * 0x9E3779B1 >> 7 & uint64(size-1))
		for place[i] != 0 && c.found[place[i]-1].number != s.number {
			i = (i + 1) & (size - 1)
		}
		if place[i] == 0 {
			c.found = append(c.found, wordCount{number: s.number})
			place[i] = uint32(len(c.found))
		}
		c.found[place[i]-1].count++
	}
	clear(place)
	return c.found
}
