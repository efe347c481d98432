// Package kernel defines kernels on any type and turns them into the numbers
// that learners read.
//
// A kernel is an inner product between things that need not be vectors. Write
// one as a method ([Kernel]) or a function ([Func]). A kernel that is faster in
// bulk also implements [Preparer]; every function here uses that path when it
// exists, and keeps it in the kernels it returns.
//
// [Gram] and [Cross] compute matrices on all cores. Learners read a [Rows]:
// [Stored] wraps a matrix, and [Cached] computes rows on demand within a byte
// budget. What they learn is an [Expansion], a weighted sum of kernel values
// against training items. For many items, [FillGram] computes a matrix strip by
// strip, and [Nystrom] approximates it in linear time.
//
// [Sum], [Scale], [Product], [PowerSeries] and [Conformal] make kernels from
// kernels. [Check] tests Mercer's condition on a matrix, and [Clip] and [Shift]
// repair one that fails it.
//
// Only the Apply methods modify their input, and no result depends on the number
// of threads.
package kernel
