package kernel_test

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
)

type vectorKernel = kernel.Kernel[[]float64]

func TestGramAndCrossAtAnyThreadCount(t *testing.T) {
	// An uneven function shows which way round each entry was computed.
	uneven := func(x, z int) float64 { return float64(100_000*x + z) }
	count := func(n int) (items []int) {
		for i := range n {
			items = append(items, i)
		}
		return items
	}
	testkit.Property(t, func(t *rapid.T) {
		var done, total int64
		opts := kernel.Options{Threads: rapid.IntRange(1, 9).Draw(t, "threads"), Progress: func(d, all int64) { done, total = d, all }}
		items := count(rapid.IntRange(1, 300).Draw(t, "items"))
		gram := testkit.Value(kernel.Gram(t.Context(), kernel.Func[int](uneven), items, opts))
		testkit.Absolute(t, gram, testkit.Pairwise(items, items, func(x, z int) float64 { return uneven(max(x, z), min(x, z)) }), 0)
		if done == 0 || done != total {
			t.Fatalf("progress ended at %d of %d", done, total)
		}
		rows, columns := count(rapid.IntRange(1, 5).Draw(t, "rows")), count(rapid.SampledFrom([]int{1, 129, 700, 8200}).Draw(t, "columns"))
		testkit.Absolute(t, testkit.Value(kernel.Cross(t.Context(), kernel.Func[int](uneven), rows, columns, opts)), testkit.Pairwise(rows, columns, uneven), 0)
	})
}

func TestRulesFollowTheirFormulas(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		dimensions := rapid.IntRange(1, 40).Draw(t, "dimensions")
		rows, columns := testkit.Points(1, 6, dimensions), testkit.Points(2, 9, dimensions)
		linear, gaussian := kernel.Linear(), testkit.Value(kernel.Gaussian(3))
		bell := func(x, z []float64) float64 { return math.Exp(-math.Pow(floats.Distance(x, z, 2), 2) / 18) }
		first := func(x []float64) float64 { return x[0] }
		for _, c := range []struct {
			kernel vectorKernel
			naive  func(x, z []float64) float64
		}{
			{linear, floats.Dot},
			{gaussian, bell},
			{testkit.Value(kernel.Polynomial(3, 0.5)), func(x, z []float64) float64 { return math.Pow(floats.Dot(x, z)+0.5, 3) }},
			{kernel.Normalize(linear), func(x, z []float64) float64 { return floats.Dot(x, z) / floats.Norm(x, 2) / floats.Norm(z, 2) }},
			{kernel.Sum(linear, gaussian, linear), func(x, z []float64) float64 { return 2*floats.Dot(x, z) + bell(x, z) }},
			{kernel.Product(linear, gaussian), func(x, z []float64) float64 { return floats.Dot(x, z) * bell(x, z) }},
			{testkit.Value(kernel.Scale(gaussian, 0.25)), func(x, z []float64) float64 { return bell(x, z) / 4 }},
			{testkit.Value(kernel.PowerSeries(gaussian, 1, 0, 3)), func(x, z []float64) float64 { return 1 + 3*bell(x, z)*bell(x, z) }},
			{kernel.Conformal(gaussian, first), func(x, z []float64) float64 { return x[0] * z[0] * bell(x, z) }},
			{kernel.Map(linear, func(x []float64) []float64 { return x[:1] }), func(x, z []float64) float64 { return x[0] * z[0] }},
		} {
			testkit.Agree(t, c.kernel, rows, columns, testkit.Pairwise(rows, columns, c.naive), 1e-9)
			if _, fast := c.kernel.(kernel.Preparer[[]float64]); !fast {
				t.Fatalf("%T lost the fast path", c.kernel)
			}
		}
	})
}

func TestNormalizeAtTheExtremes(t *testing.T) {
	_, gram := testkit.Rows(kernel.Normalize(kernel.Linear()), [][]float64{{0}, {1e-120}, {1e120}})
	testkit.Absolute(t, gram, mat.NewDense(3, 3, []float64{0, 0, 0, 0, 1, 1, 0, 1, 1}), 1e-15)
}

func TestCenteringUsesTheTrainingMean(t *testing.T) {
	training, others := testkit.Points(1, 7, 3), testkit.Points(2, 4, 3)
	mean := make([]float64, 3)
	for _, x := range training {
		floats.AddScaled(mean, 1.0/7, x)
	}
	rows, _ := testkit.Rows(kernel.Linear(), training)
	cross := testkit.Value(kernel.Cross(t.Context(), kernel.Linear(), others, training, kernel.Options{}))
	testkit.Must(t, testkit.Value(kernel.NewCentering(t.Context(), rows, kernel.Options{})).Apply(cross))
	testkit.Absolute(t, cross, testkit.Pairwise(others, training, func(x, z []float64) float64 {
		return floats.Dot(floats.SubTo(make([]float64, 3), x, mean), floats.SubTo(make([]float64, 3), z, mean))
	}), 1e-13)
}

func TestCacheKeepsTheMostRecentRows(t *testing.T) {
	var calls atomic.Int64
	k := kernel.Func[int](func(x, z int) float64 { calls.Add(1); return float64(x * z) })
	rows := testkit.Value(kernel.Cached(t.Context(), k, []int{1, 2, 3, 4}, 2*4*8+7, kernel.Options{}))
	testkit.Absolute(t, testkit.Vector(rows.Diagonal()...), testkit.Vector(1, 4, 9, 16), 0)
	for step, c := range []struct{ row, calls int }{{0, 4}, {1, 4}, {0, 0}, {2, 4}, {0, 0}, {1, 4}} {
		calls.Store(0)
		row := testkit.Value(rows.Row(t.Context(), c.row))
		if row[3] != float64(4*(c.row+1)) || calls.Load() != int64(c.calls) {
			t.Errorf("step %d: row %v after %d calls, want %d", step, row, calls.Load(), c.calls)
		}
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		values []float64
		want   kernel.Definiteness
	}{
		{[]float64{1, 1, 1, 1}, kernel.Definiteness{Verdict: kernel.PD, Min: 0, Max: 2}},
		{[]float64{0, -1, -1, 0}, kernel.Definiteness{Verdict: kernel.CPD, Min: -1, Max: 1, NegativeMass: 0.5}},
		{[]float64{1, 2, 2, 1}, kernel.Definiteness{Verdict: kernel.Indefinite, Min: -1, Max: 3, NegativeMass: 0.25}},
	} {
		got := testkit.Value(kernel.Check(t.Context(), testkit.Value(kernel.Stored(mat.NewSymDense(2, c.values))), kernel.Options{}))
		testkit.Absolute(t, testkit.Vector(got.Min, got.Max, got.NegativeMass), testkit.Vector(c.want.Min, c.want.Max, c.want.NegativeMass), 1e-14)
		if got.Verdict != c.want.Verdict {
			t.Errorf("%v is %s, want %s", c.values, got.Verdict, c.want.Verdict)
		}
	}
}

func TestRepairs(t *testing.T) {
	ctx, opts := t.Context(), kernel.Options{}
	sigmoid := kernel.Transform(kernel.Linear(), math.Tanh)
	training := testkit.Points(1, 21, 3)
	rows, gram := testkit.Rows(sigmoid, training)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(21, gram.RawMatrix().Data), true) || eigen.RawValues()[0] > -0.1 {
		t.Fatal("the example is not indefinite")
	}
	var clipped, shifted mat.Dense
	clipped.Apply(func(_, e int, v float64) float64 { return v * math.Sqrt(max(0, eigen.RawValues()[e])) }, eigen.RawQ())
	clip := testkit.Value(kernel.Clip(ctx, rows, opts))
	var want mat.Dense
	want.Mul(&clipped, clipped.T())
	testkit.Absolute(t, clip.Gram, &want, 1e-12)

	again := mat.DenseCopyOf(gram)
	testkit.Must(t, clip.Apply(again))
	testkit.Absolute(t, again, clip.Gram, 1e-12)
	learnt := kernel.Expansion{Index: []int{3, 8}, Coef: []float64{2, -1}, Bias: 5}
	testkit.Absolute(t, testkit.Vector(clip.Fold(learnt).Value(gram.RawRowView(4))), testkit.Vector(learnt.Value(again.RawRowView(4))), 1e-12)

	shifted.CloneFrom(gram)
	for i := range training {
		shifted.Set(i, i, gram.At(i, i)-eigen.RawValues()[0])
	}
	testkit.Absolute(t, testkit.Value(kernel.Shift(ctx, rows, opts)).Gram, &shifted, 1e-12)
}

func TestRefusals(t *testing.T) {
	ctx, opts, linear := t.Context(), kernel.Options{}, kernel.Linear()
	points := testkit.Points(1, 3, 2)
	rows, _ := testkit.Rows(linear, points)
	testkit.Refusals(t, map[string]error{
		"no items":             testkit.Err(kernel.Gram(ctx, linear, nil, opts)),
		"items 1 and 1 is +In": testkit.Err(kernel.Gram(ctx, linear, [][]float64{{1}, {1e200}}, opts)),
		"lengths 2 and 1":      testkit.Err(kernel.Cross(ctx, linear, points, [][]float64{{1}}, opts)),
		"not a Gram matrix":    testkit.Err(kernel.Stored(mat.NewDense(2, 3, nil))),
		"is NaN":               testkit.Err(kernel.Stored(testkit.Vector(math.NaN()))),
		"no row 3":             testkit.Err(rows.Row(ctx, 3)),
		"cannot hold two rows": testkit.Err(kernel.Cached(ctx, linear, points, 47, opts)),
		"scale must be":        testkit.Err(kernel.Scale(linear, 0)),
		"not negative":         testkit.Err(kernel.PowerSeries(linear, 1, -1)),
		"sigma must":           testkit.Err(kernel.Gaussian(math.NaN())),
		"degree must":          testkit.Err(kernel.Polynomial(0, 1)),
	})
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := kernel.Gram(cancelled, linear, points, opts); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
}

func TestAlignFindsTheMixThatMakesTheTarget(t *testing.T) {
	points := testkit.Points(1, 40, 3)
	axis := func(c int) vectorKernel {
		return kernel.Map(kernel.Linear(), func(x []float64) []float64 { return x[c : c+1] })
	}
	var grams []kernel.Rows
	for _, k := range []vectorKernel{axis(0), axis(1), axis(2), kernel.Sum(axis(0), axis(2), axis(2), axis(2))} {
		rows, _ := testkit.Rows(k, points)
		grams = append(grams, rows)
	}
	weights, alignment, err := kernel.Align(t.Context(), grams[:3], grams[3], kernel.Options{})
	testkit.Must(t, err)
	testkit.Absolute(t, testkit.Vector(append(weights, alignment)...), testkit.Vector(0.25, 0, 0.75, 1), 1e-9)
}
