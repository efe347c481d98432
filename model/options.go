package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/suggest"
)

// Task is what a model predicts.
type Task string

// The tasks.
const (
	Classify Task = "classify"
	Regress  Task = "regress"
	// Novelty labels each item "known" or "novel", from unlabelled examples.
	Novelty Task = "novelty"
	// Project is the task of a model that [PCA] made.
	Project Task = "pca"
)

// Learner is a method of learning from a kernel matrix.
type Learner string

// The learners. Novelty needs SVM.
const (
	SVM   Learner = "svm"
	Ridge Learner = "ridge"
	KNN   Learner = "knn"
)

// Repair is a way to make an indefinite matrix positive definite.
type Repair string

// The repairs; see [kernel.Clip] and [kernel.Shift].
const (
	Clip  Repair = "clip"
	Shift Repair = "shift"
)

// Solver is how the SVM and kernel PCA reach their result, which is the same within
// their tolerance.
type Solver string

// The solvers.
const (
	// KernelSolver reads rows of the matrix.
	KernelSolver Solver = "kernel"
	// LinearSolver works on the features of a weighted sum of k-mer kernels, in time and
	// memory linear in the items.
	LinearSolver Solver = "linear"
)

// Options say what to build. The zero value lets the data choose.
type Options struct {
	// Kernel is an expression. The default is la for protein, gapped for DNA and
	// RNA, spectrum for text, rocket for series and gaussian for vectors.
	Kernel string
	// Raw turns off the cosine normalisation of sequence and signature kernels.
	Raw bool
	// Alphabet is by default protein, DNA or RNA, as the letters suggest.
	Alphabet Alphabet
	// ZNormalize gives each channel of each series mean 0 and variance 1.
	ZNormalize bool
	// Repair is by default none.
	Repair Repair
	// Landmarks, if set, approximates the kernel from so many items drawn by Seed, for
	// SVM, Ridge and [PCA] in time linear in the items; see [kernel.Nystrom].
	Landmarks int
	// Solver is by default the linear one where it applies, if the matrix does not fit or
	// there are over 20,000 items.
	Solver Solver

	// Task is by default Regress if the data have Values, and otherwise Classify.
	Task Task
	// Learner is by default SVM.
	Learner Learner
	// C is the SVM's cost of an error. The default is 1 for DNA and RNA and
	// otherwise 10; for regression it is the standard deviation of the values.
	C float64
	// Epsilon is the error that SVM regression ignores; by default a tenth of
	// that standard deviation.
	Epsilon *float64
	// Nu is the share of training items that Novelty may call novel; by default 0.1.
	Nu float64
	// Penalty is that of Ridge; by default it is chosen by leave-one-out.
	Penalty float64
	// Neighbors is the number that KNN consults; by default 1.
	Neighbors int
	// ClassWeights multiply C for the items of each class, and Balanced multiplies
	// it so that every class weighs the same.
	ClassWeights map[string]float64
	Balanced     bool
	// Positive is the positive one of two classes. By default it is the one named
	// 1, true, yes, pos or positive, or else the smaller, or else the first by name.
	Positive string
	// Seed varies how items fall into folds, and which are landmarks.
	Seed uint64
	// Notes are kept in the model as they are.
	Notes map[string]string

	Runtime
}

// OptionError is a fault in the options, such as an unknown kernel, as opposed
// to one in the data.
type OptionError struct{ Err error }

func (e *OptionError) Error() string { return e.Err.Error() }
func (e *OptionError) Unwrap() error { return e.Err }

func badOption(err error) error {
	if err == nil {
		return nil
	}
	return &OptionError{err}
}

func oneOf[T ~string](what string, value T, known ...T) error {
	if value == "" || slices.Contains(known, value) {
		return nil
	}
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	return suggest.Unknown(what, string(value), names)
}

func notNegative(what string, v float64) error {
	if !(v >= 0) || math.IsInf(v, 0) {
		return fmt.Errorf("%s must be positive and finite, not %v", what, v)
	}
	return nil
}

func (o Options) validate() error {
	err := cmp.Or(
		oneOf("alphabet", o.Alphabet, Protein, DNA, RNA, Text),
		oneOf("repair", o.Repair, Clip, Shift),
		oneOf("task", o.Task, Classify, Regress, Novelty),
		oneOf("learner", o.Learner, SVM, Ridge, KNN),
		oneOf("solver", o.Solver, KernelSolver, LinearSolver),
		notNegative("the number of landmarks", float64(o.Landmarks)),
		notNegative("C", o.C),
		notNegative("the penalty", o.Penalty),
		notNegative("the number of neighbours", float64(o.Neighbors)),
		notNegative("the memory", float64(o.Memory)),
	)
	svm := cmp.Or(o.Learner, SVM) == SVM
	switch {
	case err != nil:
	case o.Epsilon != nil && notNegative("", *o.Epsilon) != nil:
		err = fmt.Errorf("epsilon must be finite and not negative, not %v", *o.Epsilon)
	case !(o.Nu >= 0 && o.Nu <= 1):
		err = fmt.Errorf("nu must be in (0, 1], not %v", o.Nu)
	case !svm && o.Task == Novelty:
		err = errors.New("novelty detection needs the svm learner")
	case !svm && (o.C != 0 || o.Epsilon != nil || o.Balanced || len(o.ClassWeights) > 0):
		err = errors.New("only the svm learner has C, epsilon and class weights")
	case o.Learner != Ridge && o.Penalty != 0:
		err = errors.New("a penalty belongs to the ridge learner")
	case o.Learner != KNN && o.Neighbors != 0:
		err = errors.New("a number of neighbours belongs to the knn learner")
	case o.Landmarks > 0 && (o.Learner == KNN || o.Repair != "" || o.Solver != ""):
		err = errors.New("landmarks serve svm, ridge and kernel PCA, with no repair and a solver of their own")
	case o.Solver == LinearSolver && (!svm || o.Repair != ""):
		err = errors.New("the linear solver serves svm and kernel PCA, with no repair")
	case o.Learner == KNN && o.Repair != "":
		err = errors.New("nearest neighbours need no repair; leave it out")
	}
	return badOption(err)
}
