// Package seqkernel provides string kernels over biogo sequences.
//
// Each constructor takes the alphabet to count over and returns a
// [kernel.Kernel] with a fast path for matrices. Values are raw; wrap a kernel
// in [kernel.Normalize] to take length out of them.
//
// # Alphabets
//
// Any protein alphabet stands for the 20 standard amino acids, and any DNA or
// RNA alphabet for the 4 bases, with U read as T. Case is ignored. [Text] has a
// letter for each byte, and any other alphabet stands for its own letters. The
// alphabet that a sequence carries is not consulted.
//
// A window that holds a letter outside the alphabet is skipped. In [Subsequence]
// such a letter takes space and never matches. In [LocalAlignment] it scores as
// the matrix says, or else as X.
package seqkernel
