package cli

import (
	"context"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/tsv"
	"github.com/mercer/mercer/model"
)

func explainCommand() command {
	return command{
		name: "explain", arguments: "-m MODEL [DATA...]", summary: "show which residues or words decided",
		help: `Splits each sequence's score among its residues, for la and the k-mer kernels.

Columns:
  id, class     the sequence, and the class whose score is explained
  position      from 1, not counting gaps
  residue
  contribution  a sequence's contributions add up to its score less the bias
  score, bias   the same in every row of a sequence
With --words: class, word, and weight, which is what one occurrence adds to the score before
that is divided by the sequence's norm.`,
		example: "mercer explain -m proteins.mercer query.fa",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			q, opts, words := &query{job: job{app: a}}, model.ExplainOptions{}, 0
			q.declareModel(flags)
			flags.StringVar(&opts.Class, "class", "", "explain the score of this `LABEL` (default that of predict's score column)")
			flags.Var(count(&words), "words", "list the `N` strongest words of each class, and read no DATA")
			return func(ctx context.Context, args []string) error {
				if words > 0 && (len(args) > 0 || opts.Class != "") {
					return usage("--words describes the model as a whole; give it no DATA or --class")
				}
				if err := q.open(ctx, args); err != nil {
					return err
				}
				if words > 0 {
					return q.words(ctx, words)
				}
				return q.explain(ctx, args, opts)
			}
		},
	}
}

func (q *query) explain(ctx context.Context, args []string, opts model.ExplainOptions) error {
	d, err := q.load(args, nil)
	if err != nil {
		return err
	}
	opts.Runtime = q.runtime()
	explanations, err := q.model.Explain(ctx, d.Data, opts)
	if err != nil {
		return q.blame(err)
	}
	return q.table(q.output, []string{"id", "class", "position", "residue", "contribution", "score", "bias"}, func(t tsv.Writer) error {
		for _, e := range explanations {
			for p, contribution := range e.Contributions {
				t.Row(tsv.Numbers([]string{e.ID, e.Class, strconv.Itoa(p + 1), e.Residues[p : p+1]}, contribution, e.Score, e.Bias)...)
			}
		}
		return nil
	})
}

func (q *query) words(ctx context.Context, count int) error {
	all, err := q.model.Words(ctx, count, q.runtime())
	if err != nil {
		return q.budget.restate(err)
	}
	return q.table(q.output, []string{"class", "word", "weight"}, func(t tsv.Writer) error {
		for _, class := range all {
			for _, word := range class.Words {
				t.Row(class.Class, word.Letters, tsv.Number(word.Weight))
			}
		}
		return nil
	})
}
