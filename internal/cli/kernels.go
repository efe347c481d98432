package cli

import (
	"cmp"
	"context"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/tsv"
	"github.com/mercer/mercer/model"
)

func kernelsCommand() command {
	return command{
		name: "kernels", summary: "list every kernel, its parameters and defaults",
		help: `Kernels combine as in 0.7*la + 0.3*spectrum(k=3), la^2 and gaussian(dtw(band=5)).
reduce is dayhoff6, murphy4, murphy8, murphy10, murphy15, or groups of amino acids joined by /.

Columns: name; type, which is kernel or distance; input; usage, with the defaults; summary.`,
		example: "mercer kernels | column -t -s $'\\t'",
		setup: func(a *app, _ *pflag.FlagSet) func(context.Context, []string) error {
			return func(_ context.Context, args []string) error {
				if len(args) > 0 {
					return usage("kernels takes no arguments")
				}
				return a.table(a.output, []string{"name", "type", "input", "usage", "summary"}, func(t tsv.Writer) error {
					for _, k := range model.Kernels() {
						t.Row(k.Name, map[bool]string{false: "kernel", true: "distance"}[k.Distance], cmp.Or(string(k.Takes), "any"), k.Usage, k.Summary)
					}
					return nil
				})
			}
		},
	}
}
