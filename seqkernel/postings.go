package seqkernel

import (
	"math/bits"
	"sort"

	"github.com/mercer/mercer/internal/bigmem"
)

// posting says how often a word occurs in a column. Counting repeats once keeps
// a low-complexity pair linear in its lengths.
type posting struct {
	word          uint64
	column, count uint32
}

// postings are hashed by word into buckets, each in order of column.
type postings struct {
	mask
	start []uint32 // by bucket; one more ends the last
	all   []posting
	shift uint
}

// bytesPerPosting includes a posting's share of the buckets.
const bytesPerPosting = 20

// newPostings lists the masked words of the columns.
func newPostings(m mask, columns [][]uint64) postings {
	var distinct wordTable
	found := bigmem.Make[posting](min(totalLength(columns), 1<<22))[:0]
	for j, words := range columns {
		distinct.reset(min(len(words), 1<<12))
		before := len(found)
		for _, word := range words {
			at := before + int(distinct.add(word&m.keep))
			if at == len(found) {
				found = append(found, posting{word & m.keep, uint32(j), 0})
			}
			found[at].count++
		}
	}
	size := max(1, bits.Len(uint(len(found)/2)))
	p, buckets := postings{mask: m, shift: uint(64 - size)}, make([]uint32, len(found))
	for i, e := range found {
		buckets[i] = uint32(scatter(e.word, p.shift))
	}
	p.all, p.start = sortByBucket(found, buckets, 1<<size, 0)
	return p
}

// accumulate adds the weight of every match of a batch's words to the sums of the
// columns from first on.
func (p *postings) accumulate(row wordBatch, first uint32) {
	const batch = 64
	sums, words, weight := row.sums, row.words, row.times*p.weight
	var spans [batch]struct{ from, to, column uint32 }
	for ; len(words) > 0 && len(p.all) > 0; words = words[min(len(words), batch):] {
		// Loops that neither branch on a load nor store through one let their
		// cache misses overlap.
		part := spans[:min(len(words), batch)]
		for w := range part {
			b := scatter(words[w]&p.keep, p.shift)
			part[w].from, part[w].to = p.start[b], p.start[b+1]
		}
		for w := range part {
			part[w].column = p.all[min(int(part[w].from), len(p.all)-1)].column
		}
		var open uint64
		for w, s := range part {
			open |= less(s.from, s.to) & less(s.column, first+uint32(len(sums))) << (w & 63)
		}
		for ; open != 0; open &= open - 1 {
			w := bits.TrailingZeros64(open)
			list, want := p.all[part[w].from:part[w].to], words[w]&p.keep
			if first > 0 {
				list = list[sort.Search(len(list), func(e int) bool { return list[e].column >= first }):]
			}
			for _, e := range list {
				j := uint(e.column - first)
				if j >= uint(len(sums)) {
					break
				}
				count := uint64(e.count)
				if e.word != want {
					count = 0
				}
				sums[j] += weight * count
			}
		}
	}
}

// less is 1 if a < b and otherwise 0, without a branch.
func less(a, b uint32) uint64 { return (uint64(a) - uint64(b)) >> 63 }
