//go:build !amd64 || noasm

package simd

// AVX2 reports whether the vector routines can run.
const AVX2 = false

const unreachable = "simd: vector routine called in a portable build"

func subsequenceStrip(_ *[4]float64, _, _ []float64, _, _ []int64, _, _ float64) { panic(unreachable) }

func axpy(_ []float64, _ float64, _ []float64) { panic(unreachable) }

func dot(_, _ []float64) float64 { panic(unreachable) }

func squaredDistance(_, _ []float64) float64 { panic(unreachable) }

func mulPanel(_ *[4][12]float64, _, _, _, _, _ []float64) { panic(unreachable) }

func rotate(_ [][16]float64, _ [][2]float64) { panic(unreachable) }

func countAbove(_ *[4]int64, _ []float64, _ float64) { panic(unreachable) }

func addSquares(_, _ []Column, _ float64) { panic(unreachable) }

func warpRow(_, _, _ []Column, _ *Column, _, _ float64) { panic(unreachable) }

func plainKernels(_, _, _, _ []Column, _ *[7]float64, _, _ float64) { panic(unreachable) }

func plainSumRow(_, _ []Column, _ *Column) { panic(unreachable) }

func splitKernels(_, _, _, _ []Column, _ *[7]float64, _, _ float64) { panic(unreachable) }

func sumRow(_, _, _, _ []Column, _, _ *Column, _ float64) { panic(unreachable) }

func countBits(_ *[12][8]uint64, _ []BitRow, _ []uint32) { panic(unreachable) }

func partner(_ *[3][4]float64, _ []int, _, _, _, _, _ []float64, _, _, _ float64) { panic(unreachable) }

func step(_ *[3][4]float64, _ []int, _, _, _, _, _ []float64, _ float64) { panic(unreachable) }

func nearKernels(_, _, _ []Column, _ *[9]float64, _, _ float64) { panic(unreachable) }

func weighWords(_ []uint64, _ *[65]uint64, _, _, _, _ uint64) uint64 { panic(unreachable) }

func simpleWarpRow(_, _, _ []Column, _ *Column, _, _ float64) { panic(unreachable) }

func number(_ []uint32, _ []uint64, _ []Field, _ uint64) { panic(unreachable) }

func addPlanes(_ []uint64, _ *BitRow, _ int, _ uint64) { panic(unreachable) }

func copyLists(_ *[4096]uint32, _ *[256][2]uint32, _, _, _ []uint32, _ uint32) (_, _ int) {
	panic(unreachable)
}

func butterfly(_, _ []float64) { panic(unreachable) }
