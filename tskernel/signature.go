package tskernel

// The truncated signature kernel (Király and Oberhauser 2019), from explicit
// signatures: by Chen's identity each straight piece multiplies the signature by
// the exponential of its step. A series costs its length times the number of
// terms, and a pair one dot product.

import (
	"fmt"
	"math"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

const (
	maxSignatureLevel = 16
	maxSignatureTerms = 1 << 18
)

// Signature returns the dot product of the signatures, from level 0 up to level,
// of the straight-line paths through two series. A signature ignores a path's
// position and speed, so one channel alone has only its net change. With augment
// the path starts from the origin and gains a channel of time from 0 to 1.
func Signature(level int, augment bool) (kernel.Kernel[Series], error) {
	if level < 1 || level > maxSignatureLevel {
		return nil, fmt.Errorf("signature: level must be 1 to %d, not %d", maxSignatureLevel, level)
	}
	extra := 0
	if augment {
		extra = 1
	}
	check := func(s Series) error {
		if terms := math.Pow(float64(len(s)+extra), float64(level)); terms > maxSignatureTerms {
			return fmt.Errorf("signature: level %d of %d channels has %.0f terms, over the limit of %d; lower the level", level, len(s), terms, maxSignatureTerms)
		}
		return nil
	}
	return newExplicit(func(s Series) []float64 { return signature(s, level, extra) }, check), nil
}

func signature(s Series, level, extra int) []float64 {
	step := make([]float64, len(s)+extra)
	// Level l is terms[starts[l]:starts[l+1]], with the last letter most significant.
	starts := []int{0, 1}
	for l := 1; l <= level; l++ {
		starts = append(starts, starts[l]+(starts[l]-starts[l-1])*len(step))
	}
	terms := make([]float64, starts[level+1])
	terms[0] = 1
	carry, next := make([]float64, len(terms)), make([]float64, len(terms))
	for p := 1 - extra; p < s.Len(); p++ {
		for c, channel := range s {
			if step[c] = channel[p]; p > 0 {
				step[c] -= channel[p-1]
			}
		}
		if extra > 0 && p > 0 {
			step[len(s)] = 1 / float64(s.Len()-1)
		}
		// Horner's rule, from the top so that each level sees the old lower ones.
		for top := level; top >= 1; top-- {
			carry[0] = 1
			for l := 1; l <= top; l++ {
				size, sum := starts[l]-starts[l-1], terms[starts[l]:starts[l+1]]
				if l < top {
					sum = next[:copy(next, sum)]
				}
				for c, v := range step {
					simd.Axpy(sum[c*size:][:size], v/float64(top-l+1), carry)
				}
				carry, next = next, carry
			}
		}
	}
	return terms
}
