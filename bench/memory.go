package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/debug"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
)

// memory prints the rates, on all threads, that limit the loops that wait on memory.
func memory(ctx context.Context, _ []string) error {
	const values, parts, line, runs = 1 << 25, 64, 8, 9
	var data []float64
	places := rand.New(rand.NewPCG(1, 1)).Perm(values / line)
	inParts := func(work func(from, to int) float64) func() error {
		sums := make([]float64, parts)
		return func() error {
			return parallel.For(ctx, 0, parts, func(p int) error {
				sums[p] = work(p*values/parts, (p+1)*values/parts)
				return nil
			})
		}
	}
	accesses := []struct {
		name string
		work func() error
	}{
		{"fresh pages", func() error { data = bigmem.Make[float64](values); return bigmem.Touch(ctx, data, 0) }},
		{"writing in order", inParts(func(from, to int) float64 { simd.Axpy(data[from:to], 1, data[from:to]); return 0 })},
		{"reading in order", inParts(func(from, to int) float64 { return simd.Dot(data[from:to], data[from:to]) })},
		{"reading scattered cache lines", inParts(func(from, to int) (sum float64) {
			for _, place := range places[from/line : to/line] {
				sum += data[place*line]
			}
			return sum
		})},
	}
	measured := make([]measurement, len(accesses))
	for range runs {
		data = nil
		debug.FreeOSMemory()
		for a, access := range accesses {
			seconds, err := timed(access.work)
			if err != nil {
				return err
			}
			measured[a].seconds = append(measured[a].seconds, seconds)
		}
	}
	fmt.Println("access\tGB/s")
	for a, access := range accesses {
		fmt.Printf("%s\t%.3g\n", access.name, 8*values/measured[a].median()/1e9)
	}
	return nil
}
