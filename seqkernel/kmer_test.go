package seqkernel

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
)

func windows(s, letters string, k int) []string {
	var all []string
	for i := 0; i+k <= len(s); i++ {
		if w := s[i : i+k]; strings.Trim(w, letters) == "" {
			all = append(all, w)
		}
	}
	return all
}

func distance(a, b string) int {
	d := 0
	for i := range a {
		if a[i] != b[i] {
			d++
		}
	}
	return d
}

func allWords(letters string, k int) []string {
	if k == 0 {
		return []string{""}
	}
	var words []string
	for _, w := range allWords(letters, k-1) {
		for _, l := range letters {
			words = append(words, w+string(l))
		}
	}
	return words
}

func reverseComplement(s string) string {
	b := []byte(strings.NewReplacer("A", "T", "C", "G", "G", "C", "T", "A").Replace(s))
	slices.Reverse(b)
	return string(b)
}

func naiveGapped(l, k int, rc bool) func(x, z string) float64 {
	return func(x, z string) float64 {
		if rc {
			x, z = x+"?"+reverseComplement(x), z+"?"+reverseComplement(z)
		}
		sum, others := 0.0, windows(z, bases, l)
		for _, a := range windows(x, bases, l) {
			for _, b := range others {
				if same := l - distance(a, b); same >= k {
					sum += float64(combin.Binomial(same, k))
				}
			}
		}
		return sum
	}
}

func onEveryRoute(t rapid.TB, k sequenceKernel, rows, columns []string, naive func(x, z string) float64) {
	t.Helper()
	want := testkit.Pairwise(rows, columns, naive)
	for _, r := range []route{byIndex, byLanes, byPairs, bySpreading} {
		k.(coded).method.(*hamming).route = r
		agree(t, k, rows, columns, want, 0)
	}
}

func TestMismatchCountsNeighbours(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		a, letters, maxK := alphabet.Alphabet(alphabet.DNA), bases, 5
		if rapid.Bool().Draw(t, "protein") {
			a, letters, maxK = alphabet.Protein, aminoAcids, 2
		}
		k := rapid.IntRange(1, maxK).Draw(t, "k")
		m := rapid.IntRange(0, k-1).Draw(t, "m")
		words := allWords(letters, k)
		feature := func(windows []string, word string) (n float64) {
			for _, w := range windows {
				if distance(w, word) <= m {
					n++
				}
			}
			return n
		}
		rows, columns := drawStrings(t, "AACGTX", 20, 3), drawStrings(t, "AACGTX", 20, 6)
		onEveryRoute(t, testkit.Value(Mismatch(a, k, m)), rows, columns, func(x, z string) (dot float64) {
			xs, zs := windows(x, letters, k), windows(z, letters, k)
			for _, word := range words {
				dot += feature(xs, word) * feature(zs, word)
			}
			return dot
		})
	})
}

func TestGappedWeighsWindowPairs(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		l := rapid.IntRange(1, 8).Draw(t, "l")
		k := rapid.IntRange(1, l).Draw(t, "k")
		rc := rapid.Bool().Draw(t, "rc")
		rows, columns := drawStrings(t, "AAACCGTN", 40, 2), drawStrings(t, "AAACCGTN", 40, 40)
		onEveryRoute(t, testkit.Value(Gapped(alphabet.DNA, l, k, rc)), rows, columns, naiveGapped(l, k, rc))
	})
}

func TestWideWindowsAndLongSequences(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	rows := []string{randomString(r, "AAAAAAAAAC", 4300), strings.Repeat("A", 300)}
	columns := []string{randomString(r, "AAAAAAAAAC", 300), strings.Repeat("A", 290), "AC"}
	for _, c := range [][2]int{{32, 31}, {33, 33}, {64, 62}, {22, 5}} {
		onEveryRoute(t, testkit.Value(Gapped(alphabet.DNA, c[0], c[1], false)), rows, columns, naiveGapped(c[0], c[1], false))
	}
}

func TestCountsBeyond64Bits(t *testing.T) {
	// Every 14-mer but the 19^14 that differ everywhere is within 13 of a window.
	s := sequences(strings.Repeat("A", 113))[0]
	want := 100 * 100 * float64(power(20, 14)-power(19, 14))
	testkit.Relative(t, testkit.Vector(testkit.Value(Mismatch(alphabet.Protein, 14, 13)).Eval(s, s)), testkit.Vector(want), 1e-15)
}

func TestRepeatsAreCountedOnce(t *testing.T) {
	const n = 1_000_000
	s := sequences(strings.Repeat("A", n+4))[0]
	if got, want := testkit.Value(Mismatch(alphabet.Protein, 5, 1)).Eval(s, s), 96.0*n*n; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRowsWithFrequentWords(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	// Windows of 9 are too varied for one tally, and runs lie on both sides of its end.
	rows := []string{
		strings.Repeat("AC", 333) + randomString(r, "ACGT", 4400) + strings.Repeat("A", 24) + strings.Repeat("CA", 50),
		strings.Repeat("ACG", 15) + "T" + strings.Repeat("AAC", 99), "ACACACACAC",
	}
	columns := []string{strings.Repeat("CA", 12), strings.Repeat("A", 15) + "CAACAACGACGACG", rows[0][2000:2020], ""}
	for _, c := range []struct{ l, k, copies int }{{3, 2, 30}, {9, 7, 1}, {9, 9, 1}} {
		k := testkit.Value(Gapped(alphabet.DNA, c.l, c.k, false))
		k.(coded).method.(*hamming).route = byIndex
		many := slices.Repeat(columns, c.copies)
		agree(t, k, rows, many, testkit.Pairwise(rows, many, naiveGapped(c.l, c.k, false)), 0)
	}
}

func TestCommonWordsInManyColumns(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	rows, columns := []string{randomString(r, "AAAAAAAC", 4500), randomString(r, "ACGTN", 50)}, make([]string, 1700)
	for j := range columns {
		columns[j] = randomString(r, "AAACGT", 4+j%9)
	}
	k := testkit.Value(Gapped(alphabet.DNA, 4, 3, false))
	h := k.(coded).method.(*hamming)
	if h.words.layout(h.words.masks[0], 8000, len(columns)) != dense {
		t.Fatal("the example does not reach the bit index")
	}
	h.route = byIndex
	agree(t, k, rows, columns, testkit.Pairwise(rows, columns, naiveGapped(4, 3, false)), 0)
}

func TestShiftedMasksShareTheirBits(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	// The run of one letter passes the largest count of an entry.
	rows, columns := []string{randomString(r, "ACGT", 30), "AAAAAAACNGT"}, []string{"ACGTACG", "AC", strings.Repeat("A", maxCount+9) + "CG"}
	for range 600 {
		columns = append(columns, randomString(r, strings.Repeat("AACGT", 9)+"N", r.IntN(20)))
	}
	columns = append(columns, "GGCATACNNGCATTAC")
	for _, threads := range []int{1, 32} {
		c := testkit.Value(Gapped(alphabet.DNA, 7, 5, false)).(coded)
		x := testkit.Value(newIndex(t.Context(), []vocabulary{*c.method.(*hamming).words}, c.encodeAll(sequences(columns...)), threads))
		// Of 21 masks, 15 keep the first letter; row 0 is padding.
		if got := x[0].groups[0].bits.rows; got != 1+15*1024 {
			t.Fatalf("%d rows of bits", got)
		}
		got := mat.NewDense(len(rows), len(columns), nil)
		testkit.Must(t, x.fill(t.Context(), got, c.encodeAll(sequences(rows...)), 0))
		testkit.Relative(t, got, testkit.Pairwise(rows, columns, naiveGapped(7, 5, false)), 0)
	}
}

func TestEveryLayoutAcrossSegments(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	rows, columns := []string{randomString(r, "ACDX", 40), strings.Repeat("AC", 20)}, make([]string, segmentColumns+700)
	for j := range columns {
		columns[j] = randomString(r, "AACD", 3+j%12)
	}
	for k, want := range map[int]layout{2: dense, 4: listed, 6: hashed} {
		c := testkit.Value(Spectrum(alphabet.Protein, k)).(coded)
		h := c.method.(*hamming)
		if got := h.words.layout(h.words.masks[0], float64(totalLength(h.words.spellAll(c.encodeAll(sequences(columns...))))), len(columns)); got != want {
			t.Fatalf("k = %d has layout %d", k, got)
		}
		h.route = byIndex
		got := mat.NewDense(len(rows), len(columns)-5, nil)
		testkit.Must(t, testkit.Value(c.Prepare(t.Context(), sequences(columns...), kernel.Options{})).Fill(t.Context(), got, sequences(rows...), 5))
		testkit.Relative(t, got, testkit.Pairwise(rows, columns[5:], func(x, z string) (equal float64) {
			for _, a := range windows(x, aminoAcids, k) {
				for _, b := range windows(z, aminoAcids, k) {
					equal += float64(1 - min(1, distance(a, b)))
				}
			}
			return equal
		}), 0)
	}
}

func TestSelfValuesByEveryWay(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		l := rapid.IntRange(1, 5).Draw(t, "l")
		k, rc, x := rapid.IntRange(1, l).Draw(t, "k"), rapid.Bool().Draw(t, "rc"), drawStrings(t, "AAACCGTN", 80, 1)[0]
		c := testkit.Value(Gapped(alphabet.DNA, l, k, rc)).(coded)
		h, codes, want := c.method.(*hamming), c.encode(sequences(x)[0]), naiveGapped(l, k, rc)(x, x)
		testkit.Relative(t, testkit.Vector(h.selfByPairs(codes), h.selfByCounting(codes)), testkit.Vector(want, want), 0)

		// Mismatch has masks of negative weight.
		h = testkit.Value(Mismatch(alphabet.DNA, l+1, k)).(coded).method.(*hamming)
		testkit.Relative(t, testkit.Vector(h.selfByCounting(codes)), testkit.Vector(h.selfByPairs(codes)), 0)
	})
	c := testkit.Value(Gapped(alphabet.DNA, 7, 4, true)).(coded)
	h, s := c.method.(*hamming), sequences(randomString(rand.New(rand.NewPCG(1, 1)), "AACGTN", 4000))[0]
	if h.selfRoute(4000) != bySpreading {
		t.Fatal("the example is not spread")
	}
	testkit.Relative(t, testkit.Vector(c.Eval(s, s)), testkit.Vector(h.selfByPairs(c.encode(s))), 0)
}
