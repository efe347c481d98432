package cli

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/model"
)

// job holds the flags that say what the data are and what to build from them.
type job struct {
	*app
	opts        model.Options
	labels      labelRule
	groupField  int
	precomputed string
	// doubted says that the warning of a doubtful label was given.
	doubted bool
}

// declareSpace adds the flags that define a kernel matrix.
func (j *job) declareSpace(flags *pflag.FlagSet) {
	if flags.Lookup("kernel") == nil {
		flags.StringVarP(&j.opts.Kernel, "kernel", "k", "", "kernel `EXPR`ession; see mercer kernels (default chosen from the data)")
	}
	flags.BoolVar(&j.opts.Raw, "raw", false, "do not cosine-normalise sequence and signature kernels")
	flags.Var(name(&j.opts.Alphabet, "alphabet", model.Protein, model.DNA, model.RNA, model.Text), "alphabet", "`NAME` of the alphabet: auto, protein, dna, rna or text (default auto)")
	flags.BoolVar(&j.opts.ZNormalize, "znorm", false, "give each channel of each series mean 0 and variance 1")
	flags.Var(name(&j.opts.Repair, "repair", model.Clip, model.Shift), "repair", "make the matrix positive definite by `METHOD` clip or shift")
	flags.StringVar(&j.precomputed, "precomputed", "", "take the kernel matrix from `FILE` (TSV or NPY); give the -k that made it, for a model that predicts from DATA")
	j.labels.declare(flags)
}

// declareScale adds the flags that keep a learner's work linear in the items.
func (j *job) declareScale(flags *pflag.FlagSet) {
	flags.Var(count(&j.opts.Landmarks), "landmarks", "approximate the kernel from `N` random items, in time linear in the items")
	flags.Var(name(&j.opts.Solver, "solver", model.KernelSolver, model.LinearSolver), "solver", "`SOLVER` kernel, or linear for k-mer kernels (default linear past 20,000 items or --memory)")
}

// declareLearner adds the flags of a learner, and those of its matrix.
func (j *job) declareLearner(flags *pflag.FlagSet) {
	j.declareSpace(flags)
	j.declareScale(flags)
	o := &j.opts
	flags.Var(count(&j.groupField), "group-field", "word `N` of a header names its group; folds keep groups together")
	flags.Var(name(&o.Task, "task", model.Classify, model.Regress, model.Novelty), "task", "`TASK` classify, regress or novelty (default classify, or regress for @targetLabel)")
	flags.Var(name(&o.Learner, "learner", model.SVM, model.Ridge, model.KNN), "learner", "`LEARNER` svm, ridge or knn (default svm)")
	if flags.Lookup("cost") == nil {
		flags.VarP(positive(&o.C), "cost", "C", "svm: the cost `C` of an error (default 10; DNA 1; regression, the values' standard deviation)")
	}
	flags.StringVar(&o.Positive, "positive", "", "the positive `LABEL` of two (default 1, true, yes or pos, else the smaller class, else the first by name)")
	flags.Var(setter(j.addClassWeight), "class-weight", "svm: multiply C for a class by `LABEL=W` (repeatable), or \"balanced\"")
	flags.Var(setter(func(text string) error {
		epsilon, err := strconv.ParseFloat(text, 64)
		o.Epsilon = &epsilon
		return errors.Unwrap(err)
	}), "epsilon", "svm regression: ignore errors within `E` (default a tenth of the standard deviation)")
	flags.Var(positive(&o.Nu), "nu", "novelty: the `SHARE` of training items that may be called novel (default 0.1)")
	flags.Var(positive(&o.Penalty), "penalty", "ridge: the penalty `P` (default chosen by leave-one-out)")
	flags.Var(count(&o.Neighbors), "neighbors", "knn: consult `N` neighbours (default 1)")
}

func (j *job) addClassWeight(text string) error {
	if text == "balanced" {
		j.opts.Balanced = true
		return nil
	}
	at, weight := strings.LastIndexByte(text, '='), 0.0
	if at < 0 || positive(&weight)(text[at+1:]) != nil {
		return errors.New(`it must be "balanced", or a label, = and a positive number`)
	}
	if j.opts.ClassWeights == nil {
		j.opts.ClassWeights = map[string]float64{}
	}
	j.opts.ClassWeights[text[:at]] = weight
	return nil
}

// options returns the library's options as the flags have set them.
func (j *job) options() model.Options {
	opts := j.opts
	opts.Runtime, opts.Seed, opts.Notes = j.runtime(), j.seed, j.labels.notes()
	return opts
}

func declareFolds(flags *pflag.FlagSet, f *model.Folds) {
	flags.Var(wholeNumber(&f.Count, 2, math.MaxInt32), "folds", "use `N` folds (default 5)")
	flags.Var(positive(&f.Similarity), "group-similarity", "keep items together whose kernel cosine is at least `S`")
}

// space reads data and fits the kernel to them. own is the bytes that the command
// itself will need for them.
func (j *job) space(ctx context.Context, args []string, own func(dataset) float64) (dataset, *model.Space, error) {
	d, err := j.load(args, nil)
	if err != nil {
		return d, nil, err
	}
	j.budget.spend(own(d))
	space, err := model.NewSpace(ctx, d.Data, j.options())
	if err != nil {
		return d, nil, j.blame(err)
	}
	j.note("kernel: " + space.Kernel())
	return d, space, nil
}
