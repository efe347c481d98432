package kernel_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/kernel"
)

// A kernel is any function that acts like an inner product.
func ExampleGram() {
	overlap := kernel.Func[float64](math.Min)
	gram, err := kernel.Gram(context.Background(), kernel.Normalize(overlap), []float64{1, 4, 16}, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", mat.Formatted(gram))
	// Output:
	// ⎡1.00  0.50  0.25⎤
	// ⎢0.50  1.00  0.50⎥
	// ⎣0.25  0.50  1.00⎦
}

func ExampleCheck() {
	ctx := context.Background()
	closeness := kernel.Func[float64](func(x, z float64) float64 { return -math.Abs(x - z) })
	rows, err := kernel.Cached(ctx, closeness, []float64{0, 1, 3, 7}, 1<<20, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := kernel.Check(ctx, rows, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict)
	// Output: cpd
}

func ExampleSum() {
	square := kernel.Product(kernel.Linear(), kernel.Linear())
	fmt.Println(kernel.Sum(kernel.Linear(), square).Eval([]float64{1, 2}, []float64{1, 1}))
	// Output: 12
}
