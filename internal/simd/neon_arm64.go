//go:build !noasm

package simd

// Lanes reports whether the routines of local alignment and Hamming tiles can run.
const Lanes = true

//go:noescape
func localAlignment32(sums, state, profile []float32, rows []int, open, extend, one float32)

//go:noescape
func localAlignment64(sums, state, profile []float64, rows []int, open, extend, one float64)

//go:noescape
func hammingTile(sums *[32]uint32, distances *byte, rows [][4]byte, entering, leaving, skip []byte, weights *[16]byte)

// tilePlace returns where hammingTile leaves a lane's sum.
func tilePlace(lane int) int { return lane }
