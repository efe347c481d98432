package cli

import (
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/matrixfile"
	"github.com/mercer/mercer/internal/records"
	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/model"
)

func gramCommand() command {
	return command{
		name: "gram", arguments: "DATA... [--against DATA]", summary: "write a kernel matrix",
		help: `Writes the kernel values of all pairs. A bare distance such as dtw gives its distances.

Columns: id, then one for each id; values read back exactly. NPY holds float64 and no ids.
LIBSVM's format, for svm-train -t 4, starts each row with its label: the label itself if
all are numbers, else its place in sorted order from 1, and 0 if there are none.`,
		example: "mercer gram proteins.fa -k 'mismatch(k=5,m=1)' -o kernel.npy",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			g := &gram{job: job{app: a}}
			g.declareSpace(flags)
			flags.StringArrayVar(&g.against, "against", nil, "take the columns from this training `DATA` (repeatable)")
			flags.BoolVar(&g.center, "center", false, "centre by the means of the columns' items")
			flags.BoolVar(&g.distance, "distance", false, "write distances in feature space")
			flags.Var(name(&g.format), "format", "write `FORMAT` tsv, npy or libsvm (default tsv, or npy for a name ending in .npy)")
			return g.run
		},
	}
}

type gram struct {
	job
	against          []string
	center, distance bool
	format           matrixfile.Format
}

var npyName = regexp.MustCompile(`(?i)\.npy(\.gz|\.zst)?$`)

func (g *gram) checkFlags() error {
	if g.format == "" && npyName.MatchString(g.output) {
		g.format = matrixfile.NPY
	}
	formats := []string{string(matrixfile.TSV), string(matrixfile.NPY), string(matrixfile.LIBSVM)}
	switch g.format = cmp.Or(g.format, matrixfile.TSV); {
	case !slices.Contains(formats, string(g.format)):
		return usageError{suggest.Unknown("format", string(g.format), formats)}
	case g.distance && (g.center || g.opts.Repair != ""):
		return usage("--center and --repair apply to kernel values, not to --distance")
	case g.precomputed != "" && len(g.against) > 0:
		return usage("--against needs items, not a precomputed matrix")
	}
	return nil
}

func (g *gram) run(ctx context.Context, args []string) error {
	if err := cmp.Or(g.checkFlags(), g.checkOutputs(g.inputs(args, g.against...))); err != nil {
		return err
	}
	training := args
	if len(g.against) > 0 {
		training = g.against
	}
	columns, space, err := g.space(ctx, training)
	if err != nil {
		return err
	}
	if g.distance || (space.IsDistance() && !g.center && g.opts.Repair == "") {
		space = space.Distances()
	}
	rows := columns
	if len(g.against) > 0 {
		if rows, err = g.load(args, nil); err != nil {
			return err
		}
	}
	layout := matrixfile.Layout{Format: g.format, Rows: rows.IDs, Columns: columns.IDs}
	if g.format == matrixfile.LIBSVM {
		if layout.Targets, err = g.targets(rows, columns); err != nil {
			return err
		}
	}
	values, err := g.values(ctx, space, rows)
	if err != nil {
		return g.blame(err)
	}
	return g.write(g.output, func(w io.Writer) error {
		writer, err := matrixfile.NewWriter(w, layout, g.threads)
		if err != nil {
			return err
		}
		return writer.Write(ctx, values)
	})
}

// space reads data and fits the kernel to them.
func (j *job) space(ctx context.Context, args []string) (dataset, *model.Space, error) {
	d, err := j.load(args, nil)
	if err != nil {
		return d, nil, err
	}
	space, err := model.NewSpace(ctx, d.Data, j.options())
	if err != nil {
		return d, nil, j.blame(err)
	}
	j.note("kernel: " + space.Kernel())
	return d, space, nil
}

func (g *gram) values(ctx context.Context, space *model.Space, rows dataset) (values *mat.Dense, err error) {
	if len(g.against) > 0 {
		values, err = space.Cross(ctx, rows.Data)
	} else {
		values, err = space.Gram(ctx)
	}
	if err != nil || !g.center {
		return values, err
	}
	training, err := space.Rows(ctx)
	if err != nil {
		return nil, err
	}
	centering, err := kernel.NewCentering(ctx, training, kernel.Options{Threads: g.threads})
	if err != nil {
		return nil, err
	}
	return values, centering.Apply(values)
}

// targets numbers the rows' labels by the training labels, so that a matrix for
// prediction agrees with the one for training.
func (g *gram) targets(rows, training dataset) ([]string, error) {
	classes, err := g.labels.apply(g.app, training)
	labels := slices.Clone(classes)
	if err == nil && len(g.against) > 0 {
		labels, err = g.labels.apply(g.app, rows)
	}
	notNumber := func(label string) bool { _, err := records.ParseNumber(label, false); return err != nil }
	if err != nil || !slices.ContainsFunc(slices.Concat(classes, labels), notNumber) {
		return labels, err
	}
	slices.Sort(classes)
	classes = slices.Compact(classes)
	for i, label := range labels {
		labels[i] = strconv.Itoa(slices.Index(classes, label) + 1)
	}
	return labels, nil
}
