package seqkernel

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"
	"github.com/biogo/biogo/seq/linear"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
)

type sequenceKernel = kernel.Kernel[seq.Sequence]

func sequences(letters ...string) []seq.Sequence {
	seqs := make([]seq.Sequence, len(letters))
	for i, s := range letters {
		seqs[i] = testkit.Sequence(s, Text)
	}
	return seqs
}

func drawStrings(t *rapid.T, letters string, maxLength, maxCount int) []string {
	one := rapid.StringOfN(rapid.RuneFrom([]rune(letters)), 0, maxLength, -1)
	return rapid.SliceOfN(one, 1, maxCount).Draw(t, "sequences")
}

func randomString(r *rand.Rand, letters string, n int) string {
	s := make([]byte, n)
	for i := range s {
		s[i] = letters[r.IntN(len(letters))]
	}
	return string(s)
}

func agree(t rapid.TB, k sequenceKernel, rows, columns []string, want *mat.Dense, share float64) {
	t.Helper()
	testkit.Agree(t, k, sequences(rows...), sequences(columns...), want, share)
}

func TestReferenceMatrices(t *testing.T) {
	p, d := alphabet.Protein, alphabet.DNA
	for _, c := range []struct {
		name   string
		kernel sequenceKernel
		share  float64
	}{
		{"protein.spectrum-k3", testkit.Value(Spectrum(p, 3)), 0},
		{"protein.mismatch-k5-m1", testkit.Value(Mismatch(p, 5, 1)), 0},
		{"protein.mismatch-k4-m2", testkit.Value(Mismatch(p, 4, 2)), 0},
		{"dna.mismatch-k8-m2", testkit.Value(Mismatch(d, 8, 2)), 0},
		{"dna.gapped-l10-k6", testkit.Value(Gapped(d, 10, 6, false)), 0},
		{"dna.gapped-l10-k6-rc", testkit.Value(Gapped(d, 10, 6, true)), 0},
		{"protein.subsequence-k3-lambda0.5", testkit.Value(Subsequence(p, 3, 0.5)), 1e-12},
		{"protein.la-beta0.5-open11-extend1", testkit.Value(LocalAlignment(p, Scoring{Beta: 0.5, Open: 11, Extend: 1})), 1e-6},
	} {
		t.Run(c.name, func(t *testing.T) {
			input, _, _ := strings.Cut(c.name, ".")
			seqs := testkit.Sequences(t, testkit.Data(t, "reference/"+input+".fa"), Text)
			got := testkit.Value(kernel.Gram(t.Context(), c.kernel, seqs, kernel.Options{}))
			testkit.Relative(t, got, testkit.Table(t, testkit.Data(t, "reference/"+c.name+".tsv")), c.share)
		})
	}
}

func TestLettersAreReadByTheKernelsAlphabet(t *testing.T) {
	offset := linear.NewSeq("", []alphabet.Letter("ACGT"), alphabet.DNA)
	offset.Offset = 7
	quality := linear.NewQSeq("", []alphabet.QLetter{{L: 'a'}, {L: 'c'}, {L: 'g'}, {L: 'u'}}, alphabet.RNA, alphabet.Sanger)
	quality.Offset = 7
	k := testkit.Value(Spectrum(alphabet.DNAredundant, 2))
	if got := k.Eval(offset, quality); got != 3 {
		t.Errorf("ACGT against acgu: %v, want 3", got)
	}
	if got := k.Eval(offset, nil); got != 0 {
		t.Errorf("against a nil sequence: %v, want 0", got)
	}
	s := sequences("Café au", "café au")
	if got := testkit.Value(Spectrum(Text, 2)).Eval(s[0], s[1]); got != 6 {
		t.Errorf("text: %v, want 6 shared pairs of bytes", got)
	}
}

func TestBadParametersAreRefused(t *testing.T) {
	p := alphabet.Protein
	testkit.Refusals(t, map[string]error{
		"k must be 1 to 64":   testkit.Err(Spectrum(p, 0)),
		"no alphabet":         testkit.Err(Spectrum(nil, 3)),
		"less than k":         testkit.Err(Mismatch(p, 3, 3)),
		"counts would":        testkit.Err(Mismatch(p, 30, 20)),
		"k must be 1 to l":    testkit.Err(Gapped(p, 4, 5, false)),
		"reverse complement":  testkit.Err(Gapped(p, 4, 3, true)),
		"lambda must":         testkit.Err(Subsequence(p, 3, math.NaN())),
		"underflows":          testkit.Err(Subsequence(p, 30, 1e-9)),
		"beta must":           testkit.Err(LocalAlignment(p, Scoring{})),
		"cannot be negative":  testkit.Err(LocalAlignment(p, Scoring{Beta: 1, Open: -1})),
		"keep their product":  testkit.Err(LocalAlignment(p, Scoring{Beta: 50})),
		"has no scores for D": testkit.Err(LocalAlignment(p, Scoring{Beta: 1, Matrix: &Matrix{[]byte("AC"), make([]float64, 4)}})),
	})
}

func TestOverlongAndCancelledWork(t *testing.T) {
	la := testkit.Value(LocalAlignment(alphabet.Protein, Scoring{Beta: 0.3, Open: 12, Extend: 1}))
	long := sequences(strings.Repeat("A", MaxAlignedLength+1))
	if _, err := kernel.Gram(t.Context(), la, long, kernel.Options{}); err == nil || !strings.Contains(err.Error(), "at most 100000") {
		t.Errorf("an overlong sequence gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	long = sequences(strings.Repeat("A", MaxAlignedLength))
	for _, k := range []sequenceKernel{la, testkit.Value(Subsequence(Text, 9, 1)), testkit.Value(Mismatch(alphabet.Protein, 20, 3))} {
		columns := testkit.Value(kernel.Prepare(t.Context(), k, long, kernel.Options{}))
		if err := columns.Fill(ctx, mat.NewDense(1, 1, nil), long, 0); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled fill gave %v", err)
		}
	}
}
