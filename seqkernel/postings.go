package seqkernel

import (
	"math/bits"
	"slices"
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
	start []uint32 // by bucket; one more ends the last
	all   []posting
	shift uint
}

// newPostings lists the masked words of the columns, but for the occurrences
// that elsewhere, if set, takes.
func newPostings(keep uint64, columns [][]uint64, elsewhere func(column int, word uint64) bool) postings {
	var (
		found    []posting
		distinct wordTable
		rest     []uint64
	)
	if elsewhere == nil {
		total := 0
		for _, words := range columns {
			total += len(words)
		}
		found = bigmem.Make[posting](min(total, 1<<22))[:0]
	}
	for j, words := range columns {
		if elsewhere != nil {
			rest = rest[:0]
			for _, word := range words {
				if !elsewhere(j, word) {
					rest = append(rest, word)
				}
			}
			words = rest
		}
		distinct.reset(min(len(words), 1<<12))
		before := len(found)
		for _, word := range words {
			at := before + int(distinct.add(word&keep))
			if at == len(found) {
				found = append(found, posting{word & keep, uint32(j), 0})
			}
			found[at].count++
		}
	}
	return bucketed(found)
}

func bucketed(found []posting) postings {
	size := max(1, bits.Len(uint(len(found)/2)))
	p := postings{start: make([]uint32, 1<<size+2), all: bigmem.Make[posting](len(found)), shift: uint(64 - size)}
	for _, e := range found {
		p.start[scatter(e.word, p.shift)+2]++
	}
	for b := 1; b < len(p.start); b++ {
		p.start[b] += p.start[b-1]
	}
	// Places are found before they are filled, so that cache misses overlap.
	var places [256]uint32
	for part := range slices.Chunk(found, len(places)) {
		for i, e := range part {
			next := &p.start[scatter(e.word, p.shift)+1]
			places[i], *next = *next, *next+1
		}
		for i, e := range part {
			p.all[places[i]] = e
		}
	}
	return p
}

// accumulate adds the weight of every match of a row's words to the sums of the
// columns from first on.
func (p *postings) accumulate(sums []float64, words []uint64, m mask, first uint32) {
	const batch = 64
	var spans [batch]struct{ from, to, column uint32 }
	for ; len(words) > 0 && len(p.all) > 0; words = words[min(len(words), batch):] {
		// Loops that neither branch on a load nor store through one let their
		// cache misses overlap.
		part := spans[:min(len(words), batch)]
		for w := range part {
			b := scatter(words[w]&m.keep, p.shift)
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
			list, want := p.all[part[w].from:part[w].to], words[w]&m.keep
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
				addTo(&sums[j], m.weight*count)
			}
		}
	}
}

// less is 1 if a < b and otherwise 0, without a branch.
func less(a, b uint32) uint64 { return (uint64(a) - uint64(b)) >> 63 }
