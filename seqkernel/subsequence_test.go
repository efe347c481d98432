package seqkernel

import (
	"math"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/internal/testkit"
)

func subsequenceFeatures(s string, k int, lambda float64) map[string]float64 {
	features := map[string]float64{}
	var extend func(word string, first, next int)
	extend = func(word string, first, next int) {
		if len(word) == k {
			features[word] += math.Pow(lambda, float64(next-first))
			return
		}
		for p := next; p < len(s); p++ {
			if word == "" {
				first = p
			}
			if s[p] != 'N' {
				extend(word+s[p:p+1], first, p+1)
			}
		}
	}
	extend("", 0, 0)
	return features
}

func TestSubsequenceSumsOccurrences(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		k := rapid.IntRange(1, 5).Draw(t, "k")
		lambda := rapid.Float64Range(0.05, 1).Draw(t, "lambda")
		rows, columns := drawStrings(t, "AACGN", 14, 3), drawStrings(t, "AACGN", 14, 10)
		for _, vector := range []bool{false, simd.Lanes} {
			fast := testkit.Value(Subsequence(alphabet.DNA, k, lambda))
			fast.(coded).method.(*subsequence).vector = vector
			agree(t, fast, rows, columns, testkit.Pairwise(rows, columns, func(x, z string) (dot float64) {
				others := subsequenceFeatures(z, k, lambda)
				for word, v := range subsequenceFeatures(x, k, lambda) {
					dot += v * others[word]
				}
				return dot
			}), 1e-12)
		}
	})
}
