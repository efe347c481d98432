package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/internal/tsv"
)

func clusterCommand() command {
	return command{
		name: "cluster", arguments: "DATA... -n N", summary: "group items by kernel k-means",
		help: `Partitions the items around means in feature space, taking the best of ten starts.

Columns: id; cluster, numbered from 1 in order of appearance; distance from the cluster's mean.`,
		example: "mercer cluster proteins.fa -n 5",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			j, clusters := &job{app: a}, 0
			flags.VarP(count(&clusters), "clusters", "n", "make `N` clusters")
			j.declareSpace(flags)
			return func(ctx context.Context, args []string) error { return j.cluster(ctx, args, clusters) }
		},
	}
}

func (j *job) cluster(ctx context.Context, args []string, clusters int) error {
	if clusters == 0 {
		return usage("cluster needs the number of clusters; give -n N")
	}
	if err := j.preflight(ctx, j.inputs(args)); err != nil {
		return err
	}
	// Each of ten starts has an item's sum against every cluster, and a few figures more.
	d, space, err := j.space(ctx, args, func(d dataset) float64 { return 10 * 8 * float64(len(d.IDs)) * float64(min(clusters, len(d.IDs))+5) })
	if err != nil {
		return err
	}
	if clusters > len(d.IDs) {
		return j.blame(fmt.Errorf("cannot make %d clusters of %d items; give a smaller -n", clusters, len(d.IDs)))
	}
	rows, err := space.Rows(ctx)
	if err != nil {
		return j.blame(err)
	}
	result, err := distkernel.KMeans(ctx, rows, clusters, distkernel.KMeansOptions{Seed: j.seed, Threads: j.threads})
	if err != nil {
		return j.blame(err)
	}
	if !result.Converged {
		j.runtime().Warn("k-means reached its iteration cap, as it can on an indefinite kernel; --repair clip would let it settle")
	}
	return j.table(j.output, []string{"id", "cluster", "distance"}, func(t tsv.Writer) error {
		for i, id := range d.IDs {
			t.Row(id, strconv.Itoa(result.Cluster[i]+1), tsv.Number(result.Distance[i]))
		}
		return nil
	})
}
