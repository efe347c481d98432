package cli

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/tsv"
)

func infoCommand() command {
	return command{
		name: "info", arguments: "MODEL", summary: "describe a model",
		help: `Columns: property, value. Rows that do not apply are left out:
  format, task, learner, kernel, raw, znorm, repair, input, alphabet, channels
  C, epsilon, nu, penalty, neighbors  the learner's settings
  landmarks                           the number that approximate the kernel
  items, held                         the training items, and those that the model keeps
  converged                           false if a solver ended at its iteration cap
  label-field, label-regex, labels, label-column, label-file-names
                                      how eval finds labels
  classes, positive, and a class row for each class
  variance:PC1 and so on              each component's share`,
		example: "mercer info proteins.mercer",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			q := &query{job: job{app: a}}
			q.declareModel(flags)
			return func(ctx context.Context, args []string) error {
				if q.modelPath != "" {
					args = append(args, q.modelPath)
				}
				if len(args) != 1 {
					return usage("info takes one model file")
				}
				q.modelPath = args[0]
				if err := q.open(ctx, args); err != nil {
					return err
				}
				return a.table(a.output, []string{"property", "value"}, q.properties)
			}
		},
	}
}

func (q *query) properties(t tsv.Writer) error {
	info := q.info
	for _, row := range [][]string{
		{"format", strconv.Itoa(info.Format)}, {"task", string(info.Task)}, {"learner", string(info.Learner)},
		{"kernel", info.Kernel}, {"raw", strconv.FormatBool(info.Raw)}, {"znorm", strconv.FormatBool(info.ZNormalize)},
		{"repair", string(info.Repair)}, {"input", string(info.Kind)}, {"alphabet", string(info.Alphabet)},
		{"channels", strconv.Itoa(info.Channels)}, {"items", strconv.Itoa(info.Items)}, {"held", strconv.Itoa(info.Held)},
		{"converged", strconv.FormatBool(info.Converged)}, {"classes", strconv.Itoa(len(info.Classes))},
	} {
		if row[1] != "" && row[1] != "0" {
			t.Row(row...)
		}
	}
	for _, setting := range slices.Sorted(maps.Keys(info.Settings)) {
		t.Row(setting, tsv.Number(info.Settings[setting]))
	}
	for _, note := range slices.Sorted(maps.Keys(info.Notes)) {
		t.Row(note, info.Notes[note])
	}
	if len(info.Classes) == 2 {
		t.Row("positive", info.Classes[1])
	}
	for _, class := range info.Classes {
		t.Row("class", class)
	}
	for c, share := range info.Explained {
		t.Row("variance:PC"+strconv.Itoa(c+1), tsv.Number(share))
	}
	return nil
}
