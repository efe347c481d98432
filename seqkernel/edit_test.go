package seqkernel

import (
	"strings"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
)

func levenshtein(x, z string) float64 {
	row := make([]int, len(z)+1)
	for j := range row {
		row[j] = j
	}
	for i := range x {
		diagonal := row[0]
		row[0]++
		for j := range z {
			diagonal, row[j+1] = row[j+1], min(diagonal+differ(x[i], z[j]), row[j]+1, row[j+1]+1)
		}
	}
	return float64(row[len(z)])
}

func TestEditIsLevenshtein(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		rows, columns := drawStrings(t, "ACgtUNnR", 70, 3), drawStrings(t, "ACgtUNnR", 70, 5)
		rows[0] = strings.Repeat(rows[0], 9)
		columns[0] = strings.Repeat(columns[0], 7)
		plain := func(s string) string { return strings.ReplaceAll(strings.ToUpper(s), "U", "T") }
		agree(t, testkit.Value(Edit(alphabet.DNA)), rows, columns,
			testkit.Pairwise(rows, columns, func(x, z string) float64 { return levenshtein(plain(x), plain(z)) }), 0)
	})
}
