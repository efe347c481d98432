package ridge_test

import (
	"context"
	"fmt"
	"log"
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

func ExampleClassify() {
	ctx := context.Background()
	rows, err := kernel.Cached(ctx, kernel.Linear(), [][]float64{{1}, {2}, {8}, {9}}, 1<<20, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	c, err := ridge.Classify(ctx, rows, []string{"small", "small", "large", "large"}, ridge.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// These are the kernel values of 7 against the four items.
	fmt.Println(c.Predict([]float64{7, 14, 56, 63}))
	// Output: large
}

func ExampleRegress() {
	ctx, k := context.Background(), kernel.Linear()
	items := [][]float64{{1}, {2}, {3}, {4}}
	rows, err := kernel.Cached(ctx, k, items, 1<<20, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	line, err := ridge.Regress(ctx, rows, []float64{3, 5, 7, 9}, ridge.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cross, err := kernel.Cross(ctx, k, [][]float64{{10}}, items, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", line.Value(cross.RawRowView(0)))
	// Output: 21.00
}
