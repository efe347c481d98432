package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/chart"
	"github.com/mercer/mercer/internal/tsv"
	"github.com/mercer/mercer/model"
)

func pcaCommand() command {
	return command{
		name: "pca", arguments: "DATA... -n N", summary: "find principal components in feature space",
		help: `Projects the items on the leading components of the centred kernel matrix, and prints each
component's share of the variance on standard error. mercer predict projects new items with a
saved model.

Columns: id, PC1, PC2 and so on.`,
		example: "mercer pca proteins.fa --label-field 2 -n 2 --plot proteins.svg",
		setup: func(a *app, flags *pflag.FlagSet) func(context.Context, []string) error {
			p := &pca{job: job{app: a}, components: 2}
			flags.VarP(count(&p.components), "components", "n", "find `N` components (default 2)")
			flags.StringVar(&p.save, "save", "", "save a `MODEL` that projects new items")
			flags.StringVar(&p.plot, "plot", "", "draw the first two components, coloured by label, to `FILE`.svg or .png")
			p.declareSpace(flags)
			p.declareScale(flags)
			return p.run
		},
	}
}

type pca struct {
	job
	components int
	save, plot string
}

func (p *pca) run(ctx context.Context, args []string) error {
	format := strings.ToLower(filepath.Ext(p.plot))
	if p.plot != "" && format != ".svg" && format != ".png" {
		return usage("--plot needs a name that ends in .svg or .png")
	}
	if err := p.preflight(ctx, p.inputs(args), p.save, p.plot); err != nil {
		return err
	}
	d, err := p.load(args, nil)
	if err == nil && p.plot != "" {
		p.budget.spend(chart.Footprint(len(d.IDs)))
		d.Labels, err = p.labels.apply(p.app, d)
	}
	if err != nil {
		return err
	}
	m, coordinates, err := model.PCA(ctx, d.Data, p.components, p.options())
	if err != nil {
		return p.blame(err)
	}
	info := m.Info()
	var shares []string
	for c, share := range info.Explained {
		shares = append(shares, fmt.Sprintf("PC%d (%.1f%%)", c+1, 100*share))
	}
	p.note("kernel: " + info.Kernel + "\nvariance: " + strings.Join(shares, ", "))
	if p.save != "" {
		if err := p.writeExactly(p.save, m.Write); err != nil {
			return err
		}
	}
	if p.plot != "" {
		picture := chart.Scatter{Title: info.Kernel, XLabel: shares[0], X: mat.Col(nil, 0, coordinates), Y: make([]float64, len(d.IDs)), Labels: d.Labels}
		if len(shares) > 1 {
			picture.YLabel, picture.Y = shares[1], mat.Col(nil, 1, coordinates)
		}
		if err := p.write(p.plot, func(w io.Writer) error { return picture.Write(w, format == ".png") }); err != nil {
			return err
		}
	}
	return p.table(p.output, columns{components: len(shares)}.header(), func(t tsv.Writer) error {
		for i, id := range d.IDs {
			t.Row(tsv.Numbers([]string{id}, coordinates.RawRowView(i)...)...)
		}
		return nil
	})
}
