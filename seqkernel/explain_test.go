package seqkernel

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
)

func TestContributionsAndTablesEqualTheWeightedSum(t *testing.T) {
	p, d := alphabet.Protein, alphabet.DNA
	kernels := []sequenceKernel{
		testkit.Value(Spectrum(d, 2)), testkit.Value(Mismatch(d, 4, 2)), testkit.Value(Mismatch(p, 5, 1)), testkit.Value(Mismatch(p, 2, 1)),
		testkit.Value(Gapped(d, 5, 3, true)), testkit.Value(Gapped(d, 12, 11, true)), testkit.Value(GappyPair(d, 1, 2)),
		testkit.Value(WeightedDegree(d, 3, 1)), testkit.Value(LocalAlignment(p, Scoring{Beta: 0.5, Open: 4, Extend: 1})),
	}
	testkit.Property(t, func(t *rapid.T) {
		x, others := sequences(drawStrings(t, "AAAACGTX", 30, 1)...)[0], sequences(drawStrings(t, "AAAACGTX", 30, 5)...)
		weights := testkit.Points(1, 2, len(others))
		for i, k := range kernels {
			row := testkit.Value(kernel.Cross(t.Context(), k, append(others[:0:0], x), others, kernel.Options{})).RawRowView(0)
			want, tolerance := []float64{floats.Dot(row, weights[0]), floats.Dot(row, weights[1])}, 1e-6*(1+floats.Max(row))
			shares := testkit.Value(Contributions(t.Context(), k, x, others, weights[0]))
			testkit.Absolute(t, testkit.Vector(floats.Sum(shares), float64(len(shares))), testkit.Vector(want[0], float64(x.Len())), tolerance)

			table, err := NewTable(t.Context(), k, others, weights, kernel.Options{})
			if i >= len(kernels)-2 && errors.Is(err, errors.ErrUnsupported) {
				continue
			}
			testkit.Must(t, err)
			sums := make([]float64, 2)
			table.Add(sums, x)
			testkit.Absolute(t, testkit.Vector(sums...), testkit.Vector(want...), 1e-6*tolerance)
		}
	})
}

func TestSharesByTableEqualThoseByWindow(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		k := testkit.Value(Gapped(alphabet.DNA, 4, rapid.IntRange(1, 4).Draw(t, "k"), rapid.Bool().Draw(t, "rc")))
		x, others := sequences(drawStrings(t, "AAACGTN", 30, 1)...)[0], sequences(drawStrings(t, "AAACGTN", 30, 5)...)
		shares := func(r route) []float64 {
			k.(coded).method.(*hamming).route = r
			return append(testkit.Value(Contributions(t.Context(), k, x, others, testkit.Points(1, 1, len(others))[0])), 0)
		}
		testkit.Absolute(t, testkit.Vector(shares(bySpreading)...), testkit.Vector(shares(byPairs)...), 1e-10)
	})
}

func TestAlignmentSharesArePosteriors(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		s := drawScoring(t)
		x, z := "W"+drawStrings(t, "AWDL", 5, 1)[0], "D"+drawStrings(t, "AWDL", 5, 1)[0]
		want := make([]float64, len(x))
		s.enumerate(x, z, func(rows []int, score float64) {
			for _, i := range rows {
				want[i] += math.Exp(s.Beta * score)
			}
		})
		floats.Scale(s.enumerated(x, z)/floats.Sum(want), want)
		got := testkit.Value(Contributions(t.Context(), testkit.Value(LocalAlignment(alphabet.Protein, s)), sequences(x)[0], sequences(z), []float64{1}))
		testkit.Absolute(t, testkit.Vector(got...), testkit.Vector(want...), 1e-9)
	})
}

func TestSharesOfALongMatchLieOnIt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	shared := randomString(r, aminoAcids, 1000)
	k, s := testkit.Value(LocalAlignment(alphabet.Protein, Scoring{Beta: 0.5, Open: 11, Extend: 1})), sequences(randomString(r, aminoAcids, 100)+shared, shared)
	shares := testkit.Value(Contributions(t.Context(), k, s[0], s[1:], []float64{1}))
	testkit.Relative(t, testkit.Vector(floats.Sum(shares[100:]), shares[500]), testkit.Vector(k.Eval(s[0], s[1]), k.Eval(s[0], s[1])/1000), 0.01)
}

func TestStrongestWords(t *testing.T) {
	others, weights := sequences("ACGAC", "CGT"), []float64{1, -2}
	for _, c := range []struct {
		kernel sequenceKernel
		want   []Word
	}{
		{testkit.Value(Spectrum(alphabet.DNA, 2)), []Word{{"AC", 2}, {"GA", 1}}},
		{testkit.Value(GappyPair(alphabet.DNA, 1, 1)), []Word{{"AC", 2}, {"A.G", 1}, {"C.A", 1}}},
	} {
		if got := testkit.Value(StrongestWords(t.Context(), c.kernel, others, weights, 3)); !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}
