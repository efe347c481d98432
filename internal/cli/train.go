package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/model"
)

func trainCommand() command {
	return command{
		name: "train", arguments: "DATA... -o MODEL", summary: "fit a model",
		help: `Fits a classifier, a regression or a novelty detector, and writes one model file.
Labels come from a flag, from a series file itself, or, with several files, from their names.
The kernel, the learner and the plan for memory are printed on standard error.`,
		example: "mercer train proteins.fa --label-field 2 -o proteins.mercer",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			j := &job{app: a}
			flags.StringVarP(&a.output, "output", "o", "", "write the model to `MODEL`; - is standard output")
			j.declareLearner(flags)
			return j.train
		},
	}
}

func (j *job) train(ctx context.Context, args []string) error {
	if j.output == "" {
		return usage("train needs a file for the model; give -o MODEL")
	}
	if err := j.preflight(ctx, j.inputs(args)); err != nil {
		return err
	}
	d, err := j.loadLabelled(args, nil)
	if err != nil {
		return err
	}
	m, err := model.Train(ctx, d.Data, j.options())
	if err != nil {
		return j.blame(err)
	}
	if j.describe(m.Info()); m.Info().Kind == model.Precomputed && len(args) > 0 && j.opts.Kernel == "" {
		j.note("the matrix is not the default kernel's, so the model takes only --precomputed; give the -k that made it, to predict from DATA")
	}
	return j.writeExactly(j.output, m.Write)
}

// describe prints what was chosen.
func (a *app) describe(info model.Info) {
	a.note("kernel: " + info.Kernel)
	kind := string(info.Kind)
	if info.Alphabet != "" {
		kind = string(info.Alphabet) + " " + kind
	}
	summary := fmt.Sprintf("%s: %d items (%s)", info.Learner, info.Items, kind)
	if info.Task == model.Classify {
		summary += fmt.Sprintf(", %d classes", len(info.Classes))
	}
	if info.Task == model.Classify && len(info.Classes) == 2 {
		summary += fmt.Sprintf(", positive %q", info.Classes[1])
	}
	for _, setting := range slices.Sorted(maps.Keys(info.Settings)) {
		summary += fmt.Sprintf(", %s %.4g", setting, info.Settings[setting])
	}
	a.note(fmt.Sprintf("%s; the model holds %d", summary, info.Held))
}
