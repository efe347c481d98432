package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/matrixfile"
	"github.com/mercer/mercer/internal/records"
	"github.com/mercer/mercer/kernel"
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
			declareFormat(flags, &g.format)
			flags.Var(setter(g.part.set), "shard", "write only shard `I/N` of equal work, for mercer merge; a finished one is kept")
			return g.run
		},
	}
}

type gram struct {
	job
	against          []string
	center, distance bool
	format           matrixfile.Format
	part             part
}

func (g *gram) checkFlags() error {
	switch {
	case g.distance && (g.center || g.opts.Repair != ""):
		return usage("--center and --repair apply to kernel values, not to --distance")
	case g.precomputed != "" && len(g.against) > 0:
		return usage("--against needs items, not a precomputed matrix")
	case g.part.count > 0 && (g.precomputed != "" || g.opts.Repair != ""):
		return usage("--shard computes a part of a matrix; give --precomputed and --repair the merged one")
	}
	return nil
}

func (g *gram) run(ctx context.Context, args []string) (err error) {
	if err := cmp.Or(g.checkFlags(), g.preflight(ctx, g.inputs(args, g.against...))); err != nil {
		return err
	}
	var rows dataset
	training, origins := args, []origin(nil)
	if len(g.against) > 0 {
		if rows, err = g.load(args, nil); err != nil {
			return err
		}
		training, origins = g.against, g.origins
	}
	layout := matrixfile.Layout{Format: formatOf(g.format, g.output), Rows: rows.IDs}
	columns, space, err := g.space(ctx, training, func(d dataset) float64 {
		if layout.Columns = d.IDs; rows.IDs == nil {
			rows, layout.Rows, origins = d, d.IDs, g.origins
		}
		return layout.Footprint()
	})
	if err != nil {
		return err
	}
	if g.distance || (space.IsDistance() && !g.center && g.opts.Repair == "") {
		space = space.Distances()
	}
	// A shard has the labels in case it is merged for LIBSVM.
	if wanted := layout.Format == matrixfile.LIBSVM; wanted || g.part.count > 0 {
		if layout.Targets, err = g.targets(rows, columns); err != nil && wanted {
			return err
		}
	}
	var centering *kernel.Centering
	if g.center && (g.part.count == 0 || len(g.against) > 0) {
		if centering, err = centeringOf(space.Blocks(ctx)); err != nil {
			return g.blame(err)
		}
	}
	if g.origins = origins; g.part.count > 0 {
		return g.writeShard(ctx, space, rows, layout, centering)
	}
	values := space.Blocks(ctx)
	if len(g.against) > 0 {
		values = space.CrossBlocks(ctx, rows.Data)
	}
	return g.writeMatrix(ctx, layout, centered(values, centering))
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
	g.warnOfLookalikes(classes)
	slices.Sort(classes)
	classes = slices.Compact(classes)
	for i, label := range labels {
		labels[i] = "0"
		if at, known := slices.BinarySearch(classes, label); known {
			labels[i] = strconv.Itoa(at + 1)
		}
	}
	return labels, nil
}
