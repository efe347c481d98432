package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/model"
)

// query is a job that applies a saved model.
type query struct {
	job
	modelPath string
	model     *model.Model
	info      model.Info
	predict   model.PredictOptions
	part      part
}

func (q *query) declareModel(flags *pflag.FlagSet) {
	flags.StringVarP(&q.modelPath, "model", "m", "", "the `MODEL` file")
}

func (q *query) declarePrediction(flags *pflag.FlagSet) {
	q.declareModel(flags)
	flags.Float64Var(&q.predict.MinConfidence, "min-confidence", 0, "say \"unassigned\" where the confidence is below `P`")
	flags.BoolVar(&q.predict.Fast, "fast", false, "large protein models: estimate most values against items of very different length")
	flags.StringVar(&q.precomputed, "precomputed", "", "take kernel values against the training items from `FILE` (TSV or NPY)")
}

// runtime tells the plan only if a budget was given, so that a pipeline stays silent.
func (q *query) runtime() model.Runtime {
	r := q.app.runtime()
	if q.budget.asked == 0 {
		r.Plan = nil
	}
	return r
}

// open loads the model and checks the outputs.
func (q *query) open(ctx context.Context, args []string, outputs ...string) error {
	if q.modelPath == "" {
		return usage("no model given; give -m MODEL")
	}
	err := q.read(q.modelPath, func(f *os.File) (err error) {
		q.model, err = model.Read(ctx, q.budget.guard(f, "opening the model", bytesPerModelByte))
		return err
	})
	if err != nil {
		return err
	}
	q.info, q.predict.Runtime = q.model.Info(), q.runtime()
	q.opts.Alphabet, q.opts.Task = q.info.Alphabet, q.info.Task
	if err := q.labels.recall(q.info.Notes); err != nil {
		return fmt.Errorf("%s: the remembered label rule: %w", q.modelPath, err)
	}
	return q.checkOutputs(q.inputs(args, q.modelPath), outputs...)
}

// checkKind refuses --precomputed for a model that was not trained on a matrix, and its
// absence for one without a kernel.
func (q *query) checkKind() error {
	switch wanted := q.info.Kind == model.Precomputed; {
	case wanted && q.precomputed == "":
		return usage("the model was trained on a precomputed matrix; give --precomputed with the values against its training items")
	case len(q.info.Columns) == 0 && q.precomputed != "":
		return usage("the model has its own kernel; give DATA in place of --precomputed")
	case q.predict.MinConfidence != 0 && len(q.info.Classes) == 0:
		return usage("--min-confidence is for models with classes")
	}
	return nil
}
