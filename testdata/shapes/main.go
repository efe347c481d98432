// Command shapes writes the series examples: Saito's cylinders, bells and funnels.
//
//	go run ./testdata/shapes -seed 1 > testdata/shapes.train.ts
//	go run ./testdata/shapes -seed 2 > testdata/shapes.test.ts
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
)

func main() {
	const length, each = 64, 12
	seed := flag.Uint64("seed", 1, "random seed")
	flag.Parse()
	random := rand.New(rand.NewPCG(*seed, 0))
	fmt.Printf("@problemName Shapes\n@univariate true\n@equalLength true\n@seriesLength %d\n@classLabel true cylinder bell funnel\n@data\n", length)
	for i := range 3 * each {
		start := length/8 + random.IntN(length/8)
		width, height := length/4+random.IntN(length/2), 6+random.NormFloat64()
		values := make([]string, length)
		for p := range values {
			v := random.NormFloat64()
			if along := float64(p-start) / float64(width); 0 <= along && along <= 1 {
				v += height * []float64{1, along, 1 - along}[i%3]
			}
			values[p] = fmt.Sprintf("%.2f", v)
		}
		fmt.Printf("%s:%s\n", strings.Join(values, ","), []string{"cylinder", "bell", "funnel"}[i%3])
	}
}
