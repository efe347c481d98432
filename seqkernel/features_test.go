package seqkernel

import (
	"testing"

	"github.com/biogo/biogo/alphabet"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/testkit"
)

func TestFeaturesMultiplyAsTheMatrixDoes(t *testing.T) {
	kernels := []sequenceKernel{
		testkit.Value(Spectrum(alphabet.DNA, 1)), testkit.Value(Spectrum(alphabet.Protein, 5)), testkit.Value(Mismatch(alphabet.Protein, 3, 1)),
		testkit.Value(Mismatch(alphabet.DNA, 5, 2)), testkit.Value(Gapped(alphabet.DNA, 9, 7, true)), testkit.Value(Gapped(alphabet.DNA, 6, 3, true)),
		testkit.Value(Gapped(alphabet.DNA, 32, 31, true)), testkit.Value(GappyPair(alphabet.Protein, 1, 2)), testkit.Value(GappyPair(alphabet.Protein, 2, 1)),
	}
	testkit.Property(t, func(t *rapid.T) {
		k := rapid.SampledFrom(kernels).Draw(t, "kernel").(coded)
		seqs := sequences(drawStrings(t, "AAAAAACCGTTX", 50, 8)...)
		vector := testkit.Points(1, 1, len(seqs))[0]
		var want mat.Dense
		want.Mul(testkit.Vector(vector...), testkit.Pairwise(seqs, seqs, k.Eval))
		matrices := []explicit.Matrix{k.Explicit(seqs)}
		if h, ok := k.method.(*hamming); ok && h.k*h.width <= maxFullBits && !matrices[0].Batched() {
			matrices = append(matrices, newConvolution(matrices[0].(*features), h))
		}
		for _, m := range matrices {
			got := testkit.Vector(testkit.Value(m.Mul(t.Context(), vector, 1))...)
			testkit.Absolute(t, got, &want, 1e-7)
			testkit.Absolute(t, testkit.Vector(testkit.Value(m.Mul(t.Context(), vector, 3))...), got, 0)
		}
	})
}
