package seqkernel

import (
	"context"
	"slices"
	"sync"
	"unsafe"

	"gonum.org/v1/gonum/mat"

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
	// up than a list. Its directories hold only a column's repeats.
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
type index []indexPart

// indexPart serves one vocabulary.
type indexPart struct {
	vocabulary
	groups []*maskGroup
}

// maskGroup is some masks of one weight and layout.
type maskGroup struct {
	layout
	masks   []mask
	columns int
	// A hashed group has postings for each mask. The others have a numbering for
	// each, and a directory for each segment and mask.
	postings    []postings
	numberings  []numbering
	directories [][]directory
	bits        *bitIndex
}

func newIndex(ctx context.Context, vocabularies []vocabulary, columns [][]byte, threads int) (x index, err error) {
	for _, v := range vocabularies {
		part := indexPart{vocabulary: v}
		words, err := parallel.Map(ctx, threads, columns, v.spell)
		if err != nil {
			return nil, err
		}
		var tasks []func()
		for _, m := range v.masks {
			part.add(m, v.layout(m, float64(totalLength(words)), len(columns)))
		}
		for _, g := range slices.Backward(part.groups) {
			tasks = append(tasks, g.plan(v, words)...)
		}
		if err := parallel.For(ctx, threads, len(tasks), func(t int) error { tasks[t](); return nil }); err != nil {
			return nil, err
		}
		x = append(x, part)
	}
	return x, nil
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

// plan returns the tasks that fill the group, which may run side by side.
func (g *maskGroup) plan(v vocabulary, columns [][]uint64) (tasks []func()) {
	if g.layout == hashed {
		g.postings = make([]postings, len(g.masks))
		for i, m := range g.masks {
			tasks = append(tasks, func() { g.postings[i] = newPostings(m.keep, columns) })
		}
		return tasks
	}
	g.columns = len(columns)
	next := uint32(1)
	for i, m := range g.masks {
		g.numberings = append(g.numberings, v.numbering(m, next))
		next += g.numberings[i].count
	}
	if g.layout == dense {
		g.bits = newBitIndex(int(next), len(columns))
	}
	for segment := range slices.Chunk(columns, segmentColumns) {
		left, directories := len(g.directories)*segmentColumns, make([]directory, len(g.masks))
		g.directories = append(g.directories, directories)
		var mark func(int, []uint32) []uint32
		if g.bits != nil {
			mark = func(column int, numbers []uint32) []uint32 { return g.bits.mark(left+column, numbers) }
		}
		for i := range directories {
			tasks = append(tasks, func() { directories[i] = newDirectory(&g.numberings[i], segment, mark) })
		}
	}
	return tasks
}

// piece is some words of a row, numbered under each mask of a group in turn and
// padded for the bit index, with the row's sums.
type piece struct {
	numbers []uint32
	words   int
	sums    []uint64
}

// workspace is what one fill needs, kept for the next.
type workspace struct {
	numbers [1 << 17]uint32
	// The sums are zero between uses.
	simd.ListSums
}

const workspaceBytes = float64(unsafe.Sizeof(workspace{}))

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// fill keeps integer sums in dst's own memory until they are complete.
func (x index) fill(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
	dst.Zero()
	sums := make([][]uint64, len(rows))
	for i := range sums {
		row := dst.RawRowView(i)
		sums[i] = unsafe.Slice((*uint64)(unsafe.Pointer(&row[0])), len(row))
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	for _, part := range x {
		words := part.spellAll(rows)
		for _, g := range part.groups {
			g.accumulate(ctx, w, sums, words, first)
		}
	}
	for i, row := range sums {
		values := dst.RawRowView(i)[:len(row)]
		for j, sum := range row {
			values[j] = float64(sum)
		}
	}
	return ctx.Err()
}

func (g *maskGroup) accumulate(ctx context.Context, w *workspace, sums, rows [][]uint64, first int) {
	var pieces []piece
	free := w.numbers[:]
	for i := 0; i < len(rows) && ctx.Err() == nil; i++ {
		for m := range g.postings {
			g.postings[m].accumulate(sums[i], rows[i], g.masks[m], uint32(first))
		}
		if g.layout == hashed {
			continue
		}
		for words := range slices.Chunk(rows[i], (len(w.numbers)-simd.BitRowBlock)/len(g.masks)) {
			count := len(words) * len(g.masks)
			padded := count + -count&(simd.BitRowBlock-1)
			if padded > len(free) {
				g.lookUp(w, pieces, first)
				pieces, free = pieces[:0], w.numbers[:]
			}
			for m := range g.numberings {
				g.numberings[m].number(free[m*len(words):], words)
			}
			clear(free[count:padded])
			pieces, free = append(pieces, piece{free[:padded], len(words), sums[i]}), free[padded:]
		}
	}
	if len(pieces) > 0 {
		g.lookUp(w, pieces, first)
	}
}

func (g *maskGroup) lookUp(w *workspace, pieces []piece, first int) {
	weight, end := g.masks[0].weight, first+len(pieces[0].sums)
	if g.bits != nil {
		g.bits.accumulate(pieces, first, weight)
	}
	for left := first - first%segmentColumns; left < end; left += segmentColumns {
		from, to := max(first, left), min(end, left+segmentColumns)
		for _, p := range pieces {
			for m, d := range g.directories[left/segmentColumns] {
				w.Add(d.start, d.entries, p.numbers[m*p.words:][:p.words], g.numberings[m].base, weight)
			}
			sums := p.sums[from-first : to-first]
			for j, sum := range w.Sums[from-left : to-left][:len(sums)] {
				sums[j] += sum
			}
			clear(w.Sums[:min(segmentColumns, g.columns-left)])
		}
	}
}
