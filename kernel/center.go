package kernel

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/parallel"
)

// Centering moves the origin of feature space to the mean of a training set.
type Centering struct {
	// Means holds each training item's mean value against the training set.
	Means []float64
	// Mean is the mean of the whole training matrix.
	Mean float64
}

// NewCentering measures the means of a training matrix.
func NewCentering(ctx context.Context, gram Rows, opts Options) (Centering, error) {
	n := len(gram.Diagonal())
	means := make([]float64, n)
	meter := parallel.NewMeter(int64(n), opts.Progress)
	err := parallel.For(ctx, opts.Threads, n, func(i int) error {
		row, err := gram.Row(ctx, i)
		means[i] = linalg.Mean(row)
		meter.Add(1)
		return err
	})
	if err != nil {
		return Centering{}, err
	}
	return Centering{Means: means, Mean: linalg.Mean(means)}, nil
}

// Apply centres m in place. Its columns are the training items; its rows are
// the training items or new ones, which are centred by the training means.
func (c Centering) Apply(m *mat.Dense) error {
	rows, columns := m.Dims()
	if columns != len(c.Means) {
		return fmt.Errorf("kernel: cannot centre %d columns by the means of %d items", columns, len(c.Means))
	}
	for i := range rows {
		row := m.RawRowView(i)
		rowMean := linalg.Mean(row)
		for j := range row {
			// Adding the two means first keeps a symmetric matrix symmetric.
			row[j] += c.Mean - (rowMean + c.Means[j])
		}
	}
	return nil
}
