package seqkernel

import (
	"context"
	"slices"
	"sync"

	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
)

// layout is how an index holds the words under one mask.
type layout int

const (
	// hashed is for masks under which most possible words do not occur.
	hashed layout = iota
	// listed has a directory for each segment of columns.
	listed
	// dense is for words so common that a bit for every column is quicker to add
	// up than a list. Its directories hold only what the bits miss.
	dense
)

func (v vocabulary) layout(m mask, words float64, columns int) layout {
	const minShare, maxDense, maxSparseness, maxListed = 1.0 / 200, 1 << 18, 8, 1 << 24
	switch possible := v.possible(m); {
	case possible <= maxDense && words/possible > minShare*float64(max(columns, simd.BitColumns)):
		return dense
	case possible <= maxListed && possible <= maxSparseness*words/float64(segments(columns)):
		return listed
	}
	return hashed
}

func segments(columns int) int { return max(1, (columns+segmentColumns-1)/segmentColumns) }

// index finds the columns that share a masked word with a row. Its cost is the
// number of such pairs, or a bit for each column where words are common.
type index []*indexPart

// indexPart serves one vocabulary.
type indexPart struct {
	vocabulary
	postings []postings
	groups   []*maskGroup
}

// maskGroup is some masks of one weight and layout, which is not hashed. It has a
// numbering for each, and a directory for each segment and mask.
type maskGroup struct {
	layout
	masks       []mask
	columns     int
	numberings  []numbering
	directories [][]directory
	bits        *bitIndex
}

// task fills a part of an index, on so many threads.
type task func(ctx context.Context, threads int) error

func newIndex(ctx context.Context, vocabularies []vocabulary, columns [][]byte, threads int) (x index, err error) {
	for _, v := range vocabularies {
		part := &indexPart{vocabulary: v}
		words, err := parallel.Map(ctx, threads, columns, v.spell)
		if err != nil {
			return nil, err
		}
		tasks := part.plan(words, totalLength(columns))
		each := max(1, parallel.Threads(threads)/max(1, len(tasks)))
		if err := parallel.For(ctx, threads, len(tasks), func(t int) error { return tasks[t](ctx, each) }); err != nil {
			return nil, err
		}
		x = append(x, part)
	}
	return x, nil
}

// plan lays out the part for the words of so many letters. Its tasks may run side by side.
func (p *indexPart) plan(columns [][]uint64, letters int) (tasks []task) {
	words := totalLength(columns)
	for _, m := range p.masks {
		if l := p.layout(m, float64(words), len(columns)); l != hashed {
			p.add(m, l)
			continue
		}
		at := len(p.postings)
		p.postings, tasks = append(p.postings, postings{}), append(tasks, func(context.Context, int) error {
			p.postings[at] = newPostings(m, columns)
			return nil
		})
	}
	// The sparsest masks take longest.
	for _, g := range slices.Backward(p.groups) {
		related := g.layout == dense && worthSharing(p.possible(g.masks[0]), len(columns), letters, words)
		tasks = append(tasks, g.plan(p.vocabulary, p.families(g.masks, related), columns)...)
	}
	return tasks
}

func (p *indexPart) add(m mask, l layout) {
	// This many keep the numbers of a group within 32 bits.
	const maxGroup = 128
	if last := len(p.groups) - 1; last < 0 || p.groups[last].layout != l || p.groups[last].masks[0].weight != m.weight || len(p.groups[last].masks) == maxGroup {
		p.groups = append(p.groups, &maskGroup{layout: l})
	}
	g := p.groups[len(p.groups)-1]
	g.masks = append(g.masks, m)
}

func (g *maskGroup) plan(v vocabulary, families []family, columns [][]uint64) (tasks []task) {
	g.columns, g.numberings = len(columns), make([]numbering, len(g.masks))
	next := uint32(1)
	for _, f := range families {
		for _, r := range f {
			g.numberings[r.mask] = v.numbering(g.masks[r.mask], next)
		}
		next += g.numberings[f[0].mask].count
	}
	if g.layout == dense {
		g.bits = newBitIndex(int(next), len(columns))
	}
	for segment := range slices.Chunk(columns, segmentColumns) {
		s := len(g.directories)
		g.directories = append(g.directories, make([]directory, len(g.masks)))
		for _, f := range families {
			tasks = append(tasks, func(ctx context.Context, threads int) error { return g.enter(ctx, f, s, segment, threads) })
		}
	}
	return tasks
}

// spareListings saves each mask the cost of fresh pages.
var spareListings = sync.Pool{New: func() any { return new(listing) }}

// enter puts the words of segment s, under a family's masks, into the group.
func (g *maskGroup) enter(ctx context.Context, f family, s int, columns [][]uint64, threads int) error {
	first := &g.numberings[f[0].mask]
	if g.layout == listed {
		l := spareListings.Get().(*listing)
		defer spareListings.Put(l)
		l.all(first, columns)
		g.directories[s][f[0].mask] = newDirectory([]listing{*l}, first.count)
		return nil
	}
	// No two threads may mark one row of bits.
	width := simd.BitColumns
	if threads == 1 {
		width = segmentColumns
	}
	runs := slices.Collect(slices.Chunk(columns, width))
	listings := make([]listing, len(f)*len(runs))
	err := parallel.For(ctx, threads, len(runs), func(r int) error {
		for m, l := range f.mark(g.bits, g.numberings, runs[r], s*segmentColumns+r*width) {
			listings[m*len(runs)+r] = l
		}
		return nil
	})
	for m, relative := range f {
		g.directories[s][relative.mask] = newDirectory(listings[m*len(runs):][:len(runs)], first.count)
	}
	return err
}
