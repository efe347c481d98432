package seqkernel

import (
	"strings"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
)

func TestGappyPairCountsPairs(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		k, gap := rapid.IntRange(1, 3).Draw(t, "k"), rapid.IntRange(0, 4).Draw(t, "gap")
		rows, columns := drawStrings(t, "AAACCGN", 30, 3), drawStrings(t, "AAACCGN", 30, 6)
		agree(t, testkit.Value(GappyPair(alphabet.DNA, k, gap)), rows, columns, testkit.Pairwise(rows, columns, func(x, z string) (count float64) {
			for g := range gap + 1 {
				for _, a := range windows(x, bases, 2*k+g) {
					for _, b := range windows(z, bases, 2*k+g) {
						if a[:k] == b[:k] && a[k+g:] == b[k+g:] {
							count++
						}
					}
				}
			}
			return count
		}), 0)
	})
}

func TestWeightedDegreeSumsSharedWords(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		degree, shift := rapid.IntRange(1, 5).Draw(t, "degree"), rapid.IntRange(0, 3).Draw(t, "shift")
		rows, columns := drawStrings(t, "AAACN", 15, 3), drawStrings(t, "AAACN", 15, 6)
		agree(t, testkit.Value(WeightedDegree(alphabet.DNA, degree, shift)), rows, columns, testkit.Pairwise(rows, columns, func(x, z string) (sum float64) {
			same := func(i, j, d int) float64 {
				if i+d <= len(x) && j+d <= len(z) && x[i:i+d] == z[j:j+d] && !strings.Contains(x[i:i+d], "N") {
					return 1
				}
				return 0
			}
			for d := 1; d <= degree; d++ {
				for i := range x {
					for s := range shift + 1 {
						sum += 2 * float64(degree-d+1) / float64(degree*(degree+1)) / float64(2*(s+1)) * (same(i+s, i, d) + same(i, i+s, d))
					}
				}
			}
			return sum
		}), 1e-13)
	})
}

func TestReducedAlphabetMergesLetters(t *testing.T) {
	two := testkit.Value(Reduced("AGPSTCDENQ", "fwyhkrilmv"))
	s, plain := sequences("ADkWXc", "GFLS"), sequences("AACCNA", "ACCA")
	if got, want := testkit.Value(Spectrum(two, 2)).Eval(s[0], s[1]), testkit.Value(Spectrum(alphabet.DNA, 2)).Eval(plain[0], plain[1]); got != want || want != 2 {
		t.Errorf("got %v, want %v", got, want)
	}
	testkit.Refusals(t, map[string]error{
		"in no group":   testkit.Err(Reduced("AG", "C")),
		"in two groups": testkit.Err(Reduced(aminoAcids, "A")),
		"at least two":  testkit.Err(Reduced(aminoAcids)),
	})
}
