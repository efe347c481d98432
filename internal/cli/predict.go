package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/tsv"
	"github.com/mercer/mercer/model"
)

func predictCommand() command {
	return command{
		name: "predict", arguments: "-m MODEL [DATA...]", summary: "apply a model to new items",
		help: `Writes a row for each item, in input order, as the input streams by.

Columns:
  id          the first word of the header, or the item's number
  label       the class with the best score, or "unassigned"; for novelty, known or novel
  confidence  the probability that this class is right
  score       of two classes, the positive one's; of more, the best
Regression gives id and value, and a PCA model id, PC1, PC2 and so on.`,
		example: "mercer predict -m proteins.mercer queries.fa --min-confidence 0.9 --nearest",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			q, c := &query{job: job{app: a}}, columns{}
			q.declarePrediction(flags)
			q.labels.declareColumn(flags)
			flags.Var(count(&c.top), "top", "add label_2, score_2 and so on for the runners-up among the best `N`")
			flags.BoolVar(&c.nearest, "nearest", false, "add nearest, the id of the most similar training item that the model holds")
			flags.BoolVar(&c.scores, "scores", false, "add a score:CLASS column for every class")
			flags.Var(setter(q.part.set), "shard", "predict only piece `I/N` of the items, the pieces being in order")
			return func(ctx context.Context, args []string) error { return q.stream(ctx, args, c) }
		},
	}
}

func (q *query) stream(ctx context.Context, args []string, c columns) error {
	if err := q.open(ctx, args); err != nil {
		return err
	}
	if err := q.checkKind(); err != nil {
		return err
	}
	if len(q.info.Classes) == 0 && (c.scores || c.top > 0) {
		return usage("--scores and --top are for models with classes")
	}
	c.task, c.classes, c.components, q.predict.Nearest = q.info.Task, q.info.Classes, len(q.info.Explained), c.nearest
	batches, err := q.batches(ctx, args)
	if err != nil {
		return err
	}
	return q.table(q.output, c.header(), func(t tsv.Writer) error {
		for predictions, err := range q.model.Stream(ctx, batches, q.predict) {
			if err != nil {
				return q.blame(err)
			}
			for _, p := range predictions {
				t.Row(c.row(p)...)
			}
			if err := t.Flush(); err != nil {
				return err
			}
		}
		return nil
	})
}

// columns lays out predictions as rows.
type columns struct {
	task            model.Task
	classes         []string
	components, top int
	nearest, scores bool
}

func (c columns) header() []string {
	header := []string{"id"}
	for component := range c.components {
		header = append(header, "PC"+strconv.Itoa(component+1))
	}
	if c.task == model.Regress {
		header = append(header, "value")
	}
	if len(c.classes) > 0 {
		header = append(header, "label", "confidence", "score")
	}
	for rank := 2; rank <= min(c.top, len(c.classes)); rank++ {
		header = append(header, "label_"+strconv.Itoa(rank), "score_"+strconv.Itoa(rank))
	}
	if c.nearest {
		header = append(header, "nearest")
	}
	if c.scores {
		for _, class := range c.classes {
			header = append(header, "score:"+class)
		}
	}
	return header
}

func (c columns) row(p model.Prediction) []string {
	row := tsv.Numbers(append(make([]string, 0, 4), p.ID), p.Coordinates...)
	if c.task == model.Regress {
		row = tsv.Numbers(row, p.Value)
	}
	if len(c.classes) > 0 {
		row = tsv.Numbers(append(row, p.Label), p.Confidence, p.Score)
	}
	if c.top > 1 {
		ranked := make([]int, len(c.classes))
		for class := range ranked {
			ranked[class] = class
		}
		slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(p.Scores[b], p.Scores[a]) })
		for _, class := range ranked[1:min(c.top, len(ranked))] {
			label := model.Unassigned
			if p.Scorable {
				label = c.classes[class]
			}
			row = tsv.Numbers(append(row, label), p.Scores[class])
		}
	}
	if c.nearest {
		row = append(row, p.Nearest)
	}
	if c.scores {
		row = tsv.Numbers(row, p.Scores...)
	}
	return row
}
