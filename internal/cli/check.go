package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/tsv"
	"github.com/mercer/mercer/kernel"
)

func checkCommand() command {
	return command{
		name: "check", arguments: "DATA...", summary: "test Mercer's condition: pd, cpd or neither",
		help: `Finds all eigenvalues of the kernel matrix, in time cubic in the number of items.
A bare distance d is tested as -d^2/2, which is cpd exactly when d embeds in a Hilbert space.

Columns: metric, value. Rows:
  verdict                         pd (zero eigenvalues allowed), cpd or indefinite
  min_eigenvalue, max_eigenvalue
  negative_mass                   the negative eigenvalues' share of the sum of all magnitudes
  centered_min_eigenvalue         unless pd, the least after centring, which decides on cpd`,
		example: "mercer check series.ts -k 'cpd(dtw,beta=1)'",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			j := &job{app: a}
			j.declareSpace(flags)
			return j.check
		},
	}
}

func (j *job) check(ctx context.Context, args []string) error {
	if err := j.preflight(ctx, j.inputs(args)); err != nil {
		return err
	}
	_, space, err := j.space(ctx, args, func(dataset) float64 { return 0 })
	if err != nil {
		return err
	}
	d, err := space.Check(ctx)
	if err != nil {
		return j.blame(err)
	}
	return j.table(j.output, []string{"metric", "value"}, func(t tsv.Writer) error {
		t.Row("verdict", string(d.Verdict))
		t.Row("min_eigenvalue", tsv.Number(d.Min))
		t.Row("max_eigenvalue", tsv.Number(d.Max))
		t.Row("negative_mass", tsv.Number(d.NegativeMass))
		if d.Verdict != kernel.PD {
			t.Row("centered_min_eigenvalue", tsv.Number(d.CenteredMin))
		}
		return nil
	})
}
