package seqkernel

import (
	"context"
	"math/bits"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/lanes"
	"github.com/mercer/mercer/internal/simd"
)

// windowEnds reports for each position whether a window of k letters, all
// within the alphabet, ends there.
func windowEnds(codes []byte, k int) []bool {
	ends, run := make([]bool, len(codes)), 0
	for p, code := range codes {
		if run++; code == outside {
			run = 0
		}
		ends[p] = run >= k
	}
	return ends
}

// fillPairs is the portable twin of fillLanes. Its sums have 128 bits.
func (h *hamming) fillPairs(ctx context.Context, dst *mat.Dense, rows, columns [][]byte) error {
	rowEnds := make([][]bool, len(rows))
	for i, x := range rows {
		rowEnds[i] = windowEnds(x, h.k)
	}
	pairs := make([]uint64, len(h.weights))
	for j, z := range columns {
		zEnds := windowEnds(z, h.k)
		for i, x := range rows {
			clear(pairs)
			for start := 0; start+h.k <= len(x) && ctx.Err() == nil; start++ {
				slide(pairs, h.k, x[start:], z, rowEnds[i][start:], zEnds)
			}
			for start := 1; start+h.k <= len(z) && ctx.Err() == nil; start++ {
				slide(pairs, h.k, x, z[start:], rowEnds[i], zEnds[start:])
			}
			var high, low, carry uint64
			for d, n := range pairs {
				hi, lo := bits.Mul64(n, h.weights[d])
				low, carry = bits.Add64(low, lo, 0)
				high += hi + carry
			}
			dst.Set(i, j, float64(high)*0x1p64+float64(low))
		}
	}
	return ctx.Err()
}

// slide counts, by distance, the close pairs of windows on one diagonal.
func slide(pairs []uint64, k int, x, z []byte, xEnds, zEnds []bool) {
	n := min(len(x), len(z))
	if n < k {
		return
	}
	distance := 0
	for p := range k - 1 {
		distance += differ(x[p], z[p])
	}
	xLast := x[k-1 : n]
	zLast, xFirst, zFirst := z[k-1:][:len(xLast)], x[:len(xLast)], z[:len(xLast)]
	for p, letter := range xLast {
		distance += differ(letter, zLast[p])
		if distance < len(pairs) && xEnds[p+k-1] && zEnds[p+k-1] {
			pairs[distance]++
		}
		distance -= differ(xFirst[p], zFirst[p])
	}
}

func differ(a, b byte) int {
	if a != b {
		return 1
	}
	return 0
}

// planes splits the weights into bytes, the widest that a vector can look up. It leaves
// out the lowest bits, so many, that are zero in all of them.
func (h *hamming) planes() (planes [][16]byte, shift int) {
	shift = 64
	for _, w := range h.weights {
		shift = min(shift, bits.TrailingZeros64(w))
	}
	planes = make([][16]byte, (bits.Len64(h.weights[0]>>shift)+7)/8)
	for p := range planes {
		for d, w := range h.weights {
			planes[p][d] = byte(w >> (shift + 8*p))
		}
	}
	return planes, shift
}

func (h *hamming) fillLanes(ctx context.Context, dst *mat.Dense, rows, columns [][]byte) error {
	const width, noWindow = simd.HammingLanes, 0x80
	dst.Zero()
	steps := make([][][4]byte, len(rows))
	for i, x := range rows {
		steps[i] = h.steps(x)
	}
	var letters, skip, distances []byte
	planes, shift := h.planes()
	for group := range lanes.Groups(columns, width, h.k) {
		// k columns of padding come first, to leave the earliest windows.
		n := len(columns[group[0]])
		letters = lanes.Filled(letters, (h.k+n)*width, maxAlphabet)
		skip = lanes.Filled(skip, n*width, noWindow)
		for lane, j := range group {
			for p, ends := range windowEnds(columns[j], h.k) {
				letters[(h.k+p)*width+lane] = min(columns[j][p], maxAlphabet)
				if ends {
					skip[p*width+lane] = 0
				}
			}
		}
		for i, x := range steps {
			var sums [width]uint64
			for p := range planes {
				distances = lanes.Filled(distances, (len(x)+n)*width, byte(simd.HammingBias+h.k))
				for top := 0; top < len(x) && ctx.Err() == nil; top += simd.HammingMaxRows {
					bottom := min(len(x), top+simd.HammingMaxRows)
					for left := 0; left < n; left += simd.HammingMaxColumns {
						right := min(n, left+simd.HammingMaxColumns)
						simd.HammingTile(&sums, distances[(len(x)-bottom+left)*width:], x[top:bottom],
							letters[(h.k+left)*width:], letters[left*width:], skip[left*width:right*width], &planes[p], shift+8*p)
					}
				}
			}
			for lane, j := range group {
				dst.Set(i, j, float64(sums[lane]))
			}
		}
	}
	return ctx.Err()
}

// steps describes each letter of a row as simd.HammingTile wants it.
func (h *hamming) steps(x []byte) [][4]byte {
	steps := make([][4]byte, len(x))
	for p, ends := range windowEnds(x, h.k) {
		steps[p] = [4]byte{x[p], outside}
		if p >= h.k {
			steps[p][1] = x[p-h.k]
		}
		if ends {
			steps[p][2] = 0xFF
		}
	}
	return steps
}
