package seqkernel

import (
	"slices"

	"github.com/mercer/mercer/internal/bigmem"
)

// segmentColumns is the number of columns that one directory covers.
const segmentColumns = 1 << 13

// An entry is a column within its segment, and above that a count of occurrences.
const (
	countShift = 13
	maxCount   = 1<<(32-countShift) - 1
)

// shortList is the most entries that are copied whole, without a branch on their number.
const shortList = 12

// directory lists, for each numbered word under one mask, the columns of one
// segment that hold it.
type directory struct {
	start   []uint32 // by word; one more ends the last
	entries []uint32 // with shortList more at the end
}

// occurrence is an entry with its word, counted from the mask's base.
type occurrence struct{ word, entry uint32 }

// newDirectory lists the words of some columns. If set, first takes the first
// occurrence of each word in a column, and reports whether one was that.
func newDirectory(n *numbering, columns [][]uint64, first func(column int, numbers []uint32) (repeats []uint32)) directory {
	var found []occurrence
	if first == nil {
		found = bigmem.Make[occurrence](min(totalLength(columns), int(n.count)*len(columns)))[:0]
		seen := make([]uint64, (n.count+63)/64)
		first = func(column int, numbers []uint32) (repeats []uint32) {
			before := len(found)
			repeats = numbers[:0]
			for _, number := range numbers {
				if word := number - n.base; seen[word/64]>>(word%64)&1 != 0 {
					repeats = append(repeats, number)
				} else {
					seen[word/64] |= 1 << (word % 64)
					found = append(found, occurrence{word, uint32(column) | 1<<countShift})
				}
			}
			for _, o := range found[before:] {
				seen[o.word/64] = 0
			}
			return repeats
		}
	}
	var numbers []uint32
	for j, words := range columns {
		numbers = slices.Grow(numbers[:0], len(words))[:len(words)]
		n.number(numbers, words)
		// Counting repeats keeps a low-complexity pair linear in its lengths.
		repeats := first(j, numbers)
		slices.Sort(repeats)
		for r, number := range repeats {
			if r == 0 || number != repeats[r-1] || found[len(found)-1].entry>>countShift == maxCount {
				found = append(found, occurrence{number - n.base, uint32(j)})
			}
			found[len(found)-1].entry += 1 << countShift
		}
	}
	d := directory{entries: bigmem.Make[uint32](len(found) + shortList)}
	d.start = sortByBucket(found, int(n.count), func(o occurrence) uint32 { return o.word }, func(place uint32, o occurrence) { d.entries[place] = o.entry })
	return d
}

// sortByBucket hands each element its place, keeping their order within a bucket,
// and returns where each bucket starts and the last ends.
func sortByBucket[T any](all []T, buckets int, bucket func(T) uint32, put func(place uint32, element T)) []uint32 {
	start := bigmem.Make[uint32](buckets + 2)
	for _, e := range all {
		start[bucket(e)+2]++
	}
	var sum uint32
	for b, count := range start {
		sum += count
		start[b] = sum
	}
	// Places are found before they are filled, so that cache misses overlap.
	var places [256]uint32
	for part := range slices.Chunk(all, len(places)) {
		for i, e := range part {
			next := &start[bucket(e)+1]
			places[i], *next = *next, *next+1
		}
		for i, e := range part {
			put(places[i], e)
		}
	}
	return start
}

// accumulate adds the weight of every match of a row's numbered words to the sums.
func (d *directory) accumulate(sums *[segmentColumns]uint64, numbers []uint32, base uint32, weight uint64) {
	const batch = 128
	var (
		spans [batch][2]uint32
		short [batch * shortList]uint32
	)
	add := func(entries []uint32) {
		for _, e := range entries {
			sums[e%segmentColumns] += weight * uint64(e>>countShift)
		}
	}
	for part := range slices.Chunk(numbers, batch) {
		for w, number := range part {
			spans[w] = [2]uint32(d.start[number-base:])
		}
		var copied uint32
		for _, s := range spans[:len(part)] {
			*(*[shortList]uint32)(short[copied:]) = [shortList]uint32(d.entries[s[0]:])
			if s[1]-s[0] > shortList {
				add(d.entries[s[0]:s[1]])
				continue
			}
			copied += s[1] - s[0]
		}
		add(short[:copied])
	}
}

func totalLength[T any](all [][]T) (n int) {
	for _, each := range all {
		n += len(each)
	}
	return n
}
