package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/report"
	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/model"
)

const metricsHelp = `Columns: metric, value. Rows:
  accuracy, balanced_accuracy, macro_f1, mcc
  auc, roc50, average_precision  for two classes
  recall_at_95_precision         the share of items of known classes that the best confidence
                                 threshold labels rightly, with 95% of its labels right
  calibration_error              the mean distance between confidence and accuracy
  rmse, r2                       for regression`

func evalCommand() command {
	return command{
		name: "eval", arguments: "-m MODEL DATA...", summary: "measure a model on labelled data",
		help:    "Compares predictions with labels, found as in training unless a flag says otherwise.\nAn unassigned item, or one of a class that the model lacks, counts as wrong.\n\n" + metricsHelp,
		example: "mercer eval -m proteins.mercer test.fa --report test.html",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			q, r := &query{job: job{app: a}}, &reporting{}
			q.declarePrediction(flags)
			q.labels.declare(flags)
			flags.StringVar(&q.opts.Positive, "positive", "", "of two classes, the `LABEL` to rank for; for novelty, the one that is known")
			r.declare(flags)
			return func(ctx context.Context, args []string) error { return q.eval(ctx, args, r) }
		},
	}
}

func (q *query) eval(ctx context.Context, args []string, r *reporting) error {
	if err := q.open(ctx, args, r.page); err != nil {
		return err
	}
	if q.info.Task == model.Project {
		return usage("a PCA model has nothing to evaluate; mercer predict gives its coordinates")
	}
	if err := q.checkKind(); err != nil {
		return err
	}
	// The columns are empty, not nil, since these are not the training data.
	d, err := q.loadLabelled(args, append([]string{}, q.info.Columns...))
	if err != nil {
		return err
	}
	e := report.Evaluation{Classes: q.info.Classes, Labels: d.Labels, Values: d.Values}
	q.budget.spend(r.footprint(len(d.IDs), len(e.Classes)))
	q.predict.Runtime = q.runtime()
	if progress := q.predict.Progress; progress != nil {
		q.predict.Progress = func(stage string, done, _ int64) { progress(stage, int64(len(e.Predictions))+done, int64(len(d.IDs))) }
	}
	for predictions, err := range q.model.Stream(ctx, d.batches(ctx, 0, len(d.IDs)), q.predict) {
		if err != nil {
			return q.blame(err)
		}
		e.Predictions = append(e.Predictions, predictions...)
	}
	if err := q.applyPositive(&e); err != nil {
		return err
	}
	switch strangers := e.Strangers(); {
	case strangers > 0 && q.info.Task == model.Novelty:
		return usage("a novelty model is measured on the labels known and novel; name the known class with --positive")
	case strangers > 0:
		q.warnOfStrangers(e, strangers)
	}
	return r.write(q.app, e, "Evaluation of "+displayName(q.origins[0].path), q.info.Kernel)
}

func (q *query) warnOfStrangers(e report.Evaluation, strangers int) {
	const shown = 3
	label := e.Labels[slices.IndexFunc(e.Labels, func(label string) bool { return !slices.Contains(e.Classes, label) })]
	message := fmt.Sprintf("%d of %d items have a label that is no class of the model, and count as wrong, such as %.60q", strangers, len(e.Labels), label)
	if strangers == len(e.Labels) {
		message += fmt.Sprintf("; its classes include %.60q", e.Classes[:min(shown, len(e.Classes))])
	}
	if strangers == len(e.Labels) && q.labels.fileNames {
		message += ", so name the files after those, or give --labels"
	}
	q.predict.Warn(message)
}

func (q *query) applyPositive(e *report.Evaluation) error {
	switch positive := q.opts.Positive; {
	case positive == "":
	case q.info.Task == model.Novelty:
		for i, label := range e.Labels {
			if e.Labels[i] = model.Novel; label == positive {
				e.Labels[i] = model.Known
			}
		}
	case len(e.Classes) != 2:
		return usage("--positive is for a model with two classes; leave it out")
	case !slices.Contains(e.Classes, positive):
		return usageError{suggest.Unknown("positive class", positive, e.Classes)}
	case positive == e.Classes[0]:
		slices.Reverse(e.Classes)
		for _, p := range e.Predictions {
			slices.Reverse(p.Scores)
		}
	}
	return nil
}
