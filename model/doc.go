// Package model does for Go programs what the mercer command does: it builds a
// kernel from an expression, trains, saves, loads and predicts.
//
// Put sequences, series, vectors or a precomputed matrix in a [Data], and call
// [Train]. With zero [Options] the data choose the kernel. The [Model] is
// self-contained: [Model.Save] writes one file that [Load] opens in this and any
// later release.
//
// [CrossValidate] and [Tune] estimate and choose. [PCA] finds components. A
// [Space] gives the kernel matrix itself, for the packages kernel, svm, ridge,
// kpca and distkernel, which also work on types that this one does not know.
//
// Each call plans its work within [Runtime.Memory], and refuses at once what cannot fit.
// For many items see [Options.Landmarks], [Options.Solver], [Space.Blocks] and [Data.Gram].
//
// Kernel expressions look like "mismatch(k=5,m=1)", "0.7*la + 0.3*spectrum(k=3)"
// or "cpd(dtw(band=5),beta=1)". [Kernels] lists the names.
package model
