package kernel_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
)

func TestStripsAreRowsOfTheLowerTriangleMirrored(t *testing.T) {
	lopsided := kernel.Func[float64](func(x, z float64) float64 { return x + z/1024 })
	testkit.Property(t, func(t *rapid.T) {
		// The larger size has rows that cross from one tile to the next.
		n := rapid.SampledFrom([]int{1, 7, 200, 8300}).Draw(t, "items")
		items := testkit.Points(1, 1, n)[0]
		top := rapid.IntRange(max(0, n-200), n-1).Draw(t, "top")
		rows := rapid.IntRange(1, min(n-top, 40)).Draw(t, "rows")
		got, opts := mat.NewDense(rows, rapid.IntRange(top+rows, n).Draw(t, "columns"), nil), kernel.Options{Threads: rapid.IntRange(1, 3).Draw(t, "threads")}
		testkit.Must(t, kernel.FillGram(t.Context(), testkit.Value(kernel.Prepare(t.Context(), lopsided, items, opts)), got, items, top, opts))
		for i := range rows {
			for j, v := range got.RawRowView(i) {
				if want := lopsided(items[max(top+i, j)], items[min(top+i, j)]); v != want {
					t.Fatalf("entry %d, %d is %v, want %v", top+i, j, v, want)
				}
			}
		}
	})
}

func TestNystromFollowsItsDefinition(t *testing.T) {
	points, landmarks := testkit.Points(1, 1100, 3), []int{900, 3, 1050, 77, 12, 500}
	var chosen [][]float64
	for _, i := range landmarks {
		chosen = append(chosen, points[i])
	}
	k := testkit.Value(kernel.Gaussian(1))
	a := testkit.Value(kernel.Nystrom(t.Context(), k, points, landmarks, kernel.Options{}))
	var solved, want mat.Dense
	cross := testkit.Pairwise(points, chosen, k.Eval)
	testkit.Must(t, solved.Solve(testkit.Pairwise(chosen, chosen, k.Eval), cross.T()))
	want.Mul(cross.Slice(1090, 1091, 0, len(chosen)), &solved)
	testkit.Absolute(t, testkit.Vector(testkit.Value(a.Rows.Row(t.Context(), 1090))...), &want, 1e-12)

	distance := kernel.Func[[]float64](func(x, z []float64) float64 { return -math.Hypot(x[0]-z[0], x[1]-z[1]) })
	for _, k := range []kernel.Kernel[[]float64]{k, distance} {
		a := testkit.Value(kernel.Nystrom(t.Context(), k, points, landmarks, kernel.Options{}))
		f := kernel.Expansion{Index: []int{1, 1099}, Coef: []float64{2, -0.5}, Bias: 3}
		exact := testkit.Pairwise(points[5:6], points, k.Eval).RawRowView(0)
		testkit.Absolute(t, testkit.Vector(a.Fold(f).Value(exact)), testkit.Vector(f.Value(testkit.Value(a.Rows.Row(t.Context(), 5)))), 1e-12)
	}
}
