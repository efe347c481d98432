package svm_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/svm"
)

var gaussian = testkit.Value(kernel.Gaussian(1.5))

// noisyLabels follow the first coordinate, but for every seventh item.
func noisyLabels(points [][]float64) []float64 {
	labels := make([]float64, len(points))
	for i, p := range points {
		if labels[i] = math.Copysign(1, p[0]); i%7 == 0 {
			labels[i] = -labels[i]
		}
	}
	labels[0], labels[1] = 1, -1
	return labels
}

func coefficients(m svm.Machine, n int) []float64 {
	all := make([]float64, n)
	for s, i := range m.Index {
		all[i] = m.Coef[s]
	}
	return all
}

// The Karush-Kuhn-Tucker conditions define the solution, whatever found it.
func TestClassifierMeetsTheOptimalityConditions(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 150).Draw(t, "items")
		points := testkit.Points(rapid.Uint64().Draw(t, "seed"), n, 3)
		k := rapid.SampledFrom([]kernel.Kernel[[]float64]{gaussian, kernel.Linear(), kernel.Transform(kernel.Linear(), math.Sin)}).Draw(t, "kernel")
		opts := svm.Options{
			C:         rapid.SampledFrom([]float64{0.01, 1, 30}).Draw(t, "C"),
			Weights:   rapid.SliceOfN(rapid.SampledFrom([]float64{1, 0, 2.5}), n, n).Draw(t, "weights"),
			Tolerance: 1e-6,
		}
		opts.Weights[0], opts.Weights[1] = 1, 1
		rows, gram := testkit.Rows(k, points)
		labels := noisyLabels(points)
		m := testkit.Value(svm.Classify(t.Context(), rows, labels, opts)).Machines[0]
		coef := coefficients(m, n)
		for i, y := range labels {
			alpha, bound, margin := y*coef[i], opts.C*opts.Weights[i], y*m.Value(gram.RawRowView(i))
			if alpha < 0 || alpha > bound || (alpha > 0 && margin > 1+1e-6) || (alpha < bound && margin < 1-1e-6) {
				t.Fatalf("item %d: alpha %v of %v at margin %v", i, alpha, bound, margin)
			}
		}
		v := mat.NewVecDense(n, coef)
		testkit.Absolute(t, testkit.Vector(floats.Sum(coef), m.Objective), testkit.Vector(0, mat.Inner(v, gram, v)/2-floats.Dot(coef, labels)), 1e-7)
		if !m.Converged {
			t.Fatal("not converged")
		}
	})
}

func TestManyClassesAreEachAgainstTheRest(t *testing.T) {
	points := testkit.Points(1, 90, 4)
	labels := make([]int, len(points))
	for i, p := range points {
		labels[i] = floats.MaxIdx(p)
	}
	rows, gram := testkit.Rows(gaussian, points)
	opts := svm.Options{C: 100, Threads: 3}
	all := testkit.Value(svm.Classify(t.Context(), rows, labels, opts))
	for c := range all.Classes {
		binary := make([]int, len(labels))
		for i, label := range labels {
			if label == c {
				binary[i] = 1
			}
		}
		if !reflect.DeepEqual(testkit.Value(svm.Classify(t.Context(), rows, binary, opts)).Machines[0], all.Machines[c]) {
			t.Errorf("class %d differs from its own two-class machine", c)
		}
	}
	for i, label := range labels {
		if got := all.Predict(gram.RawRowView(i)); got != label {
			t.Errorf("item %d of class %d was put in %d", i, label, got)
		}
	}
	if short := gram.RawRowView(1)[:2]; !floats.HasNaN(all.Scores(short)) || all.Predict(short) != 0 {
		t.Errorf("a short row has the scores %v", all.Scores(short))
	}
}

func TestIterationCapIsReported(t *testing.T) {
	points := testkit.Points(1, 80, 3)
	rows, _ := testkit.Rows(gaussian, points)
	m := testkit.Value(svm.Classify(t.Context(), rows, noisyLabels(points), svm.Options{MaxIterations: 5})).Machines[0]
	if m.Converged || m.Iterations != 5 {
		t.Errorf("converged %v after %d iterations", m.Converged, m.Iterations)
	}
}

func TestWeights(t *testing.T) {
	labels := []string{"a", "b", "b", "b"}
	if got := svm.BalancedWeights(labels); !slices.Equal(got, []float64{2, 2.0 / 3, 2.0 / 3, 2.0 / 3}) {
		t.Errorf("balanced: %v", got)
	}
	if got := svm.ClassWeights(labels, map[string]float64{"a": 5}); !slices.Equal(got, []float64{5, 1, 1, 1}) {
		t.Errorf("by class: %v", got)
	}
}

func TestRefusals(t *testing.T) {
	ctx := t.Context()
	rows, _ := testkit.Rows(kernel.Linear(), [][]float64{{1}, {2}})
	classify := func(opts svm.Options, labels ...int) error { return testkit.Err(svm.Classify(ctx, rows, labels, opts)) }
	testkit.Refusals(t, map[string]error{
		"1 labels for 2":   classify(svm.Options{}, 1),
		"two classes":      classify(svm.Options{Weights: []float64{1, 0}}, 1, 2),
		"C must be":        classify(svm.Options{C: math.NaN()}, 1, 2),
		"has weight -1":    classify(svm.Options{Weights: []float64{1, -1}}, 1, 2),
		"label is NaN":     testkit.Err(svm.Classify(ctx, rows, []float64{1, math.NaN()}, svm.Options{})),
		"epsilon must":     testkit.Err(svm.Regress(ctx, rows, []float64{1, 2}, -1, svm.Options{})),
		"item 1 is +Inf":   testkit.Err(svm.Regress(ctx, rows, []float64{1, math.Inf(1)}, 0, svm.Options{})),
		"nu must be in (0": testkit.Err(svm.OneClass(ctx, rows, 2, svm.Options{})),
	})
}

func TestWarmStartReachesTheSameSolutionSooner(t *testing.T) {
	points := testkit.Points(1, 200, 3)
	rows, _ := testkit.Rows(gaussian, points)
	train := func(c float64, start ...svm.Machine) (svm.Machine, error) {
		trained, err := svm.Classify(t.Context(), rows, noisyLabels(points), svm.Options{C: c, Start: start})
		if err != nil {
			return svm.Machine{}, err
		}
		return trained.Machines[0], nil
	}
	cold := testkit.Value(train(10))
	warm := testkit.Value(train(10, testkit.Value(train(9.9))))
	testkit.Relative(t, testkit.Vector(warm.Objective), testkit.Vector(cold.Objective), 1e-6)
	if warm.Iterations >= cold.Iterations {
		t.Errorf("%d iterations warm, %d cold", warm.Iterations, cold.Iterations)
	}
	testkit.Refusals(t, map[string]error{"Start does not": testkit.Err(train(1, cold))})
}
