package ridge_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/ridge"
)

func ExampleClassify() {
	ctx := context.Background()
	rows, err := kernel.Cached(ctx, kernel.Linear(), [][]float64{{1}, {2}, {8}, {9}}, 1<<20, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	c, err := ridge.Classify(ctx, rows, []string{"small", "small", "large", "large"}, ridge.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// These are the kernel values of 7 against the four items.
	fmt.Println(c.Predict([]float64{7, 14, 56, 63}))
	// Output: large
}

func ExampleRegress() {
	ctx, k := context.Background(), kernel.Linear()
	items := [][]float64{{1}, {2}, {3}, {4}}
	rows, err := kernel.Cached(ctx, k, items, 1<<20, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	line, err := ridge.Regress(ctx, rows, []float64{3, 5, 7, 9}, ridge.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cross, err := kernel.Cross(ctx, k, [][]float64{{10}}, items, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", line.Value(cross.RawRowView(0)))
	// Output: 21.00
}
