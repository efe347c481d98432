// Package bigmem allocates the large arrays of kernel matrices and indexes.
package bigmem

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
)

// Make returns n zeros. Where it can, it asks for huge pages, which are several
// times quicker to touch first and to read at random.
func Make[T any](n int) []T {
	const worthwhile = 4 << 20
	var element T
	bytes := uint64(n) * uint64(unsafe.Sizeof(element))
	if bytes < worthwhile {
		return make([]T, n)
	}
	makeRoom(bytes)
	values := make([]T, n)
	adviseHugePages(values)
	return values
}

// makeRoom returns garbage to the system if so many more bytes would pass the program's
// memory limit. The runtime would do so only after it had been passed.
func makeRoom(bytes uint64) {
	samples := []metrics.Sample{{Name: "/gc/gomemlimit:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	if samples[1].Value.Uint64()-samples[2].Value.Uint64()+bytes > samples[0].Value.Uint64() {
		debug.FreeOSMemory()
	}
}

// Touch makes the system provide the pages of fresh zeros, on several threads.
func Touch(ctx context.Context, zeros []float64, threads int) error {
	const page, stretch = 1 << 9, 1 << 20
	return parallel.For(ctx, threads, len(zeros)/stretch, func(s int) error {
		for at := s * stretch; at < (s+1)*stretch; at += page {
			zeros[at] = 0
		}
		return nil
	})
}

// Matrix returns a matrix of zeros.
func Matrix(rows, columns int) *mat.Dense {
	return mat.NewDense(rows, columns, Make[float64](rows*columns))
}
