package svm_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/svm"
)

// Recipe is a type that mercer knows nothing about.
type Recipe struct{ Ingredients []string }

// shared counts common ingredients, which is an inner product.
func shared(x, z Recipe) (count float64) {
	for _, ingredient := range x.Ingredients {
		if slices.Contains(z.Ingredients, ingredient) {
			count++
		}
	}
	return count
}

// The SVM works on any type for which you can write a kernel.
func ExampleClassify() {
	ctx, k := context.Background(), kernel.Normalize(kernel.Func[Recipe](shared))
	recipes := []Recipe{
		{[]string{"flour", "sugar", "egg"}},
		{[]string{"cream", "sugar", "vanilla"}},
		{[]string{"flour", "tomato", "cheese"}},
		{[]string{"egg", "cheese", "pepper"}},
	}
	rows, err := kernel.Cached(ctx, k, recipes, 1<<20, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	classifier, err := svm.Classify(ctx, rows, []string{"sweet", "sweet", "savoury", "savoury"}, svm.Options{C: 10})
	if err != nil {
		log.Fatal(err)
	}
	custard := Recipe{[]string{"egg", "cream", "sugar"}}
	cross, err := kernel.Cross(ctx, k, []Recipe{custard}, recipes, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(classifier.Predict(cross.RawRowView(0)))
	// Output: sweet
}

// onALine returns the matrix of the numbers from 0 to n-1 under a kernel.
func onALine(n int, k kernel.Func[float64]) kernel.Rows {
	var numbers []float64
	for i := range n {
		numbers = append(numbers, float64(i))
	}
	gram, err := kernel.Gram(context.Background(), k, numbers, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rows, err := kernel.Stored(gram)
	if err != nil {
		log.Fatal(err)
	}
	return rows
}

func ExampleRegress() {
	rows := onALine(3, func(x, z float64) float64 { return x * z })
	line, err := svm.Regress(context.Background(), rows, []float64{1, 3, 5}, 0, svm.Options{C: 100})
	// These are the kernel values of 10 against 0, 1 and 2.
	fmt.Printf("%.1f %v\n", line.Value([]float64{0, 10, 20}), err)
	// Output: 21.0 <nil>
}

func ExampleOneClass() {
	rows := onALine(3, func(x, z float64) float64 { return math.Exp(-(x - z) * (x - z)) })
	region, err := svm.OneClass(context.Background(), rows, 0.5, svm.Options{})
	fmt.Println("an item like none of them is novel:", region.Value([]float64{0, 0, 0}) < 0, err)
	// Output: an item like none of them is novel: true <nil>
}
