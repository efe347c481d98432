package distkernel_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/kernel"
)

// Any distance gives a kernel; here, the way round a clock.
func ExampleCPD() {
	ctx := context.Background()
	hoursApart := kernel.Func[float64](func(x, z float64) float64 { return min(math.Abs(x-z), 24-math.Abs(x-z)) })
	k, err := distkernel.CPD(hoursApart, 1)
	if err != nil {
		log.Fatal(err)
	}
	rows, err := kernel.Cached(ctx, k, []float64{23, 11, 1, 12, 0, 14}, 1<<20, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	clusters, err := distkernel.KMeans(ctx, rows, 2, distkernel.KMeansOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(clusters.Cluster)
	// Output: [0 1 0 1 0 1]
}

// About zero, the negative squared distance is the dot product again.
func ExampleOrigin() {
	k, err := distkernel.CPD(distkernel.Euclidean(), 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", distkernel.Origin(k, []float64{0, 0}).Eval([]float64{1, 2}, []float64{3, 4}))
	// Output: 11
}

func ExampleNearest() {
	ctx, k := context.Background(), kernel.Linear()
	points, labels := [][]float64{{0}, {1}, {8}, {9}}, []string{"low", "low", "high", "high"}
	diagonal, err := kernel.Diagonal(ctx, k, points, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cross, err := kernel.Cross(ctx, k, [][]float64{{6}}, points, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	nearest := distkernel.Nearest(cross.RawRowView(0), diagonal, 3)
	label, _ := distkernel.Vote(nearest, labels)
	fmt.Println(nearest, label)
	// Output: [2 3 1] high
}
