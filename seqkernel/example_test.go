package seqkernel_test

import (
	"context"
	"fmt"
	"log"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"
	"github.com/biogo/biogo/seq/linear"

	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/seqkernel"
)

func ExampleSpectrum() {
	k, err := seqkernel.Spectrum(alphabet.DNA, 3)
	if err != nil {
		log.Fatal(err)
	}
	x := linear.NewSeq("x", []alphabet.Letter("GATTACA"), alphabet.DNA)
	z := linear.NewSeq("z", []alphabet.Letter("attac"), alphabet.DNA)
	fmt.Println(k.Eval(x, z))
	// Output: 3
}

func ExampleLocalAlignment() {
	k, err := seqkernel.LocalAlignment(alphabet.Protein, seqkernel.Scoring{Beta: 0.5, Open: 11, Extend: 1})
	if err != nil {
		log.Fatal(err)
	}
	x := linear.NewSeq("x", []alphabet.Letter("VLSPADKTNVKAAWGKVGAHAGEYGAEALERMF"), alphabet.Protein)
	z := linear.NewSeq("z", []alphabet.Letter("VHLTPEEKSAVTALWGKVNVDEVGGEALGRLL"), alphabet.Protein)
	fmt.Printf("%.2f\n", kernel.Normalize(k).Eval(x, z))
	// Output: 0.42
}

// A site is the same on either strand.
func ExampleGapped() {
	k, err := seqkernel.Gapped(alphabet.DNA, 6, 4, true)
	if err != nil {
		log.Fatal(err)
	}
	x := linear.NewSeq("x", []alphabet.Letter("CCACCAGGTGGC"), alphabet.DNA)
	z := linear.NewSeq("z", []alphabet.Letter("GCCACCTGGTGG"), alphabet.DNA)
	fmt.Println(kernel.Normalize(k).Eval(x, z))
	// Output: 1
}

// Two words one letter apart share the four neighbours that vary that letter.
func ExampleMismatch() {
	k, err := seqkernel.Mismatch(alphabet.DNA, 3, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(k.Eval(dna("GAT"), dna("GCT")))
	// Output: 4
}

// CT spans three letters of one sequence and two of the other.
func ExampleSubsequence() {
	k, err := seqkernel.Subsequence(alphabet.DNA, 2, 0.5)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(k.Eval(dna("CAT"), dna("CT")))
	// Output: 0.03125
}

func ExampleEdit() {
	distance, err := seqkernel.Edit(alphabet.DNA)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(distance.Eval(dna("GATTACA"), dna("GATACC")))
	// Output: 2
}

// A table gives 2 k(x, GATT) - k(x, TACA) without visiting either sequence.
func ExampleNewTable() {
	k, err := seqkernel.Spectrum(alphabet.DNA, 3)
	if err != nil {
		log.Fatal(err)
	}
	table, err := seqkernel.NewTable(context.Background(), k, []seq.Sequence{dna("GATT"), dna("TACA")}, [][]float64{{2, -1}}, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	sums := make([]float64, 1)
	table.Add(sums, dna("GATTAC"))
	fmt.Println(sums)
	// Output: [3]
}

func dna(letters string) seq.Sequence {
	return linear.NewSeq("", []alphabet.Letter(letters), alphabet.DNA)
}
