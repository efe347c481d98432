package seqkernel_test

import (
	"fmt"
	"log"

	"github.com/biogo/biogo/alphabet"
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
