package cli

import (
	"context"
	"iter"
	"os"
	"slices"

	"github.com/mercer/mercer/internal/matrixfile"
	"github.com/mercer/mercer/model"
)

// A training matrix is loaded if it takes at most wholeShare of the budget, and is
// otherwise read through a cache of cacheShare. Other matrices are read once.
const wholeShare, cacheShare, streamShare = 0.6, 0.4, 0.1

// withMatrix adds the precomputed matrix to the items, or makes items of its rows.
// columns are as for load.
func (j *job) withMatrix(d dataset, columns []string) (dataset, error) {
	training, left, share := columns == nil, float64(j.budget.left()), streamShare
	if training {
		share = wholeShare
	}
	err := j.read(j.precomputed, func(f *os.File) error {
		m, err := matrixfile.Read(f, int64(share*left))
		if err != nil {
			return err
		}
		if err := j.atExit(m.Close); err != nil {
			return err
		}
		if d.records == nil {
			if j.budget.spend(float64(m.Height) * record{}.weight()); j.budget.check("") != nil {
				return j.budget.check("just holding its ids")
			}
			all := slices.Repeat([]record{{path: j.precomputed}}, m.Height)
			for i, id := range m.Rows {
				all[i].ID = id
			}
			d = j.newDataset(all, 0)
		}
		if training {
			columns = d.IDs
		}
		if err := m.Arrange(d.IDs, columns); err != nil || !training {
			d.matrix = m
			j.budget.spend(min(m.Bytes(), share*left))
			return err
		}
		held := m.Bytes()
		if m.InMemory() {
			j.plan("the given matrix is held, in " + size(held))
		} else {
			held = max(cacheShare*left, 16*float64(m.Width))
			j.plan("the given matrix of " + size(m.Bytes()) + " stays on disk, and is read through a cache of " + size(held))
		}
		j.budget.spendOnMatrix(held, m.Bytes())
		d.Gram, err = m.Gram(int64(held))
		return err
	})
	return d, err
}

// rows yields the precomputed rows of the items from to to, in batches.
func (d dataset) rows(ctx context.Context, from, to int) iter.Seq2[model.Data, error] {
	return func(yield func(model.Data, error) bool) {
		height := min(max(1, batchBytes/(8*d.matrix.Width)), batchItems)
		for top := from; top < to; top += height {
			end := min(to, top+height)
			block, err := d.matrix.Block(ctx, top, end)
			if !yield(model.Data{IDs: d.IDs[top:end], Precomputed: block}, err) || err != nil {
				return
			}
		}
	}
}
