package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/report"
	"github.com/mercer/mercer/internal/tsv"
	"github.com/mercer/mercer/model"
)

func cvCommand() command {
	return command{
		name: "cv", arguments: "DATA...", summary: "cross-validate",
		help: `Predicts each fold from the rest, on one kernel matrix, and measures all predictions together.
Classes are spread evenly over the folds. Groups keep relatives from straddling them.

` + metricsHelp,
		example: "mercer cv proteins.fa --label-field 2 --group-field 3",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			v := &validation{job: job{app: a}}
			v.declareLearner(flags)
			declareFolds(flags, &v.folds)
			flags.StringVar(&v.predictions, "predictions", "", "write the out-of-fold predictions to `FILE`: predict's columns, then actual and fold")
			v.reporting.declare(flags)
			return v.run
		},
	}
}

type validation struct {
	job
	reporting   reporting
	folds       model.Folds
	predictions string
}

func (v *validation) run(ctx context.Context, args []string) error {
	if err := v.preflight(ctx, v.inputs(args), v.reporting.page, v.predictions); err != nil {
		return err
	}
	d, err := v.loadLabelled(args, nil)
	if err != nil {
		return err
	}
	v.budget.spend(v.reporting.footprint(len(d.IDs), len(slices.Compact(slices.Sorted(slices.Values(d.Labels))))))
	result, err := model.CrossValidate(ctx, d.Data, v.folds, v.options())
	if err != nil {
		return v.blame(err)
	}
	v.note("kernel: " + result.Kernel)
	if v.predictions != "" {
		c, actual := columns{task: result.Task, classes: result.Classes}, tsv.Numbers(d.Labels, d.Values...)
		err := v.table(v.predictions, append(c.header(), "actual", "fold"), func(t tsv.Writer) error {
			for i, p := range result.Predictions {
				t.Row(append(c.row(p), actual[i], strconv.Itoa(result.Fold[i]+1))...)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	e := report.Evaluation{Classes: result.Classes, Predictions: result.Predictions, Labels: d.Labels, Values: d.Values}
	title := fmt.Sprintf("%d-fold cross-validation of %s", slices.Max(result.Fold)+1, displayName(v.origins[0].path))
	return v.reporting.write(v.app, e, title, result.Kernel)
}
