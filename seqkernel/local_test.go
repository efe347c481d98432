package seqkernel

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/internal/testkit"
)

var blosum62 = testkit.Value(BLOSUM(62))

func blosumScore(a, b byte) float64 {
	place := func(l byte) int {
		if !strings.Contains(blosumLetters, string(l)) {
			l = 'X'
		}
		return strings.IndexByte(blosumLetters, l)
	}
	return blosum62.scores[place(a)*len(blosumLetters)+place(b)]
}

// enumerate visits every set of aligned pairs, with its score.
func (s Scoring) enumerate(x, z string, visit func(rows []int, score float64)) {
	gap := func(g int) float64 {
		if g == 0 {
			return 0
		}
		return s.Open + float64(g-1)*s.Extend
	}
	var extend func(rows []int, i, j int, score float64)
	extend = func(rows []int, i, j int, score float64) {
		for a := i; a < len(x); a++ {
			for b := j; b < len(z); b++ {
				next := score + blosumScore(x[a], z[b])
				if len(rows) > 0 {
					next -= gap(a-i) + gap(b-j)
				}
				visit(append(rows, a), next)
				extend(append(rows, a), a+1, b+1, next)
			}
		}
	}
	extend(nil, 0, 0, 0)
}

func (s Scoring) enumerated(x, z string) float64 {
	sum := 0.0
	s.enumerate(x, z, func(_ []int, score float64) { sum += math.Exp(s.Beta * score) })
	return math.Log1p(sum) / s.Beta
}

// logarithmic is the published recurrence in the log domain.
func (s Scoring) logarithmic(x, z string) float64 {
	type cell struct{ m, x, y float64 }
	none := cell{math.Inf(-1), math.Inf(-1), math.Inf(-1)}
	sum := func(terms ...float64) float64 { return floats.LogSumExp(terms) }
	open, extend, total := -s.Beta*s.Open, -s.Beta*s.Extend, math.Inf(-1)
	previous, current := make([]cell, len(z)+1), make([]cell, len(z)+1)
	for j := range previous {
		previous[j], current[j] = none, none
	}
	for i := range x {
		for j := range z {
			d, up, left := previous[j], previous[j+1], current[j]
			current[j+1] = cell{
				s.Beta*blosumScore(x[i], z[j]) + sum(0, d.m, d.x, d.y),
				sum(open+up.m, extend+up.x),
				sum(open+left.m, open+left.x, extend+left.y),
			}
			total = sum(total, current[j+1].m)
		}
		previous, current = current, previous
	}
	return (max(total, 0) + math.Log1p(math.Exp(-math.Abs(total)))) / s.Beta
}

func onEveryTier(t rapid.TB, s Scoring, rows, columns []string, naive func(x, z string) float64) {
	t.Helper()
	k := testkit.Value(LocalAlignment(alphabet.Protein, s)).(coded)
	m := k.method.(*local)
	want := testkit.Pairwise(rows, columns, naive)
	unbounded := func(x, z []byte) float64 { return m.unbounded(context.Background(), x, z) }
	testkit.Relative(t, testkit.Pairwise(k.encodeAll(sequences(rows...)), k.encodeAll(sequences(columns...)), unbounded), want, 1e-9)
	for _, m.vector = range []bool{false, simd.Lanes} {
		agree(t, k, rows, columns, want, 2e-6)
	}
}

func drawScoring(t *rapid.T) Scoring {
	return Scoring{
		Beta:   rapid.SampledFrom([]float64{0.01, 0.3, 0.5, 1.1, 2, 8}).Draw(t, "beta"),
		Open:   float64(rapid.IntRange(0, 12).Draw(t, "open")),
		Extend: float64(rapid.IntRange(0, 12).Draw(t, "extend")),
	}
}

func TestLocalAlignmentSumsAllAlignments(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		s := drawScoring(t)
		onEveryTier(t, s, drawStrings(t, "AWDLBXU*", 6, 3), drawStrings(t, "AWDLBXU*", 6, 12), s.enumerated)
	})
}

func TestLocalAlignmentAcrossTiers(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		s := drawScoring(t)
		onEveryTier(t, s, drawStrings(t, "WWWCDA", 150, 2), drawStrings(t, "WWWCDA", 150, 9), s.logarithmic)
	})
}

func TestLocalAlignmentOfLongProteins(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	weak, strong := randomString(r, aminoAcids, 300), randomString(r, aminoAcids, 400)
	// With the domains swapped, the strong alignment starts in rows where the
	// weak one is already beyond float64.
	s := Scoring{Beta: 1, Open: 12, Extend: 1}
	onEveryTier(t, s, []string{weak + strong}, []string{strong + weak}, s.logarithmic)
	s.Beta = 0.3
	onEveryTier(t, s, []string{weak[:40], "W"}, []string{randomString(r, aminoAcids, 2048), randomString(r, "AD", 2049)}, s.logarithmic)
}

// Each further repeat of a unit adds the same, so two short proteins tell the value of a long one.
func TestIdenticalProteinsOf35000Residues(t *testing.T) {
	if testing.Short() {
		t.Skip("this takes a billion cells")
	}
	s, unit := Scoring{Beta: 0.3, Open: 12, Extend: 1}, randomString(rand.New(rand.NewPCG(1, 1)), aminoAcids, 50)
	value := func(repeats int) float64 {
		return s.logarithmic(strings.Repeat(unit, repeats), strings.Repeat(unit, repeats))
	}
	x := sequences(strings.Repeat(unit, 700))[0]
	got := testkit.Value(LocalAlignment(alphabet.Protein, s)).Eval(x, x)
	testkit.Relative(t, testkit.Vector(got), testkit.Vector(value(4)+696*(value(4)-value(3))), 1e-9)
}

func TestNearCopiesStayInVectorLanes(t *testing.T) {
	if !simd.Lanes {
		t.Skip("this build has no vector lanes")
	}
	r := rand.New(rand.NewPCG(5, 6))
	x := randomString(r, aminoAcids, 1500)
	k := testkit.Value(LocalAlignment(alphabet.Protein, Scoring{Beta: 0.5, Open: 12, Extend: 1})).(coded)
	m, codes := k.method.(*local), k.encodeAll(sequences(x, x[:700]+x[720:]+"WW", x[:900], x[800:]+x[:800]))
	got := mat.NewDense(1, len(codes), slices.Repeat([]float64{math.NaN()}, len(codes)))
	rescaledTier.fill(t.Context(), m, got, codes[:1], codes)
	for j, z := range codes {
		// Only the first two gain in every row; the others may be passed on.
		if j < 2 || !math.IsNaN(got.At(0, j)) {
			testkit.Relative(t, testkit.Vector(got.At(0, j)), testkit.Vector(m.unbounded(t.Context(), codes[0], z)), 1e-12)
		}
	}
}

func TestBuiltInMatrixIsNCBIs(t *testing.T) {
	f, err := os.Open(testkit.Data(t, "reference/BLOSUM62"))
	testkit.Must(t, err)
	defer f.Close()
	if !reflect.DeepEqual(testkit.Value(ReadMatrix(f)), blosum62) {
		t.Error("the built-in BLOSUM62 differs from the file")
	}
}

func FuzzReadMatrix(f *testing.F) {
	f.Add("# bases\n  A C G U\nU 0 0 0 2.5\nA 1 -3 0 0\nC -3 1 0 0\nG 0 0 1 0")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ReadMatrix(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, a := range []alphabet.Alphabet{alphabet.DNA, Text} {
			k, err := LocalAlignment(a, Scoring{Beta: 0.3, Open: 12, Extend: 1, Matrix: m})
			if s := sequences("ACGTNx\xff")[0]; err == nil && !(k.Eval(s, s) < math.Inf(1)) {
				t.Errorf("a sequence has the value %v against itself", k.Eval(s, s))
			}
		}
	})
}

func TestMatrixFiles(t *testing.T) {
	const header = "# bases\n  A C G U\n"
	m := testkit.Value(ReadMatrix(strings.NewReader(header + "U 0 0 0 2.5\r\nA 1 -3 0 0\n\nC -3 1 0 0\nG 0 0 1 0")))
	k := testkit.Value(LocalAlignment(alphabet.DNA, Scoring{Beta: 1, Matrix: m}))
	s := sequences("t", "N")
	got := testkit.Vector(k.Eval(s[0], s[0]), k.Eval(s[0], s[1]))
	testkit.Relative(t, got, testkit.Vector(math.Log1p(math.Exp(2.5)), math.Log1p(math.Exp(-3))), 1e-6)

	for text, want := range map[string]string{
		"":                     "empty",
		">seq1\nACGT":          "line 1: column",
		header + "A 1 2":       "line 3: row A has 2 scores",
		header + "A 1 2 3 NaN": `score "NaN"`,
		header + "A 1 2 3 4":   "no row for C",
		"A\nA 1\nA 1":          "repeated",
		"A C\nA 1 2\nC 3 1":    "symmetric",
	} {
		if _, err := ReadMatrix(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
