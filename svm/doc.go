// Package svm trains support vector machines on a kernel matrix.
//
// [Classify] separates two classes, or many, each against the rest and in
// parallel over one shared matrix. [Regress] fits numbers, and [OneClass] finds
// the region where the items lie. All read a [kernel.Rows] and never see an
// item, so they work with any kernel on any type. To predict, pass a new item's
// row of [kernel.Cross] against the training items.
//
// The solver suits the matrix: one that is stored, one behind a cache
// ([kernel.Cached]), or the features of [kernel.Nystrom], on which it takes time
// linear in the items.
//
// The kernel may be conditionally positive definite. On an indefinite one the
// solver still ends, at a point where no pair of items can improve the objective.
package svm
