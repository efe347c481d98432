package svm

// Sequential minimal optimisation with the second-order choice of pairs of Fan,
// Chen and Lin (2005), and shrinking. An iteration reads two rows and makes two
// passes over the active variables.

import (
	"context"
	"errors"
	"math"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

const (
	// minCurvature stands in for a curvature that is not positive. The step then
	// runs to a bound, which still improves the objective.
	minCurvature = 1e-12
	// shrinkInterval is the number of iterations between shrinkings.
	shrinkInterval = 50
	// Whole rows stream from memory faster than a part of one is gathered, and shrinking
	// ends in reading the row of every support vector again. It waits for so many
	// iterations a support vector, which many machines never reach.
	wholeIterations = 3
)

type solver struct {
	problem
	gram kernel.Rows
	// ids names the variables that are still being optimised; pool has the
	// figures of each.
	ids  []int
	pool simd.Pool
	// support counts the variables that are not 0, while the pool is whole.
	support int
}

func (s *solver) solveWhole(ctx context.Context) (Machine, error) {
	// A round ends when the active variables are optimal; then all are checked.
	for iterations := 0; ; {
		if !s.pool.Whole {
			if err := s.activateAll(ctx); err != nil {
				return Machine{}, err
			}
		}
		extremes := s.pool.Extremes()
		if converged := extremes.Gap() < s.tolerance; converged || iterations >= s.limit {
			return s.machine(s.pool.Gradient, s.bias(s.pool.Gradient, extremes), iterations, converged)
		}
		done, err := s.optimise(ctx, s.tolerance, s.limit-iterations)
		if err != nil {
			return Machine{}, err
		}
		if iterations += done; done == 0 {
			return Machine{}, errOverflow
		}
	}
}

// optimise improves the active variables until they are within tolerance.
func (s *solver) optimise(ctx context.Context, tolerance float64, limit int) (int, error) {
	var extremes simd.Extremes
	for iteration := 0; ; iteration++ {
		if iteration%shrinkInterval == 0 {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			if iteration == 0 {
				extremes = s.pool.Extremes()
			}
			if extremes.Gap() >= tolerance && (!s.pool.Whole || iteration > wholeIterations*s.support) {
				s.shrink(extremes)
				extremes = s.pool.Extremes()
			}
		}
		if !(extremes.Gap() >= tolerance) || iteration == limit {
			return iteration, nil
		}
		var err error
		if extremes, err = s.step(ctx, extremes); err != nil {
			return 0, err
		}
	}
}

// step raises the variable with the highest gradient, and lowers the one that
// gains most with it.
func (s *solver) step(ctx context.Context, e simd.Extremes) (simd.Extremes, error) {
	p, i := &s.pool, e.Top
	rowI, err := s.row(ctx, p.Item[i])
	if err != nil {
		return e, err
	}
	j := p.Partner(i, rowI, minCurvature)
	if j < 0 {
		return e, errOverflow
	}
	rowJ, err := s.row(ctx, p.Item[j])
	if err != nil {
		return e, err
	}
	up, down := &s.variables[s.ids[i]], &s.variables[s.ids[j]]
	curvature := max(p.Diagonal[i]+p.Diagonal[j]-2*rowI[p.Item[j]], minCurvature)
	roomUp, roomDown := up.high-up.value, down.value-down.low
	step := min((p.Gradient[i]-p.Gradient[j])/curvature, roomUp, roomDown)
	s.support -= up.supports() + down.supports()
	up.value, down.value = min(up.value+step, up.high), max(down.value-step, down.low)
	// Landing exactly on a bound is what marks a variable as being there.
	if step == roomUp {
		up.value = up.high
	}
	if step == roomDown {
		down.value = down.low
	}
	s.support += up.supports() + down.supports()
	p.Allow(i, up.value < up.high, up.value > up.low)
	p.Allow(j, down.value < down.high, down.value > down.low)
	return p.Step(step, rowJ), nil
}

// row checks a row's length, which the vector passes take on trust.
func (s *solver) row(ctx context.Context, item int) ([]float64, error) {
	row, err := s.gram.Row(ctx, item)
	if err == nil && len(row) != len(s.gram.Diagonal()) {
		err = errors.New("svm: a row is not as long as the diagonal")
	}
	return row, err
}

// shrink sets aside the variables at a bound that no pair would now move.
func (s *solver) shrink(e simd.Extremes) {
	kept := 0
	for t, id := range s.ids {
		v, g := &s.variables[id], s.pool.Gradient[t]
		if v.low == v.high || (v.value == v.high && g > e.High) || (v.value == v.low && g < e.Low) {
			continue
		}
		s.ids[kept] = id
		s.pool.Move(kept, t)
		kept++
	}
	s.ids, s.pool.Whole = s.ids[:kept], s.pool.Whole && kept == len(s.ids)
	s.pool.Resize(kept)
}

// fit returns the matrix times the variables, computed afresh.
func (s *solver) fit(ctx context.Context) ([]float64, error) {
	fitted := make([]float64, len(s.gram.Diagonal()))
	for _, v := range s.variables {
		if v.value == 0 {
			continue
		}
		row, err := s.row(ctx, v.item)
		if err != nil {
			return nil, err
		}
		simd.Axpy(fitted, v.value, row)
	}
	return fitted, nil
}

func (s *solver) activateAll(ctx context.Context) error {
	fitted, err := s.fit(ctx)
	if err != nil {
		return err
	}
	s.ids, s.support, s.pool.Whole = s.ids[:0], s.supportVectors(), len(s.variables) == len(fitted)
	for id, v := range s.variables {
		s.ids, s.pool.Whole = append(s.ids, id), s.pool.Whole && v.item == id
	}
	return s.activate(s.ids, fitted)
}

// activate makes some variables the active ones.
func (s *solver) activate(ids []int, fitted []float64) error {
	diagonal := s.gram.Diagonal()
	s.ids = append(s.ids[:0], ids...)
	s.pool.Resize(len(ids))
	for t, id := range ids {
		v := &s.variables[id]
		s.pool.Item[t], s.pool.Diagonal[t], s.pool.Gradient[t] = v.item, diagonal[v.item], v.target-fitted[v.item]
		s.pool.Allow(t, v.value < v.high, v.value > v.low)
		if !(math.Abs(s.pool.Gradient[t]) < 1e150) {
			return errOverflow
		}
	}
	return nil
}
