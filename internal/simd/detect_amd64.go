//go:build !noasm

package simd

import "golang.org/x/sys/cpu"

// AVX2 reports whether the vector routines can run.
var AVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA
