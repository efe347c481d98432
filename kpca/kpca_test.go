package kpca_test

import (
	"math"
	"slices"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/kpca"
	"github.com/mercer/mercer/seqkernel"
)

func TestLinearKernelGivesOrdinaryPCA(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		n, seed := rapid.IntRange(6, 150).Draw(t, "items"), rapid.Uint64().Draw(t, "seed")
		points, x := testkit.Points(seed, n, 3), testkit.Points(seed+1, 1, 3)
		rows, _ := testkit.Rows(kernel.Linear(), points)
		p, coordinates, err := kpca.Fit(t.Context(), rows, 5, kernel.Options{})
		testkit.Must(t, err)
		if p.Rank != 3 || !p.Converged || mat.Norm(coordinates.Slice(0, n, 3, 5), 1) != 0 {
			t.Fatalf("rank %d, converged %v", p.Rank, p.Converged)
		}
		var (
			ordinary stat.PC
			axes     mat.Dense
		)
		data := mat.NewDense(n, 3, slices.Concat(points...))
		ordinary.PrincipalComponents(data, nil)
		ordinary.VectorsTo(&axes)
		variances := ordinary.VarsTo(nil)
		projected := p.Project(testkit.Pairwise(x, points, floats.Dot).RawRowView(0))
		for c := range 3 {
			var want []float64
			for _, point := range append(points, x[0]) {
				want = append(want, floats.Dot(point, mat.Col(nil, c, &axes)))
			}
			floats.AddConst(-stat.Mean(want[:n], nil), want)
			if floats.Max(want[:n]) < -floats.Min(want[:n]) {
				floats.Scale(-1, want)
			}
			got := append(mat.Col(nil, c, coordinates), projected[c], p.Explained[c])
			testkit.Absolute(t, testkit.Vector(got...), testkit.Vector(append(want, variances[c]/floats.Sum(variances))...), 1e-7)
		}
	})
}

func TestDegenerateMatrices(t *testing.T) {
	for name, c := range map[string]struct {
		value func(x, z int) float64
		want  []float64
	}{
		"equal items":       {func(int, int) float64 { return 0.1 }, []float64{0, 0, 0}},
		"equidistant items": {func(x, z int) float64 { return math.Max(0, 1-math.Abs(float64(x-z))) }, []float64{1, 1, 1}},
		"mostly negative":   {func(x, z int) float64 { return float64((x%2)*(z%2) - 9*(x/2%2)*(z/2%2)) }, []float64{50, 0, 0}},
	} {
		items := make([]int, 200)
		for i := range items {
			items[i] = i
		}
		rows, _ := testkit.Rows(kernel.Func[int](c.value), items)
		p, _, err := kpca.Fit(t.Context(), rows, 3, kernel.Options{})
		if err != nil || !floats.EqualApprox(p.Eigenvalues, c.want, 1e-9) || !p.Converged {
			t.Errorf("%s: %v, %v; want %v", name, p.Eigenvalues, err, c.want)
		}
	}
}

func TestReferenceCoordinates(t *testing.T) {
	seqs := testkit.Sequences(t, testkit.Data(t, "reference/protein.fa"), alphabet.Protein)
	rows, _ := testkit.Rows(kernel.Normalize(testkit.Value(seqkernel.Mismatch(alphabet.Protein, 4, 2))), seqs)
	_, got, err := kpca.Fit(t.Context(), rows, 2, kernel.Options{})
	testkit.Must(t, err)
	testkit.Absolute(t, got, testkit.Table(t, testkit.Data(t, "reference/protein.mismatch-k4-m2.pca.tsv")), 1e-10)
}

// A basis that nearly fills the space is where orthogonality is soonest lost.
func TestConvergesWithLittleRoomBeyondTheBasis(t *testing.T) {
	seqs := testkit.Sequences(t, "../testdata/proteins.train.fa", alphabet.Protein)
	la := testkit.Value(seqkernel.LocalAlignment(alphabet.Protein, seqkernel.Scoring{Beta: 0.3, Open: 12, Extend: 1}))
	rows, gram := testkit.Rows(kernel.Normalize(la), seqs)
	p, _, err := kpca.Fit(t.Context(), rows, 2, kernel.Options{})
	testkit.Must(t, err)
	testkit.Must(t, testkit.Value(kernel.NewCentering(t.Context(), rows, kernel.Options{})).Apply(gram))
	var all mat.EigenSym
	if !all.Factorize(mat.NewSymDense(len(seqs), gram.RawMatrix().Data), false) || !p.Converged {
		t.Fatal("not converged")
	}
	testkit.Relative(t, testkit.Vector(p.Eigenvalues[1], p.Eigenvalues[0]), testkit.Vector(all.RawValues()[len(seqs)-2:]...), 1e-12)
}
