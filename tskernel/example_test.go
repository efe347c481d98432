package tskernel_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mercer/mercer/kernel"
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

func ExampleNewRocket() {
	zigzag, ramp := tskernel.Series{{0, 1, 0, 1, 0, 1, 0, 1, 0, 1}}, tskernel.Series{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}
	rocket, err := tskernel.NewRocket(context.Background(), []tskernel.Series{zigzag, ramp}, 500, 1, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	k, other := rocket.Kernel(), tskernel.Series{{1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1}}
	fmt.Println(k.Eval(other, zigzag) > k.Eval(other, ramp))
	// Output: true
}

// One point moves by 1, and one is split at a cost of 0.5.
func ExampleMSM() {
	msm, err := tskernel.MSM(0.5)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(msm.Eval(tskernel.Series{{0, 5}}, tskernel.Series{{0, 0, 4}}))
	// Output: 1.5
}

// Two paths with the same ends differ from the second level on.
func ExampleSignature() {
	eastFirst, northFirst := tskernel.Series{{0, 1, 1}, {0, 0, 1}}, tskernel.Series{{0, 0, 1}, {0, 1, 1}}
	for level := 1; level <= 2; level++ {
		k, err := tskernel.Signature(level, false)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(k.Eval(eastFirst, eastFirst), k.Eval(eastFirst, northFirst))
	}
	// Output:
	// 3 3
	// 4.5 3.5
}
