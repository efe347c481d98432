package simd_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/internal/testkit"
)

// integers draws values whose sums and products are exact in any order.
func integers(t *rapid.T, n int) []float64 {
	return rapid.SliceOfN(rapid.Map(rapid.IntRange(-9, 9), func(v int) float64 { return float64(v) }), n, n).Draw(t, "values")
}

func TestVectorRoutinesEqualTheirLoops(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		// The first and last values are guards.
		n := rapid.IntRange(0, 70).Draw(t, "length")
		x, z := integers(t, n+2), integers(t, n+2)
		added, sums, differences := slices.Clone(x), slices.Clone(x), slices.Clone(z)
		simd.Axpy(added[1:n+1], 3, z[1:])
		simd.Butterfly(sums[1:n+1], differences[1:])
		var dot, squares float64
		var above int
		for i := range x {
			want := [3]float64{x[i], x[i], z[i]}
			if 0 < i && i <= n {
				want = [3]float64{x[i] + 3*z[i], x[i] + z[i], x[i] - z[i]}
				if dot, squares = dot+x[i]*z[i], squares+want[2]*want[2]; x[i] > 2 {
					above++
				}
			}
			if got := [3]float64{added[i], sums[i], differences[i]}; got != want {
				t.Fatalf("place %d has %v, not %v", i, got, want)
			}
		}
		x, z = x[1:n+1], z[1:]
		if simd.Dot(x, z) != dot || simd.SquaredDistance(x, z) != squares || simd.CountAbove(x, 2) != above {
			t.Fatalf("got %v, %v and %v, not %v, %v and %v", simd.Dot(x, z), simd.SquaredDistance(x, z), simd.CountAbove(x, 2), dot, squares, above)
		}
	})
}

func TestMulPanelIsAProduct(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 9).Draw(t, "length")
		rows, panel := [simd.PanelRows][]float64{integers(t, n), integers(t, n), integers(t, n), integers(t, n)}, integers(t, n*simd.PanelWidth)
		var got, want [simd.PanelRows][simd.PanelWidth]float64
		for r, row := range rows {
			for at, v := range panel {
				want[r][at%simd.PanelWidth] += row[at/simd.PanelWidth] * v
			}
		}
		if simd.MulPanel(&got, &rows, panel); got != want {
			t.Fatalf("got %v, not %v", got, want)
		}
	})
}

func TestRotateTurnsNeighbouringRows(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		rotations := make([][2]float64, rapid.IntRange(0, 5).Draw(t, "rotations"))
		got := make([][simd.RotateWidth]float64, len(rotations)+2)
		for i := range got {
			copy(got[i][:], integers(t, simd.RotateWidth))
		}
		want := slices.Clone(got)
		for i := range rotations {
			copy(rotations[i][:], integers(t, 2))
			for j := range simd.RotateWidth {
				c, s, a, b := rotations[i][0], rotations[i][1], want[i][j], want[i+1][j]
				want[i][j], want[i+1][j] = c*a+s*b, c*b-s*a
			}
		}
		if simd.Rotate(got, rotations); !slices.Equal(got, want) {
			t.Fatalf("got %v, not %v", got, want)
		}
	})
}

func TestTransposeMovesOnlyItsBlock(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		const stride = 15
		rows, columns := rapid.IntRange(0, stride).Draw(t, "rows"), rapid.IntRange(0, stride).Draw(t, "columns")
		src, got := integers(t, stride*stride), slices.Repeat([]float64{0.5}, stride*stride)
		want := slices.Clone(got)
		for i := range rows {
			for j := range columns {
				want[j*stride+i] = src[i*stride+j]
			}
		}
		if simd.Transpose(got, src, stride, rows, columns); !slices.Equal(got, want) {
			t.Fatalf("got %v, not %v", got, want)
		}
	})
}
