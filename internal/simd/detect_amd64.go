//go:build !noasm

package simd

import "golang.org/x/sys/cpu"

// AVX2 reports whether the routines that only x86 has can run.
var AVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// AVX512 reports whether the routines for vectors of twice the size can run.
var AVX512 = AVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ

// Lanes reports whether the routines that x86 and Arm both have can run.
var Lanes = AVX2

// tilePlace returns where hammingTile leaves a lane's sum.
func tilePlace(lane int) int { return lane%4*8 + lane/4 }
