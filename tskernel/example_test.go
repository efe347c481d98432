package tskernel_test

import (
	"fmt"
	"log"

	"github.com/mercer/mercer/tskernel"
)

// Warping finds the same peak at another time and in a longer series.
func ExampleDTW() {
	dtw, err := tskernel.DTW(tskernel.NoBand)
	if err != nil {
		log.Fatal(err)
	}
	early, late := tskernel.Series{{0, 5, 0}}, tskernel.Series{{0, 0, 0, 4, 0}}
	fmt.Println(dtw.Eval(early, late))
	// Output: 1
}

func ExampleGAK() {
	x, z := tskernel.Series{{0, 1, 2, 1, 0}}, tskernel.Series{{0, 2, 1, 0}}
	sigma, err := tskernel.GAKSigma([]tskernel.Series{x, z})
	if err != nil {
		log.Fatal(err)
	}
	k, err := tskernel.GAK(sigma, tskernel.NoBand)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %.2f\n", k.Eval(x, x), k.Eval(x, z))
	// Output: 1.00 0.85
}
