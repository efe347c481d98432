package cli

import (
	"os"
	"slices"

	"github.com/mercer/mercer/internal/matrixfile"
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
			j.budget.spendShare(min(m.Bytes(), share*left+batchBytes), m.Bytes())
			return err
		}
		held, cache := m.Bytes(), max(int64(cacheShare*left), 16*int64(m.Width))
		if m.InMemory() {
			j.plan("the given matrix is held, in " + size(held))
		} else {
			// The SVM holds a quarter as much again as the cache.
			held = 1.25 * float64(cache)
			j.plan("the given matrix of " + size(m.Bytes()) + " stays on disk, and is read through a cache of " + size(float64(cache)))
		}
		j.budget.spendShare(held, m.Bytes())
		d.Gram, err = m.Gram(cache)
		return err
	})
	return d, err
}
