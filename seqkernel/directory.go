package seqkernel

import (
	"slices"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/simd"
)

const (
	// segmentColumns is the number of columns that one directory covers.
	segmentColumns = simd.ListColumns
	countShift     = simd.ListCountShift
	maxCount       = 1<<(32-countShift) - 1
)

// directory lists, for each numbered word under one mask, the columns of one
// segment that hold it.
type directory struct {
	start   []uint32 // by word; one more ends the last
	entries []uint32 // as simd.ListSums reads them
}

// newDirectory lists the words of some columns. If set, first takes the first
// occurrence of each word in a column, and returns the others.
func newDirectory(n *numbering, columns [][]uint64, first func(column int, numbers []uint32) (repeats []uint32)) directory {
	// Each entry has its word, counted from the base.
	var words, entries []uint32
	if first == nil {
		most := min(totalLength(columns), int(n.count)*len(columns))
		words, entries = make([]uint32, 0, most), make([]uint32, 0, most)
		seen := make([]uint64, (n.count+63)/64)
		first = func(column int, numbers []uint32) (repeats []uint32) {
			repeats, found := numbers[:0], words
			for _, number := range numbers {
				if word := number - n.base; seen[word/64]>>(word%64)&1 != 0 {
					repeats = append(repeats, number)
				} else {
					seen[word/64] |= 1 << (word % 64)
					found = append(found, word)
				}
			}
			listed := entries
			for _, word := range found[len(words):] {
				seen[word/64], listed = 0, append(listed, uint32(column)|1<<countShift)
			}
			words, entries = found, listed
			return repeats
		}
	}
	var numbers []uint32
	for j, packed := range columns {
		numbers = slices.Grow(numbers[:0], len(packed))[:len(packed)]
		n.number(numbers, packed)
		// Counting repeats keeps a low-complexity pair linear in its lengths.
		repeats := first(j, numbers)
		slices.Sort(repeats)
		for r, number := range repeats {
			if r == 0 || number != repeats[r-1] || entries[len(entries)-1]>>countShift == maxCount {
				words, entries = append(words, number-n.base), append(entries, uint32(j))
			}
			entries[len(entries)-1] += 1 << countShift
		}
	}
	var d directory
	d.entries, d.start = sortByBucket(entries, words, int(n.count), simd.ShortList)
	return d
}

// sortByBucket returns the elements in order of their buckets, which it overwrites,
// with some spare ones after them; and where each bucket starts and the last ends.
func sortByBucket[T any](elements []T, bucket []uint32, buckets, spare int) (sorted []T, start []uint32) {
	sorted, start = bigmem.Make[T](len(elements)+spare), bigmem.Make[uint32](buckets+2)
	for _, b := range bucket {
		start[b+2]++
	}
	var sum uint32
	for b, count := range start {
		sum += count
		start[b] = sum
	}
	// Places are found before they are filled, so that cache misses overlap.
	for i, b := range bucket {
		bucket[i], start[b+1] = start[b+1], start[b+1]+1
	}
	for i, place := range bucket {
		sorted[place] = elements[i]
	}
	return sorted, start
}

func totalLength[T any](all [][]T) (n int) {
	for _, each := range all {
		n += len(each)
	}
	return n
}
