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

func ExampleNystrom() {
	points := [][]float64{{1, 0}, {0, 1}, {2, 3}, {4, 1}}
	// Two landmarks span the plane, so here nothing is lost.
	a, err := kernel.Nystrom(context.Background(), kernel.Linear(), points, []int{0, 1}, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	row, err := a.Rows.Row(context.Background(), 3)
	fmt.Printf("%.0f %v\n", row, err)
	// Output: [4 1 11 17] <nil>
}

func ExampleCached() {
	const twoRows = 2 * 3 * 8
	rows, err := kernel.Cached(context.Background(), kernel.Linear(), [][]float64{{1}, {2}, {3}}, twoRows, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Row(context.Background(), 2))
	// Output: [3 6 9] <nil>
}

// The matrix has the eigenvalues 3 and -1.
func ExampleClip() {
	rows, err := kernel.Stored(mat.NewDense(2, 2, []float64{1, 2, 2, 1}))
	if err != nil {
		log.Fatal(err)
	}
	repair, err := kernel.Clip(context.Background(), rows, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", repair.Gram.RawMatrix().Data)
	// Output: [1.5 1.5 1.5 1.5]
}
