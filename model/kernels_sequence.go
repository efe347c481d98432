package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/seqkernel"
)

type sequenceKernel = kernel.Kernel[seq.Sequence]

// onSequences lifts a sequence kernel to items, and stays within reach for the
// work that needs more of it than values.
type onSequences struct {
	kernel.Preparer[*item]
	raw sequenceKernel
}

func liftSequences(k sequenceKernel, err error) (itemKernel, error) {
	if err != nil {
		return nil, badOption(err)
	}
	return onSequences{kernel.Map(k, (*item).sequence).(kernel.Preparer[*item]), k}, nil
}

// kmerEntry adds the reduce parameter to a kernel that counts words.
func kmerEntry(f expr.Function, summary string, build func(alphabet.Alphabet, *expr.Node) (sequenceKernel, error)) entry {
	f.Parameters = append(f.Parameters, parameter("reduce", expr.Text, ""))
	return entry{Function: f, summary: summary, takes: Sequences, normalized: true, countsWords: true,
		build: func(b *builder, n *expr.Node) (itemKernel, error) {
			letters, err := reduced(b.form.Alphabet, n.Text("reduce"))
			if err != nil {
				return nil, badOption(fmt.Errorf("%s: %w", f.Name, err))
			}
			return liftSequences(build(letters, n))
		}}
}

// reductions group amino acids as Dayhoff (1978) and Murphy, Wallqvist and Levy (2000) do.
var reductions = map[string]string{
	"dayhoff6": "AGPST/C/DENQ/FWY/HKR/ILMV",
	"murphy4":  "LVIMC/AGSTP/FYW/EDNQKRH",
	"murphy8":  "LVIMC/AG/ST/P/FYW/EDNQ/KR/H",
	"murphy10": "LVIM/C/A/G/ST/P/FYW/EDNQ/KR/H",
	"murphy15": "LVIM/C/A/G/S/T/P/FY/W/E/D/N/Q/KR/H",
}

func reduced(a Alphabet, name string) (alphabet.Alphabet, error) {
	groups, named := reductions[strings.ToLower(name)]
	switch {
	case name == "":
		return a.biogo(), nil
	case a != Protein:
		return nil, errors.New("only the protein alphabet can be reduced")
	case !named && !strings.Contains(name, "/"):
		return nil, suggest.Unknown("reduced alphabet", name, slices.Sorted(maps.Keys(reductions)))
	case !named:
		groups = name
	}
	return seqkernel.Reduced(strings.Split(groups, "/")...)
}

func spectrumEntry() entry {
	return kmerEntry(function("spectrum", parameter("k", expr.Int, "3")), "shared k-mers",
		func(a alphabet.Alphabet, n *expr.Node) (sequenceKernel, error) {
			return seqkernel.Spectrum(a, n.Int("k"))
		})
}

func mismatchEntry() entry {
	return kmerEntry(function("mismatch", parameter("k", expr.Int, "5"), parameter("m", expr.Int, "1")),
		"shared k-mers, with up to m letters changed",
		func(a alphabet.Alphabet, n *expr.Node) (sequenceKernel, error) {
			return seqkernel.Mismatch(a, n.Int("k"), n.Int("m"))
		})
}

func gappedEntry() entry {
	return kmerEntry(function("gapped", parameter("l", expr.Int, "11"), parameter("k", expr.Int, "7"), parameter("rc", expr.Bool, "false")),
		"windows of l letters that share k; rc adds the other strand",
		func(a alphabet.Alphabet, n *expr.Node) (sequenceKernel, error) {
			return seqkernel.Gapped(a, n.Int("l"), n.Int("k"), n.Bool("rc"))
		})
}

func gappyPairEntry() entry {
	return kmerEntry(function("gappypair", parameter("k", expr.Int, "1"), parameter("gap", expr.Int, "3")),
		"shared pairs of k-mers, 0 to gap letters apart",
		func(a alphabet.Alphabet, n *expr.Node) (sequenceKernel, error) {
			return seqkernel.GappyPair(a, n.Int("k"), n.Int("gap"))
		})
}

func weightedDegreeEntry() entry {
	e := kmerEntry(function("wd", parameter("degree", expr.Int, "8"), parameter("shift", expr.Int, "0")),
		"words shared at the same place, or up to shift apart, in sequences of one length",
		func(a alphabet.Alphabet, n *expr.Node) (sequenceKernel, error) {
			return seqkernel.WeightedDegree(a, n.Int("degree"), n.Int("shift"))
		})
	e.sameLength, e.countsWords = true, false
	return e
}

func subsequenceEntry() entry {
	e := kmerEntry(function("subsequence", parameter("k", expr.Int, "3"), parameter("lambda", expr.Float, "0.5")),
		"shared subsequences of k letters, discounted by lambda for each letter spanned",
		func(a alphabet.Alphabet, n *expr.Node) (sequenceKernel, error) {
			return seqkernel.Subsequence(a, n.Int("k"), n.Float("lambda"))
		})
	e.maxLength, e.countsWords = seqkernel.MaxAlignedLength, false
	return e
}

func editEntry() entry {
	return entry{Function: function("edit"), summary: "Levenshtein distance",
		takes: Sequences, distance: true, indefinite: true, maxLength: seqkernel.MaxEditLength,
		build: func(b *builder, _ *expr.Node) (itemKernel, error) {
			return liftSequences(seqkernel.Edit(b.form.Alphabet.biogo()))
		}}
}

func localAlignmentEntry() entry {
	return entry{
		Function: function("la", parameter("beta", expr.Float, "0.3"), parameter("open", expr.Float, "12"),
			parameter("extend", expr.Float, "1"), parameter("matrix", expr.Text, expr.Auto)),
		summary: "sum over all local alignments; matrix is BLOSUM45, BLOSUM62, BLOSUM80, match or a file",
		takes:   Sequences, normalized: true, indefinite: true, maxLength: seqkernel.MaxAlignedLength,
		build: func(b *builder, n *expr.Node) (itemKernel, error) {
			matrix, err := b.substitutionMatrix(n)
			if err != nil {
				return nil, err
			}
			return liftSequences(seqkernel.LocalAlignment(b.form.Alphabet.biogo(),
				seqkernel.Scoring{Beta: n.Float("beta"), Open: n.Float("open"), Extend: n.Float("extend"), Matrix: matrix}))
		}}
}
