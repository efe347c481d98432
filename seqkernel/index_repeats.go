package seqkernel

import "math/bits"

// wordBatch is some words of a row, each of which counts so many times in the row's sums.
type wordBatch struct {
	words []uint64
	times uint64
	sums  []uint64
}

// maxTallied is the most distinct words of a row that are counted at a time.
const maxTallied = 1 << 12

// repeatTally finds the words that a row repeats often. Columns of low complexity share
// those, and each repeat would visit all of them again.
type repeatTally struct {
	table  wordTable
	counts []uint32
	words  []uint64
}

// appendBatches splits a row's words, which it overwrites. A frequent word goes into
// one batch for each bit of its count.
func (t *repeatTally) appendBatches(batches []wordBatch, words, sums []uint64) []wordBatch {
	// Each batch costs a pass over the sums, which a few repeats do not pay for.
	const shortRow, frequent = 256, 16
	if len(words) < shortRow {
		return append(batches, wordBatch{words, 1, sums})
	}
	var byBit [32][]uint64
	byBit[0] = words[:0]
	for len(words) > 0 {
		words = words[t.count(words):]
		for w, count := range t.counts {
			if count < frequent {
				for range count {
					byBit[0] = append(byBit[0], t.words[w])
				}
				continue
			}
			for ; count > 0; count &= count - 1 {
				bit := bits.TrailingZeros32(count)
				byBit[bit] = append(byBit[bit], t.words[w])
			}
		}
	}
	for bit, words := range byBit {
		if len(words) > 0 {
			batches = append(batches, wordBatch{words, 1 << bit, sums})
		}
	}
	return batches
}

// count tallies the first words, and returns how many it took.
func (t *repeatTally) count(words []uint64) (taken int) {
	t.table.reset(min(len(words), maxTallied))
	t.words, t.counts = t.words[:0], t.counts[:0]
	for ; taken < len(words) && len(t.words) < maxTallied; taken++ {
		number := t.table.add(words[taken])
		if int(number) == len(t.words) {
			t.words, t.counts = append(t.words, words[taken]), append(t.counts, 0)
		}
		t.counts[number]++
	}
	return taken
}
