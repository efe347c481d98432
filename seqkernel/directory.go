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
	maxCount       = 1<<(31-countShift) - 1
)

// directory lists, for each numbered word under one mask, the columns of one
// segment that hold it.
type directory struct {
	start   []uint32 // by word; one more ends the last
	entries []int32  // as simd.ListSums reads them
}

// listing is the entries of a directory before they are sorted, each with its word.
type listing struct {
	words   []uint32
	entries []int32
}

// count lists how often each number occurs, times a sign. It may reorder the numbers.
// Counting keeps a low-complexity pair linear in its lengths.
func (l *listing) count(column int, numbers []uint32, n *numbering, sign int32) {
	list := func(word uint32, count int) {
		for ; count > 0; count -= maxCount {
			l.words, l.entries = append(l.words, word), append(l.entries, int32(column)+sign*int32(min(count, maxCount))<<countShift)
		}
	}
	// A step of sorting costs as much as many of a table.
	if 8*len(numbers) > int(n.count) {
		counts := make([]uint32, n.count)
		for _, number := range numbers {
			counts[number-n.base]++
		}
		for word, count := range counts {
			list(uint32(word), int(count))
		}
		return
	}
	slices.Sort(numbers)
	for from, to := 0, 0; from < len(numbers); from = to {
		for to < len(numbers) && numbers[to] == numbers[from] {
			to++
		}
		list(numbers[from]-n.base, to-from)
	}
}

// all sets the listing to every word of a segment's columns.
func (l *listing) all(n *numbering, columns [][]uint64) {
	most := min(totalLength(columns), int(n.count)*len(columns))
	l.words, l.entries = slices.Grow(l.words[:0], most), slices.Grow(l.entries[:0], most)
	seen := make([]uint64, (n.count+63)/64)
	var numbers []uint32
	for j, packed := range columns {
		numbers = n.all(numbers, packed)
		repeats, words, entries := numbers[:0], l.words, l.entries
		for _, number := range numbers {
			if word := number - n.base; seen[word/64]>>(word%64)&1 != 0 {
				repeats = append(repeats, number)
			} else {
				seen[word/64] |= 1 << (word % 64)
				words = append(words, word)
			}
		}
		for _, word := range words[len(l.words):] {
			seen[word/64], entries = 0, append(entries, int32(j)|1<<countShift)
		}
		*l = listing{words, entries}
		l.count(j, repeats, n, 1)
	}
}

// newDirectory sorts some listings, which it overwrites, of so many possible words.
func newDirectory(parts []listing, possible uint32) directory {
	whole := parts[0]
	for _, l := range parts[1:] {
		whole = listing{append(whole.words, l.words...), append(whole.entries, l.entries...)}
	}
	var d directory
	d.entries, d.start = sortByBucket(whole.entries, whole.words, int(possible), simd.ShortList)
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
