//go:build !amd64 || noasm

package simd

// AVX2 reports whether the routines that only x86 has can run.
const AVX2 = false

// AVX512 reports whether the routines for vectors of twice the size can run.
const AVX512 = false

const unreachable = "simd: vector routine called in a portable build"

func countBits(_ *[12][8]uint64, _ []BitRow, _ []uint32) { panic(unreachable) }

func gather(_, _ []float64, _ []int) { panic(unreachable) }

func partner(_ *[3][4]float64, _, _, _, _ []float64, _, _, _ float64) { panic(unreachable) }

func step(_ *[3][4]float64, _, _, _, _, _ []float64, _ float64) { panic(unreachable) }

func weighWords(_ []uint64, _ *[65]uint64, _, _, _, _ uint64) uint64 { panic(unreachable) }

func number(_ []uint32, _ []uint64, _ []Field, _ uint64) { panic(unreachable) }

func addPlanes(_ []uint64, _ *BitRow, _ int, _ uint64) { panic(unreachable) }

func copyLists(_ *[4096]int32, _ *[256][2]uint32, _ []uint32, _ []int32, _ []uint32, _ uint32) (_, _ int) {
	panic(unreachable)
}

func transpose(_, _ *float64, _, _, _ int) { panic(unreachable) }

func twoWarpRows(_, _ []Column, _ *Column, _, _, _ float64) { panic(unreachable) }

func simpleNearSumRow(_, _, _ []Column, _ *Column, _ *NearTerms, _ float64) { panic(unreachable) }

func nearSumRow512(_, _, _ []Column, _ *Column, _ *NearTerms, _ float64) { panic(unreachable) }

func simpleNearSumRow512(_, _, _ []Column, _ *Column, _ *NearTerms, _ float64) { panic(unreachable) }

func localAlignment32x16(_, _, _ []float32, _ []int, _, _, _ float32) { panic(unreachable) }
