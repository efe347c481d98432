package cli

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/matrixfile"
	"github.com/mercer/mercer/internal/shardfile"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/model"
)

// writeShard writes gram's part of the matrix. centering is set only for new items, whose
// rows are whole; a triangle is centred when it is merged.
func (g *gram) writeShard(ctx context.Context, space *model.Space, rows dataset, layout matrixfile.Layout, centering *kernel.Centering) error {
	digest, err := space.Digest()
	if err != nil {
		return err
	}
	h := shardfile.Header{Index: g.part.index, Format: string(g.format), Run: shardfile.Run{
		Kernel: space.Kernel(), Count: g.part.count, Height: len(layout.Rows), Width: len(layout.Columns), Triangle: len(g.against) == 0, Center: g.center,
	}}
	from, to := space.Shard(g.part.index, g.part.count)
	values := space.Triangle(ctx, from, to)
	sum := sha256.New()
	sum.Write(digest)
	if !h.Run.Triangle {
		for _, r := range rows.records {
			_, _ = fmt.Fprintf(sum, "%q%q%v", r.ID, r.Letters, r.Channels) // a hash never fails
		}
		if from, to = g.part.of(len(rows.IDs)); h.Index == 0 {
			h.Columns = layout.Columns
		}
		if g.skipped = -from; from < to {
			values = centered(space.CrossBlocks(ctx, rows.slice(from, to)), centering)
		} else {
			values = func(func(*mat.Dense, error) bool) {}
		}
	}
	if h.Run.Digest, h.From, h.Rows = [sha256.Size]byte(sum.Sum(nil)), from, layout.Rows[from:to]; layout.Targets != nil {
		h.Targets = layout.Targets[from:to]
	}
	if !standard(g.output) && shardfile.Finished(g.output, h) {
		g.note(g.output + " holds this shard already, and is kept")
		return nil
	}
	return g.writeExactly(g.output, func(w io.Writer) error {
		return shardfile.Write(w, h, func(yield func(*mat.Dense, error) bool) {
			for block, err := range values {
				if !yield(block, g.blame(err)) {
					return
				}
			}
		})
	})
}
