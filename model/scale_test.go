package model_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/model"
)

func outputs(predictions []model.Prediction) mat.Matrix {
	var all []float64
	for _, p := range predictions {
		all = slices.Concat(all, p.Scores, p.Coordinates, []float64{p.Value})
	}
	return testkit.Vector(all...)
}

func TestEveryPlanGivesTheSameModel(t *testing.T) {
	const n, kmers = 24, "0.5*mismatch(k=3,m=1) + gappypair"
	for _, c := range []struct {
		kind   model.Kind
		kernel string
		plan   model.Options
	}{
		{model.Sequences, kmers, model.Options{Solver: model.LinearSolver}},
		{model.Sequences, kmers, model.Options{Solver: model.KernelSolver, Runtime: model.Runtime{Memory: 8 * n * 9}}},
		{model.Sequences, kmers, model.Options{Landmarks: n}},
		{model.Series, "cpd(euclidean)", model.Options{Landmarks: 2 * n}},
	} {
		training, test := families(c.kind, 1, 3, n), families(c.kind, 2, 3, 6)
		for _, exact := range []model.Options{{}, {Task: model.Regress}, {Task: model.Project}, {Task: model.Novelty}, {Learner: model.Ridge}, {Learner: model.Ridge, Task: model.Regress}} {
			if (exact.Learner == model.Ridge && c.plan.Landmarks == 0) || (exact.Task == model.Novelty && c.kind == model.Series) {
				continue
			}
			exact.Kernel = c.kernel
			opts := exact
			opts.Solver, opts.Landmarks, opts.Runtime = c.plan.Solver, c.plan.Landmarks, c.plan.Runtime
			m := fit(t, training, opts)
			testkit.Absolute(t, outputs(predict(m, test)), outputs(predict(fit(t, training, exact), test)), 5e-3)
			if opts.Threads = 3; !bytes.Equal(saved(fit(t, training, opts)), saved(m)) {
				t.Errorf("%+v: the model depends on the threads", opts)
			}
		}
	}
}

func TestShardsAreEqualWorkAndCoverTheRows(t *testing.T) {
	const count = 5
	var d model.Data
	for i := range 400 {
		d.Sequences = append(d.Sequences, sequences(string(bytes.Repeat([]byte("W"), 10+i/4)))...)
	}
	space := testkit.Value(model.NewSpace(t.Context(), d, model.Options{}))
	var cells []float64
	row, above := 0, 0
	for index := range count {
		from, to := space.Shard(index, count)
		if cells = append(cells, 0); from != row {
			t.Fatalf("shard %d starts at %d, not %d", index, from, row)
		}
		for ; row < to; row++ {
			above += d.Sequences[row].Len()
			cells[index] += float64(above * d.Sequences[row].Len())
		}
	}
	if row != len(d.Sequences) || slices.Max(cells) > 1.1*slices.Min(cells) {
		t.Errorf("shards of %v cells end at row %d", cells, row)
	}
}

func TestAGivenMatrixKeepsItsKernel(t *testing.T) {
	training, test := families(model.Sequences, 1, 3, 18), families(model.Sequences, 2, 3, 6)
	space, want := testkit.Value(model.NewSpace(t.Context(), training, model.Options{})), predict(fit(t, training, model.Options{}), test)
	training.Gram = testkit.Value(space.Rows(t.Context()))
	m := testkit.Value(model.Read(t.Context(), bytes.NewReader(saved(fit(t, training, model.Options{})))))
	testkit.Absolute(t, scores(predict(m, test)), scores(want), 0)
	testkit.Absolute(t, outputs(predict(m, model.Data{Precomputed: testkit.Value(space.Cross(t.Context(), test))})), outputs(want), 0)

	skewed := mat.DenseCopyOf(testkit.Value(space.Gram(t.Context())))
	skewed.Set(11, 4, skewed.At(11, 4)+1e-3)
	testkit.Refusals(t, map[string]error{
		"but spectrum(k=3":   testkit.Err(model.Train(t.Context(), training, model.Options{Kernel: "spectrum"})),
		"not symmetric":      testkit.Err(model.NewSpace(t.Context(), model.Data{Gram: testkit.Value(kernel.Stored(skewed))}, model.Options{})),
		"but a matrix of 18": testkit.Err(model.NewSpace(t.Context(), model.Data{Sequences: test.Sequences, Gram: training.Gram}, model.Options{})),
		"only training":      testkit.Err(m.Predict(t.Context(), training, model.PredictOptions{})),
	})
}

func TestARefusalNamesABudgetThatFits(t *testing.T) {
	d := families(model.Sequences, 1, 2, 40)
	opts := model.Options{Learner: model.Ridge, Runtime: model.Runtime{Memory: 1000}}
	refusal, ok := errors.AsType[*model.MemoryError](testkit.Err(model.Train(t.Context(), d, opts)))
	if !ok || !refusal.Landmarks {
		t.Fatalf("got %v", refusal)
	}
	opts.Memory = refusal.Need
	fit(t, d, opts)
}
