//go:build !noasm

package simd

// Lanes reports whether the routines that x86 and Arm both have can run.
const Lanes = true

//go:noescape
func localAlignment32(sums []float32, state []float32, profile []float32, rows []int, open float32, extend float32, one float32)

//go:noescape
func localAlignment64(sums []float64, state []float64, profile []float64, rows []int, open float64, extend float64, one float64)

//go:noescape
func hammingTile(sums *[32]uint32, distances *byte, rows [][4]byte, entering []byte, leaving []byte, skip []byte, weights *[16]byte)

//go:noescape
func subsequenceStrip(sums *[4]float64, work []float64, above []float64, x []int64, z []int64, lambda float64, one float64)

//go:noescape
func addSquares(dst [][8]float64, z [][8]float64, x float64)

//go:noescape
func warpRow(state [][8]float64, partial [][8]float64, z [][8]float64, corner *[8]float64, x float64, infinity float64)

//go:noescape
func simpleWarpRow(state [][8]float64, partial [][8]float64, z [][8]float64, corner *[8]float64, x float64, infinity float64)

//go:noescape
func plainKernels(factors [][8]float64, halvings [][8]float64, partial [][8]float64, z [][8]float64, terms *[7]float64, x float64, scale float64)

//go:noescape
func splitKernels(factors [][8]float64, halvings [][8]float64, partial [][8]float64, z [][8]float64, terms *[7]float64, x float64, scale float64)

//go:noescape
func nearSumRow(state [][8]float64, partial [][8]float64, z [][8]float64, corner *[8]float64, terms *[11]float64, x float64)

//go:noescape
func plainSumRow(state [][8]float64, factors [][8]float64, corner *[8]float64)

//go:noescape
func sumRow(mantissas [][8]float64, exponents [][8]float64, factors [][8]float64, halvings [][8]float64, cornerMantissa *[8]float64, cornerExponent *[8]float64, lowest float64)

//go:noescape
func axpy(dst []float64, a float64, x []float64)

//go:noescape
func butterfly(a []float64, b []float64)

//go:noescape
func dot(x []float64, z []float64) float64

//go:noescape
func squaredDistance(x []float64, z []float64) float64

//go:noescape
func countAbove(counts *[4]int64, x []float64, threshold float64)

//go:noescape
func mulPanel(dst *[4][12]float64, r0 []float64, r1 []float64, r2 []float64, r3 []float64, panel []float64)

//go:noescape
func rotate(strip [][16]float64, rotations [][2]float64)

// tilePlace returns where hammingTile leaves a lane's sum.
func tilePlace(lane int) int { return lane }
