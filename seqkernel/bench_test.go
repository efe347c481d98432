package seqkernel

import (
	"testing"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
)

func BenchmarkGram(b *testing.B) {
	proteins := testkit.Sequences(b, testkit.Data(b, "data/scop153/sequences.fa"), alphabet.Protein)
	dna := testkit.Sequences(b, testkit.Data(b, "data/dna/ctcf.train.fa"), alphabet.DNA)
	for _, c := range []struct {
		name   string
		kernel kernel.Kernel[seq.Sequence]
		seqs   []seq.Sequence
	}{
		{"spectrum", testkit.Value(Spectrum(alphabet.Protein, 3)), proteins},
		{"mismatch", testkit.Value(Mismatch(alphabet.Protein, 5, 1)), proteins},
		{"subsequence", testkit.Value(Subsequence(alphabet.Protein, 5, 0.5)), proteins[:200]},
		{"gapped", testkit.Value(Gapped(alphabet.DNA, 10, 6, false)), dna},
		{"la", testkit.Value(LocalAlignment(alphabet.Protein, Scoring{Beta: 0.3, Open: 12, Extend: 1})), proteins},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, err := kernel.Gram(b.Context(), kernel.Normalize(c.kernel), c.seqs, kernel.Options{})
				testkit.Must(b, err)
			}
		})
	}
}
