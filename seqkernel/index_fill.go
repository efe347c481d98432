package seqkernel

import (
	"context"
	"slices"
	"sync"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/simd"
)

// piece is a part of a batch. Each group has numbered its words under its masks in turn,
// and padded them for its bits.
type piece struct {
	wordBatch
	numbers [][]uint32
}

// workspace is what one fill needs, kept for the next.
type workspace struct {
	numbers [1 << 18]uint32
	// The sums are zero between uses.
	simd.ListSums
	repeats repeatTally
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
		var batches []wordBatch
		for i, row := range rows {
			batches = w.repeats.appendBatches(batches, part.spell(row), sums[i])
		}
		for _, p := range part.postings {
			for b := 0; b < len(batches) && ctx.Err() == nil; b++ {
				p.accumulate(batches[b], uint32(first))
			}
		}
		// So many groups leave room for long pieces.
		for groups := range slices.Chunk(part.groups, 4) {
			w.accumulate(ctx, groups, batches, first)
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

// accumulate numbers as many words as there is room for, and then looks them up.
func (w *workspace) accumulate(ctx context.Context, groups []*maskGroup, batches []wordBatch, first int) {
	masks, padding := 0, simd.BitRowBlock*len(groups)
	for _, g := range groups {
		masks += len(g.masks)
	}
	var pieces []piece
	free := w.numbers[:]
	for b := 0; b < len(batches) && ctx.Err() == nil; b++ {
		for words := range slices.Chunk(batches[b].words, (len(w.numbers)-padding)/masks) {
			if len(words)*masks+padding > len(free) {
				w.lookUp(groups, pieces, first)
				pieces, free = pieces[:0], w.numbers[:]
			}
			p := piece{wordBatch{words, batches[b].times, batches[b].sums}, make([][]uint32, len(groups))}
			for n, g := range groups {
				p.numbers[n] = g.number(free, words)
				free = free[len(p.numbers[n]):]
			}
			pieces = append(pieces, p)
		}
	}
	if len(pieces) > 0 {
		w.lookUp(groups, pieces, first)
	}
}

// number returns the start of the buffer, filled for a piece.
func (g *maskGroup) number(buffer []uint32, words []uint64) []uint32 {
	for m := range g.numberings {
		g.numberings[m].number(buffer[m*len(words):], words)
	}
	count := len(words) * len(g.masks)
	buffer = buffer[:count+-count&(simd.BitRowBlock-1)]
	clear(buffer[count:])
	return buffer
}

func (w *workspace) lookUp(groups []*maskGroup, pieces []piece, first int) {
	for n, g := range groups {
		if g.bits != nil {
			g.bits.accumulate(pieces, n, first, g.masks[0].weight)
		}
	}
	end := first + len(pieces[0].sums)
	for left := first - first%segmentColumns; left < end; left += segmentColumns {
		from, to := max(first, left), min(end, left+segmentColumns)
		for _, p := range pieces {
			for n, g := range groups {
				for m, d := range g.directories[left/segmentColumns] {
					w.Add(d.start, d.entries, p.numbers[n][m*len(p.words):][:len(p.words)], g.numberings[m].base, p.times*g.masks[m].weight)
				}
			}
			sums := p.sums[from-first : to-first]
			for j, sum := range w.Sums[from-left : to-left][:len(sums)] {
				sums[j] += sum
			}
			clear(w.Sums[:min(segmentColumns, groups[0].columns-left)])
		}
	}
}
