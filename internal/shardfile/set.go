package shardfile

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/matrixfile"
	"github.com/mercer/mercer/internal/parallel"
)

// Set is all the shards of one matrix.
type Set struct {
	Run
	shards []*shard
}

// Open checks that the files, of which there is at least one, are all the shards of a
// matrix and intact.
func Open(ctx context.Context, paths []string) (*Set, error) {
	set := &Set{}
	for _, path := range paths {
		s, err := openShard(path)
		if err != nil {
			return nil, err
		}
		if set.shards = append(set.shards, s); s.Run != set.shards[0].Run {
			return nil, fmt.Errorf("%s is from another run than %s, with %s; give the shards of one", path, paths[0], s.Run.difference(set.shards[0].Run))
		}
	}
	slices.SortStableFunc(set.shards, func(a, b *shard) int { return cmp.Compare(a.Index, b.Index) })
	set.Run = set.shards[0].Run
	if err := set.checkComplete(); err != nil {
		return nil, err
	}
	return set, parallel.For(ctx, 0, len(set.shards), func(i int) error { return set.shards[i].verify() })
}

func (r Run) difference(other Run) string {
	switch {
	case r.Kernel != other.Kernel:
		return fmt.Sprintf("the kernel %s and not %s", r.Kernel, other.Kernel)
	case r.Count != other.Count:
		return fmt.Sprintf("%d shards and not %d", r.Count, other.Count)
	}
	return "other data or options"
}

func (set *Set) checkComplete() error {
	const mostNamed = 10
	var missing []string
	next := 0
	skipTo := func(index int) {
		for ; next < index && len(missing) < mostNamed; next++ {
			missing = append(missing, strconv.Itoa(next+1))
		}
		next = index + 1
	}
	for i, s := range set.shards {
		if s.Index < next {
			return fmt.Errorf("%s and %s are both shard %d/%d; give each once", set.shards[i-1].path, s.path, s.Index+1, set.Count)
		}
		skipTo(s.Index)
	}
	if skipTo(set.Count); len(missing) > 0 {
		if set.Count-len(set.shards) > len(missing) {
			missing = append(missing, "...")
		}
		return fmt.Errorf("%d of %d shards are missing: %s; compute each with gram --shard I/%[2]d", set.Count-len(set.shards), set.Count, strings.Join(missing, ", "))
	}
	row := 0
	for i, s := range set.shards {
		if s.From != row || (i == set.Count-1 && s.end() != set.Height) {
			return fmt.Errorf("%s does not meet the shards beside it; compute all with one release", s.path)
		}
		row = s.end()
	}
	return nil
}

// Layout returns the ids, the targets if every shard has them, and the format that was asked for.
func (set *Set) Layout() matrixfile.Layout {
	first := set.shards[0]
	l := matrixfile.Layout{Format: matrixfile.Format(first.Format), Columns: first.Columns}
	for _, s := range set.shards {
		l.Rows, l.Targets = append(l.Rows, s.Rows...), append(l.Targets, s.Targets...)
	}
	if len(l.Targets) != len(l.Rows) {
		l.Targets = nil
	}
	if set.Triangle {
		l.Columns = l.Rows
	}
	return l
}

// Blocks yields the whole rows of the matrix, so many at a time, in one buffer.
// progress may be nil.
func (set *Set) Blocks(ctx context.Context, height int, progress func(stage string, done, total int64)) iter.Seq2[*mat.Dense, error] {
	return func(yield func(*mat.Dense, error) bool) {
		storage := bigmem.Make[float64](height * set.Width)
		for top := 0; top < set.Height; top += height {
			rows := min(height, set.Height-top)
			block := mat.NewDense(rows, set.Width, storage[:rows*set.Width])
			err := parallel.For(ctx, 0, len(set.shards), func(i int) error { return set.shards[i].contribute(block, top) })
			if !yield(block, err) || err != nil {
				return
			}
			if progress != nil {
				progress("merging", int64(top+rows), int64(set.Height))
			}
		}
	}
}

// contribute sets what the shard holds of a block that starts at row top: its own rows
// there, and of a triangle, the mirror image of its rows from there down.
func (s *shard) contribute(block *mat.Dense, top int) error {
	// So many rows are mirrored at once, to write whole cache lines.
	const together = 16
	height, width := block.Dims()
	bottom, from := top+height, max(top, s.From)
	if from >= s.end() || (!s.Run.Triangle && from >= bottom) {
		return nil
	}
	return use(s.path, func(f *os.File) error {
		raw, below := make([]byte, 8*width), make([]float64, together*height)
		read := func(dst []float64, row, column int) error {
			_, err := f.ReadAt(raw[:8*len(dst)], s.offset+8*(s.before(row)+int64(column)))
			for j := range dst {
				dst[j] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*j:]))
			}
			return err
		}
		for row := from; row < min(bottom, s.end()); row++ {
			if err := read(block.RawRowView(row - top)[:s.before(row+1)-s.before(row)], row, 0); err != nil {
				return err
			}
		}
		for first := from; s.Run.Triangle && first < s.end(); first += together {
			last := min(first+together, s.end())
			for row := first; row < last; row++ {
				if err := read(below[(row-first)*height:][:min(row, bottom)-top], row, top); err != nil {
					return err
				}
			}
			for i := range min(last, bottom) - top {
				values := block.RawRowView(i)
				for row := max(first, top+i+1); row < last; row++ {
					values[row] = below[(row-first)*height+i]
				}
			}
		}
		return nil
	})
}
