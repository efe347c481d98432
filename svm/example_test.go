package svm_test

import (
	"context"
	"fmt"
	"log"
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
