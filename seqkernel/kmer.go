package seqkernel

// The spectrum (Leslie, Eskin and Noble 2002), mismatch (Leslie et al. 2004)
// and gapped k-mer (Ghandi et al. 2014) kernels. Each is a sum,
// over all pairs of windows, of a weight that depends only on their Hamming
// distance, so no neighbourhood is ever enumerated.

import (
	"errors"
	"fmt"
	"math"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/kernel"
)

// maxWindow is the longest window of a k-mer kernel.
const maxWindow = 64

// Spectrum returns the dot product of two sequences' counts of k-mers.
// k is 1 to 64. Values are exact.
func Spectrum(a alphabet.Alphabet, k int) (kernel.Kernel[seq.Sequence], error) {
	letters, err := windowCoder(a, "k", k)
	if err != nil {
		return nil, fmt.Errorf("spectrum: %w", err)
	}
	return newHamming(letters, k, []uint64{1}, false), nil
}

// Mismatch returns the kernel whose feature for every possible k-mer is the
// number of windows that differ from it in at most m letters, for m < k.
// Values are exact.
func Mismatch(a alphabet.Alphabet, k, m int) (kernel.Kernel[seq.Sequence], error) {
	letters, err := windowCoder(a, "k", k)
	if err != nil {
		return nil, fmt.Errorf("mismatch: %w", err)
	}
	if m < 0 || m >= k {
		return nil, fmt.Errorf("mismatch: m must be at least 0 and less than k = %d, not %d", k, m)
	}
	var neighbours float64
	for changed := range m + 1 {
		neighbours += float64(choose(k, changed)) * math.Pow(float64(letters.size-1), float64(changed))
	}
	if neighbours > 0x1p62 {
		return nil, fmt.Errorf("mismatch: a window has %.2g neighbours at k = %d and m = %d, and the counts would overflow; lower m", neighbours, k, m)
	}
	weights := make([]uint64, min(2*m, k)+1)
	for distance := range weights {
		weights[distance] = sharedNeighbours(letters.size, k, m, distance)
	}
	return newHamming(letters, k, weights, false), nil
}

// sharedNeighbours counts the k-mers within m of both of two k-mers that are
// the given distance apart.
func sharedNeighbours(size, k, m, distance int) uint64 {
	var count uint64
	// A neighbour changes some letters that the two share. Where they differ it
	// sides with the first, with the second or with neither.
	for changed := range min(m, k-distance) + 1 {
		for neither := range min(m-changed, distance) + 1 {
			sided, spare := distance-neither, m-changed-neither
			for first := max(0, sided-spare); first <= min(sided, spare); first++ {
				count += choose(k-distance, changed) * power(size-1, changed) *
					choose(distance, neither) * power(size-2, neither) * choose(sided, first)
			}
		}
	}
	return count
}

// Gapped returns the gapped k-mer kernel: the sum of C(l-d, k) over all pairs
// of windows of l letters, d being their Hamming distance. With
// reverseComplement, which needs DNA or RNA, each sequence also has the windows
// of its other strand. Values are exact.
func Gapped(a alphabet.Alphabet, l, k int, reverseComplement bool) (kernel.Kernel[seq.Sequence], error) {
	letters, err := windowCoder(a, "l", l)
	if err != nil {
		return nil, fmt.Errorf("gapped: %w", err)
	}
	if k < 1 || k > l {
		return nil, fmt.Errorf("gapped: k must be 1 to l = %d, not %d", l, k)
	}
	if reverseComplement && !letters.nucleic {
		return nil, errors.New("gapped: only DNA and RNA have a reverse complement; set rc=false")
	}
	weights := make([]uint64, l-k+1)
	for distance := range weights {
		weights[distance] = choose(l-distance, k)
	}
	return newHamming(letters, l, weights, reverseComplement), nil
}

func windowCoder(a alphabet.Alphabet, name string, length int) (*coder, error) {
	if length < 1 || length > maxWindow {
		return nil, fmt.Errorf("%s must be 1 to %d, not %d", name, maxWindow, length)
	}
	return newCoder(a)
}

var pascal = func() (triangle [maxWindow + 1][maxWindow + 1]uint64) {
	for n := range triangle {
		triangle[n][0] = 1
		for k := 1; k <= n; k++ {
			triangle[n][k] = triangle[n-1][k-1] + triangle[n-1][k]
		}
	}
	return triangle
}()

func choose(n, k int) uint64 { return pascal[n][k] }

func power(base, exponent int) uint64 {
	result := uint64(1)
	for range exponent {
		result *= uint64(base)
	}
	return result
}
