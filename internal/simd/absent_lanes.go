//go:build !(amd64 || arm64) || noasm

package simd

// Lanes reports whether the routines that x86 and Arm both have can run.
const Lanes = false

func localAlignment32(_, _, _ []float32, _ []int, _, _, _ float32) { panic(unreachable) }

func localAlignment64(_, _, _ []float64, _ []int, _, _, _ float64) { panic(unreachable) }

func hammingTile(_ *[32]uint32, _ *byte, _ [][4]byte, _, _, _ []byte, _ *[16]byte) {
	panic(unreachable)
}

func tilePlace(int) int { panic(unreachable) }

func subsequenceStrip(_ *[4]float64, _, _ []float64, _, _ []int64, _, _ float64) { panic(unreachable) }

func addSquares(_, _ []Column, _ float64) { panic(unreachable) }

func warpRow(_, _, _ []Column, _ *Column, _, _ float64) { panic(unreachable) }

func simpleWarpRow(_, _, _ []Column, _ *Column, _, _ float64) { panic(unreachable) }

func plainKernels(_, _, _, _ []Column, _ *[7]float64, _, _ float64) { panic(unreachable) }

func splitKernels(_, _, _, _ []Column, _ *[7]float64, _, _ float64) { panic(unreachable) }

func nearSumRow(_, _, _ []Column, _ *Column, _ *NearTerms, _ float64) { panic(unreachable) }

func plainSumRow(_, _ []Column, _ *Column) { panic(unreachable) }

func sumRow(_, _, _, _ []Column, _, _ *Column, _ float64) { panic(unreachable) }

func axpy(_ []float64, _ float64, _ []float64) { panic(unreachable) }

func butterfly(_, _ []float64) { panic(unreachable) }

func dot(_, _ []float64) float64 { panic(unreachable) }

func squaredDistance(_, _ []float64) float64 { panic(unreachable) }

func countAbove(_ *[4]int64, _ []float64, _ float64) { panic(unreachable) }

func mulPanel(_ *[4][12]float64, _, _, _, _, _ []float64) { panic(unreachable) }

func rotate(_ [][16]float64, _ [][2]float64) { panic(unreachable) }
