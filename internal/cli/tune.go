package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/tsv"
	"github.com/mercer/mercer/model"
)

func tuneCommand() command {
	return command{
		name: "tune", arguments: "DATA... [-o MODEL]", summary: "choose the kernel, its parameters and C",
		help: `Cross-validates every kernel and C on the same folds, prints the ranking, and saves the best.
Without -k it tries a grid that suits the data.

Columns: rank, kernel, C, and the score: auc for two classes, accuracy for more, r2 for regression.`,
		example: "mercer tune sites.fa --label-field 2 -k 'spectrum(k=[4,5,6])' -k gapped -C 1,10 --combine -o best.mercer",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			j, grid := &job{app: a}, &model.Grid{}
			flags.StringVarP(&a.output, "output", "o", "", "save the best model to `MODEL`")
			flags.StringArrayVarP(&grid.Kernels, "kernel", "k", nil, "try this `EXPR`ession (repeatable); a list such as k=[3,4] stands for each value")
			flags.VarP(setter(func(text string) error {
				for field := range strings.SplitSeq(text, ",") {
					grid.C = append(grid.C, 0)
					if err := positive(&grid.C[len(grid.C)-1])(field); err != nil {
						return err
					}
				}
				return nil
			}), "cost", "C", "svm: try each cost of a `LIST` (default 0.1,1,10,100)")
			flags.BoolVar(&grid.Combine, "combine", false, "also try the weighted sum of all the kernels that is best aligned with the labels")
			j.declareLearner(flags)
			declareFolds(flags, &grid.Folds)
			return func(ctx context.Context, args []string) error { return j.tune(ctx, args, *grid) }
		},
	}
}

func (j *job) tune(ctx context.Context, args []string, grid model.Grid) error {
	if j.output == "-" {
		return usage("tune prints its ranking on standard output; give -o a file")
	}
	kernels, err := expr.Expand(grid.Kernels)
	if err != nil {
		return usageError{err}
	}
	for _, kernel := range append(kernels, "") {
		trial := *j
		trial.opts.Kernel = kernel
		if err := trial.preflight(ctx, j.inputs(args)); err != nil {
			return err
		}
	}
	d, err := j.loadLabelled(args, nil)
	if err != nil {
		return err
	}
	tuning, err := model.Tune(ctx, d.Data, grid, j.options())
	if err != nil {
		return j.blame(err)
	}
	if j.describe(tuning.Model.Info()); j.output != "" {
		if err := j.writeExactly(j.output, tuning.Model.Write); err != nil {
			return err
		}
	}
	return j.table("-", []string{"rank", "kernel", "C", tuning.Metric}, func(t tsv.Writer) error {
		for rank, trial := range tuning.Trials {
			c := ""
			if trial.C > 0 {
				c = tsv.Number(trial.C)
			}
			t.Row(strconv.Itoa(rank+1), trial.Kernel, c, tsv.Number(trial.Score))
		}
		return nil
	})
}
