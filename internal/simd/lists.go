package simd

import "slices"

// An entry of a list is one of ListColumns columns, and above it a signed count.
const (
	ListCountShift = 13
	ListColumns    = 1 << ListCountShift
	// ShortList is the most entries that are copied whole, without a branch on
	// their number. So many spare entries follow the last list.
	ShortList = 16
	listBatch = 256
)

// ListSums adds up lists of entries. The zero value is ready.
type ListSums struct {
	Sums  [ListColumns]uint64
	spans [listBatch][2]uint32
	short [listBatch * ShortList]int32
}

// Add adds weight times the count of each entry to its column's sum, for the list
// of each number, which is entries[start[number-base]:start[number-base+1]].
func (l *ListSums) Add(start []uint32, entries []int32, numbers []uint32, base uint32, weight uint64) {
	for part := range slices.Chunk(numbers, listBatch) {
		left := len(part)
		if AVX2 {
			var copied int
			copied, left = copyLists(&l.short, &l.spans, start, entries, part, base)
			l.add(l.short[:copied], weight)
		} else {
			for w, number := range part {
				l.spans[w] = [2]uint32{start[number-base], start[number-base+1]}
			}
		}
		for _, s := range l.spans[:left] {
			l.add(entries[s[0]:s[1]], weight)
		}
	}
}

func (l *ListSums) add(entries []int32, weight uint64) {
	// Loading four first keeps each from waiting for the place of the last store.
	for ; len(entries) >= 4; entries = entries[4:] {
		a, b, c, d := entries[0], entries[1], entries[2], entries[3]
		l.Sums[a&(ListColumns-1)] += weight * uint64(a>>ListCountShift)
		l.Sums[b&(ListColumns-1)] += weight * uint64(b>>ListCountShift)
		l.Sums[c&(ListColumns-1)] += weight * uint64(c>>ListCountShift)
		l.Sums[d&(ListColumns-1)] += weight * uint64(d>>ListCountShift)
	}
	for _, e := range entries {
		l.Sums[e&(ListColumns-1)] += weight * uint64(e>>ListCountShift)
	}
}
