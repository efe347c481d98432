package tskernel

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/kernel"
)

// explicit is the dot product of features, on series that pass a check.
type explicit struct {
	dot   kernel.Kernel[Series]
	check func(Series) error
}

func newExplicit(features func(Series) []float64, check func(Series) error) explicit {
	return explicit{kernel.Map(kernel.Linear(), features), check}
}

func (e explicit) checkAll(all ...Series) error {
	for _, s := range all {
		if err := s.Validate(); err != nil {
			return err
		}
		if err := e.check(s); err != nil {
			return err
		}
	}
	return nil
}

func (e explicit) Eval(x, z Series) float64 {
	if e.checkAll(x, z) != nil {
		return math.NaN()
	}
	return e.dot.Eval(x, z)
}

func (e explicit) Prepare(ctx context.Context, columns []Series, opts kernel.Options) (kernel.Columns[Series], error) {
	if err := e.checkAll(columns...); err != nil {
		return nil, err
	}
	prepared, err := kernel.Prepare(ctx, e.dot, columns, opts)
	return explicitColumns{e, prepared}, err
}

type explicitColumns struct {
	explicit
	prepared kernel.Columns[Series]
}

func (c explicitColumns) Fill(ctx context.Context, dst *mat.Dense, rows []Series, first int) error {
	if err := c.checkAll(rows...); err != nil {
		return err
	}
	return c.prepared.Fill(ctx, dst, rows, first)
}
