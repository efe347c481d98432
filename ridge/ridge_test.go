package ridge_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/ridge"
)

// naive solves (K + penalty I) c + b = y with c summing to zero.
func naive(k kernel.Kernel[[]float64], points [][]float64, values []float64, penalty float64, x []float64) float64 {
	n := len(points)
	system := mat.NewDense(n+1, n+1, nil)
	for i, p := range points {
		for j, q := range points {
			system.Set(i, j, k.Eval(p, q))
		}
		system.Set(i, i, system.At(i, i)+penalty)
		system.Set(i, n, 1)
		system.Set(n, i, 1)
	}
	var solution mat.VecDense
	if err := solution.SolveVec(system, mat.NewVecDense(n+1, append(slices.Clone(values), 0))); err != nil {
		panic(err)
	}
	sum := solution.AtVec(n)
	for i, p := range points {
		sum += solution.AtVec(i) * k.Eval(x, p)
	}
	return sum
}

func TestLeaveOneOutEqualsRefitting(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		n, seed := rapid.IntRange(3, 20).Draw(t, "items"), rapid.Uint64().Draw(t, "seed")
		points, values := testkit.Points(seed, n, 3), testkit.Points(seed+1, 1, n)[0]
		k := rapid.SampledFrom([]kernel.Kernel[[]float64]{kernel.Linear(), testkit.Value(kernel.Gaussian(1))}).Draw(t, "kernel")
		penalties, errs := []float64{0.01, 0.5, 20}, make([]float64, 3)
		for p, penalty := range penalties {
			for i, x := range points {
				guess := naive(k, slices.Delete(slices.Clone(points), i, i+1), slices.Delete(slices.Clone(values), i, i+1), penalty, x)
				errs[p] += (values[i] - guess) * (values[i] - guess) / float64(n)
			}
		}
		best := floats.MinIdx(errs)
		rows, gram := testkit.Rows(k, points)
		got := testkit.Value(ridge.Regress(t.Context(), rows, values, ridge.Options{Penalties: penalties}))
		testkit.Relative(t, testkit.Vector(got.Penalty, got.LeaveOneOut, got.Value(gram.RawRowView(1))),
			testkit.Vector(penalties[best], errs[best], naive(k, points, values, penalties[best], points[1])), 1e-8)
	})
}

func TestClassifierRegressesOnSigns(t *testing.T) {
	points, labels := testkit.Points(1, 6, 2), []string{"b", "a", "c", "a", "b", "c"}
	rows, gram := testkit.Rows(kernel.Linear(), points)
	c := testkit.Value(ridge.Classify(t.Context(), rows, labels, ridge.Options{Penalties: []float64{2}}))
	want := naive(kernel.Linear(), points, []float64{1, -1, -1, -1, 1, -1}, 2, points[3])
	testkit.Relative(t, testkit.Vector(c.Scores(gram.RawRowView(3))[1]), testkit.Vector(want), 1e-12)
	testkit.Refusals(t, map[string]error{
		"penalty must": testkit.Err(ridge.Classify(t.Context(), rows, labels, ridge.Options{Penalties: []float64{0}})),
		"for 6 items":  testkit.Err(ridge.Regress(t.Context(), rows, nil, ridge.Options{})),
	})
}
