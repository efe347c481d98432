package svm

// Sequential minimal optimisation with the second-order choice of pairs of Fan,
// Chen and Lin (2005), and shrinking. It departs from the paper in folding each
// label's sign into its coefficient, so every formulation is the one problem
//
//	maximise  target . v - v' K v / 2   with low <= v <= high and sum(v) fixed.
//
// An iteration reads two rows and makes two passes over the active variables.

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

const (
	// minCurvature stands in for a curvature that is not positive. The step then
	// runs to a bound, which still improves the objective.
	minCurvature = 1e-12
	// shrinkInterval is the number of iterations between shrinkings.
	shrinkInterval = 50
)

type variable struct {
	item              int
	target, low, high float64
	value             float64
}

type solver struct {
	gram      kernel.Rows
	variables []variable
	// ids names the variables that are still being optimised; pool has the
	// figures of each.
	ids  []int
	pool simd.Pool
}

func solve(ctx context.Context, gram kernel.Rows, variables []variable, opts Options) (Machine, error) {
	s := solver{gram: gram, variables: slices.DeleteFunc(variables, func(v variable) bool { return v.low == v.high })}
	tolerance := cmp.Or(opts.Tolerance, 1e-3)
	limit := cmp.Or(opts.MaxIterations, max(10_000_000, 100*len(variables)))
	// A round ends when the active variables are optimal; then all are checked.
	for iterations := 0; ; {
		if err := s.activateAll(ctx); err != nil {
			return Machine{}, err
		}
		extremes := s.pool.Extremes()
		if converged := extremes.Gap() < tolerance; converged || iterations >= limit {
			return s.machine(extremes, iterations, converged)
		}
		done, err := s.optimise(ctx, tolerance, limit-iterations)
		if err != nil {
			return Machine{}, err
		}
		iterations += done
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
			if extremes = s.pool.Extremes(); extremes.Gap() >= tolerance {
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
	up.value, down.value = min(up.value+step, up.high), max(down.value-step, down.low)
	// Landing exactly on a bound is what marks a variable as being there.
	if step == roomUp {
		up.value = up.high
	}
	if step == roomDown {
		down.value = down.low
	}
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

var errOverflow = errors.New("svm: the kernel values times C overflow; normalise the kernel or lower C")

// shrink sets aside the variables at a bound that no pair would now move.
func (s *solver) shrink(e simd.Extremes) {
	kept := 0
	for t, id := range s.ids {
		v, g := &s.variables[id], s.pool.Gradient[t]
		if (v.value == v.high && g > e.High) || (v.value == v.low && g < e.Low) {
			continue
		}
		s.ids[kept] = id
		s.pool.Move(kept, t)
		kept++
	}
	s.ids = s.ids[:kept]
	s.pool.Resize(kept)
}

// activateAll brings every variable back, with a gradient computed afresh.
func (s *solver) activateAll(ctx context.Context) error {
	diagonal := s.gram.Diagonal()
	fitted := make([]float64, len(diagonal))
	for _, v := range s.variables {
		if v.value == 0 {
			continue
		}
		row, err := s.row(ctx, v.item)
		if err != nil {
			return err
		}
		simd.Axpy(fitted, v.value, row)
	}
	s.ids = s.ids[:0]
	s.pool.Resize(len(s.variables))
	for t, v := range s.variables {
		s.ids = append(s.ids, t)
		s.pool.Item[t], s.pool.Diagonal[t], s.pool.Gradient[t] = v.item, diagonal[v.item], v.target-fitted[v.item]
		s.pool.Allow(t, v.value < v.high, v.value > v.low)
		if !(math.Abs(s.pool.Gradient[t]) < 1e150) {
			return errOverflow
		}
	}
	return nil
}

// machine reads off the solution while all variables are active.
func (s *solver) machine(e simd.Extremes, iterations int, converged bool) (Machine, error) {
	m := Machine{Iterations: iterations, Converged: converged}
	free := 0
	for t, v := range s.variables {
		g := s.pool.Gradient[t]
		m.Objective -= v.value * (v.target + g) / 2
		if v.low < v.value && v.value < v.high {
			m.Bias += g
			free++
		}
		switch last := len(m.Index) - 1; {
		case v.value == 0:
		case last >= 0 && m.Index[last] == v.item:
			m.Coef[last] += v.value
		default:
			m.Index, m.Coef = append(m.Index, v.item), append(m.Coef, v.value)
		}
	}
	switch {
	case free > 0:
		m.Bias /= float64(free)
	case math.IsInf(e.High, 0):
		m.Bias = e.Low
	default:
		m.Bias = (e.High + e.Low) / 2
	}
	if math.IsNaN(m.Objective+m.Bias) || math.IsInf(m.Objective+m.Bias, 0) {
		return Machine{}, errOverflow
	}
	return m, nil
}
