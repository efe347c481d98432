package kpca_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/kpca"
)

func ExampleFit() {
	ctx := context.Background()
	rows, err := kernel.Cached(ctx, kernel.Linear(), [][]float64{{0, 0}, {3, 4}, {15, 20}}, 1<<20, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	pca, coordinates, err := kpca.Fit(ctx, rows, 1, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f explains %.2f\n", mat.Col(nil, 0, coordinates), pca.Explained[0])
	// Output: [-10.0 -5.0 15.0] explains 1.00
}
