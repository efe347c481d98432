package cli

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/matrixfile"
	"github.com/mercer/mercer/internal/shardfile"
	"github.com/mercer/mercer/kernel"
)

func mergeCommand() command {
	return command{
		name: "merge", arguments: "SHARD...", summary: "join the shards of a kernel matrix",
		help: `Checks that the shards of gram --shard are all there, intact, and of the same data and kernel.
Then writes the very bytes that one gram would have. The shards may be given in any order.

Columns: as for gram.`,
		example: "mercer merge shards/* -o kernel.npy",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			var format matrixfile.Format
			declareFormat(flags, &format)
			return func(ctx context.Context, args []string) error { return a.merge(ctx, args, format) }
		},
	}
}

func (a *app) merge(ctx context.Context, paths []string, format matrixfile.Format) error {
	// The rows of a block are the values of one read, and more than these save little.
	const bytesPerID, mostRows = 80, 4096
	if len(paths) == 0 {
		return usage("no shards given; name the files that gram --shard wrote")
	}
	if err := a.checkOutputs(paths); err != nil {
		return err
	}
	set, err := shardfile.Open(ctx, paths)
	if err != nil {
		return err
	}
	layout := set.Layout()
	if err := checkFormat(layout.Format); err != nil {
		return err
	}
	if format == "" && !npyName.MatchString(a.output) {
		format = layout.Format
	}
	layout.Format = formatOf(format, a.output)
	a.budget.spend(layout.Footprint() + bytesPerID*float64(len(layout.Rows)+len(layout.Columns)))
	rowBytes := 8 * int64(len(layout.Columns))
	if a.budget.left() < rowBytes {
		return a.budget.refuse("a row of the matrix", float64(rowBytes), "")
	}
	height := min(len(layout.Rows), int(min(a.budget.left()/rowBytes, mostRows)))
	a.note("kernel: " + set.Kernel)
	a.plan(fmt.Sprintf("%d rows are read and written in blocks of %d", len(layout.Rows), height))
	values := set.Blocks(ctx, height, a.runtime().Progress)
	var centering *kernel.Centering
	if set.Center && set.Triangle {
		if centering, err = centeringOf(values); err != nil {
			return err
		}
	}
	return a.writeMatrix(ctx, layout, centered(values, centering))
}
