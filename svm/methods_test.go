package svm_test

import (
	"context"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/svm"
)

type batched struct{ *explicit.Dense }

func (batched) Batched() bool { return true }

func TestEveryMethodFindsTheSameMachine(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 60).Draw(t, "items")
		points := testkit.Points(rapid.Uint64().Draw(t, "seed"), n, rapid.SampledFrom([]int{3, 40}).Draw(t, "features"))
		opts := svm.Options{
			C:         rapid.SampledFrom([]float64{0.01, 1}).Draw(t, "C"),
			Weights:   rapid.SliceOfN(rapid.SampledFrom([]float64{1, 0, 2.5}), n, n).Draw(t, "weights"),
			Tolerance: 1e-6, MaxIterations: 3e7,
		}
		opts.Weights[0], opts.Weights[1] = 1, 1
		labels, task := noisyLabels(points), rapid.SampledFrom([]string{"classify", "regress", "novelty"}).Draw(t, "task")
		stored, gram := testkit.Rows(kernel.Linear(), points)
		// Where no variable is between its bounds the bias is not unique, but the primal objective is.
		outcome := func(rows kernel.Rows) mat.Matrix {
			m := train(t.Context(), task, rows, labels, opts)
			if !m.Converged {
				t.Fatalf("%T did not converge", rows)
			}
			values := []float64{m.Objective, 0}
			for i, y := range labels {
				f := m.Value(gram.RawRowView(i))
				values = append(values, f-m.Bias)
				values[1] += opts.Weights[i] * map[string]float64{
					"classify": opts.C * max(0, 1-y*f), "regress": opts.C * max(0, y-f-0.1, f-y-0.1), "novelty": max(0, -f) + 0.3*m.Bias,
				}[task]
			}
			return testkit.Vector(values...)
		}
		want, dense := outcome(stored), explicit.NewDense(points, 0)
		for _, rows := range []kernel.Rows{testkit.Value(kernel.Cached(t.Context(), kernel.Linear(), points, int64(8*n*12), kernel.Options{})), dense, batched{dense}} {
			testkit.Absolute(t, outcome(rows), want, 2e-3)
		}
	})
}

func TestMachinesShareTheRowsOfACache(t *testing.T) {
	const n, classes = 600, 6
	points, labels := testkit.Points(1, n, classes), make([]int, n)
	for i, p := range points {
		labels[i] = floats.MaxIdx(p)
	}
	stored, gram := testkit.Rows(gaussian, points)
	fetches := func(train func(kernel.Rows)) (count int) {
		train(testkit.Value(kernel.OnDemand(stored.Diagonal(), 8*n*100, func(_ context.Context, i int, row []float64) error {
			count += copy(row, gram.RawRowView(i)) / n
			return nil
		})))
		return count
	}
	opts := svm.Options{C: 0.3, Threads: 1}
	want := testkit.Value(svm.Classify(t.Context(), stored, labels, opts))
	together, apart := fetches(func(rows kernel.Rows) {
		got := testkit.Value(svm.Classify(t.Context(), rows, labels, opts))
		testkit.Absolute(t, testkit.Vector(got.Scores(gram.RawRowView(0))...), testkit.Vector(want.Scores(gram.RawRowView(0))...), 5e-3)
	}), 0
	for class := range classes {
		binary := make([]int, n)
		for i, label := range labels {
			binary[i] = min(1, max(label-class, class-label))
		}
		apart += fetches(func(rows kernel.Rows) { testkit.Value(svm.Classify(t.Context(), rows, binary, opts)) })
	}
	if t.Log(together, apart); together >= apart {
		t.Errorf("%d rows were fetched for the machines together, and %d for each alone", together, apart)
	}
}

func train(ctx context.Context, task string, rows kernel.Rows, labels []float64, opts svm.Options) svm.Machine {
	switch task {
	case "regress":
		return testkit.Value(svm.Regress(ctx, rows, labels, 0.1, opts))
	case "novelty":
		return testkit.Value(svm.OneClass(ctx, rows, 0.3, opts))
	}
	return testkit.Value(svm.Classify(ctx, rows, labels, opts)).Machines[0]
}
