package linalg_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/testkit"
)

func dense(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

// withSpectrum returns a dense matrix that has the eigenvalues, and sorts them.
func withSpectrum(seed uint64, values []float64) [][]float64 {
	n := len(values)
	slices.Sort(values)
	slices.Reverse(values)
	a := linalg.NewRows(n, n)
	for i := range a {
		a[i][i] = values[i]
	}
	for _, u := range testkit.Points(seed, 4, n) {
		for range 2 {
			for _, row := range a {
				floats.AddScaled(row, -2*floats.Dot(row, u)/floats.Dot(u, u), u)
			}
			linalg.Transpose(a)
		}
	}
	return a
}

func checkPairs(t rapid.TB, a [][]float64, want, values []float64, vectors [][]float64, tolerance float64) {
	t.Helper()
	scale := max(want[0], -want[len(want)-1])
	testkit.Absolute(t, testkit.Vector(values...), testkit.Vector(want[:len(values)]...), tolerance*scale)
	for v, vector := range vectors {
		for i, row := range a {
			if r := floats.Dot(row, vector) - values[v]*vector[i]; !(math.Abs(r) <= tolerance*scale) {
				t.Fatalf("vector %d has residual %v", v, r)
			}
		}
		for w := range v + 1 {
			if d := floats.Dot(vector, vectors[w]); math.Abs(d-float64(1-min(1, v-w))) > tolerance {
				t.Fatalf("vectors %d and %d have product %v", v, w, d)
			}
		}
	}
}

func drawSpectrum(t *rapid.T, maxSize int) []float64 {
	distinct := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom([]float64{0, 1, -1}), rapid.Float64Range(-9, 9)), 1, 60).Draw(t, "values")
	scale := rapid.SampledFrom([]float64{1, 1e-60, 1e60}).Draw(t, "scale")
	values := make([]float64, rapid.IntRange(1, maxSize).Draw(t, "size"))
	for i := range values {
		values[i] = scale * math.Round(1e4*distinct[i%len(distinct)])
	}
	return values
}

func TestEigen(t *testing.T) {
	check := func(t rapid.TB, want []float64) {
		a := withSpectrum(1, want)
		var first [][]float64
		for _, threads := range []int{1, 3} {
			values, vectors, err := linalg.Eigen(context.Background(), testkit.Value(linalg.Copy(context.Background(), len(a), linalg.RowsOf(a), 1)), true, threads)
			testkit.Must(t, err)
			if first != nil {
				testkit.Absolute(t, dense(vectors), dense(first), 0)
				return
			}
			checkPairs(t, a, want, values, vectors, 1e-12)
			first = vectors
		}
	}
	testkit.Property(t, func(t *rapid.T) { check(t, drawSpectrum(t, 50)) })
	check(t, testkit.Points(2, 1, 430)[0])
}

func TestLeading(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		want := drawSpectrum(t, 220)
		a, count := withSpectrum(3, want), rapid.IntRange(1, min(len(want), 15)).Draw(t, "count")
		multiply := func(ctx context.Context, vectors [][]float64) ([][]float64, error) {
			return linalg.Mul(ctx, len(a), linalg.RowsOf(a), vectors, 0)
		}
		pairs := testkit.Value(linalg.Leading(t.Context(), multiply, linalg.Search{Size: len(a), Count: count, Tolerance: 1e-10}))
		if !pairs.Converged {
			t.Fatal("not converged")
		}
		checkPairs(t, a, want, pairs.Values, pairs.Vectors, 1e-9)
	})
}

func TestMul(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 40)
		length := size.Draw(t, "length")
		a, vectors := testkit.Points(1, size.Draw(t, "rows"), length), testkit.Points(2, size.Draw(t, "vectors"), length)
		got := testkit.Value(linalg.Mul(t.Context(), len(a), linalg.RowsOf(a), vectors, 0))
		testkit.Absolute(t, dense(got), testkit.Pairwise(vectors, a, floats.Dot), 1e-12)
	})
}

func BenchmarkEigen(b *testing.B) {
	for b.Loop() {
		_, _, err := linalg.Eigen(b.Context(), testkit.Points(1, 2000, 2000), true, 0)
		testkit.Must(b, err)
	}
}
