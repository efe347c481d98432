//go:build !(amd64 || arm64) || noasm

package simd

// Lanes reports whether the routines of local alignment and Hamming tiles can run.
const Lanes = false

func localAlignment32(_, _, _ []float32, _ []int, _, _, _ float32) { panic(unreachable) }

func localAlignment64(_, _, _ []float64, _ []int, _, _, _ float64) { panic(unreachable) }

func hammingTile(_ *[32]uint32, _ *byte, _ [][4]byte, _, _, _ []byte, _ *[16]byte) {
	panic(unreachable)
}

func tilePlace(int) int { panic(unreachable) }
