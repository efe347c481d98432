package cli

import (
	"context"
	"fmt"
	"iter"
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

// open loads the model and checks the outputs.
func (q *query) open(ctx context.Context, args []string, outputs ...string) error {
	if q.modelPath == "" {
		return usage("no model given; give -m MODEL")
	}
	err := q.read(q.modelPath, func(f *os.File) (err error) {
		q.model, err = model.Read(ctx, f)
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

// checkKind refuses --precomputed for a model with a kernel, and its absence for one without.
func (q *query) checkKind() error {
	switch wanted := q.info.Kind == model.Precomputed; {
	case wanted && q.precomputed == "":
		return usage("the model was trained on a precomputed matrix; give --precomputed with the values against its training items")
	case !wanted && q.precomputed != "":
		return usage("the model has its own kernel; give DATA in place of --precomputed")
	case q.predict.MinConfidence != 0 && len(q.info.Classes) == 0:
		return usage("--min-confidence is for models with classes")
	}
	return nil
}

// A batch is large enough to keep all cores busy and to judge the alphabet by.
const (
	batchItems = 1024
	batchBytes = 4 << 20
)

// batches yields the data piece by piece, and makes runtime's progress that of
// the whole input.
func (q *query) batches(args []string, runtime *model.Runtime) iter.Seq2[model.Data, error] {
	if q.precomputed != "" {
		return func(yield func(model.Data, error) bool) {
			d, err := q.load(args, q.info.Columns)
			yield(d.Data, err)
		}
	}
	var from, to int64
	total, report := totalSize(args), runtime.Progress
	if report != nil {
		runtime.Progress = func(_ string, done, all int64) { report("predicting", from+(to-from)*done/all, total) }
	}
	return func(yield func(model.Data, error) bool) {
		paths, err := q.dataPaths(args)
		if err != nil {
			yield(model.Data{}, err)
			return
		}
		var batch []record
		size, sent := 0, 0
		send := func(position int64) bool {
			from, to = to, max(to, position)
			d := q.newDataset(batch, sent)
			batch, size, sent = batch[:0], 0, sent+len(batch)
			more := yield(d.Data, nil)
			if more && report != nil {
				runtime.Progress("", 1, 1)
			}
			return more
		}
		for r, err := range q.records(paths, q.info.Alphabet) {
			if err != nil {
				yield(model.Data{}, err)
				return
			}
			if (len(batch) == batchItems || size >= batchBytes) && !send(batch[len(batch)-1].position) {
				return
			}
			batch, size = append(batch, r), size+r.size()
		}
		send(total)
	}
}

// totalSize returns the bytes in the files, or -1 if that cannot be known.
func totalSize(paths []string) (total int64) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return -1
		}
		total += info.Size()
	}
	if total == 0 {
		return -1
	}
	return total
}
