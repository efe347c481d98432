// Package simd holds the inner loops of the kernels and learners.
//
// A kernel's routine compares one item with several others, one to a vector
// lane; lanes never affect each other. These routines may be called only when
// [Lanes] is true, and each kernel has a portable twin.
// Buffers hold one vector after another.
package simd

//go:generate go run -C gen . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg simd

// StripRows is the number of rows that the alignment routines advance at once.
const StripRows = 4
