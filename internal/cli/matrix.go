package cli

import (
	"cmp"
	"context"
	"io"
	"iter"
	"regexp"
	"slices"

	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/matrixfile"
	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/kernel"
)

// blocks is the rows of a matrix, a few at a time.
type blocks = iter.Seq2[*mat.Dense, error]

func declareFormat(flags *pflag.FlagSet, format *matrixfile.Format) {
	flags.Var(name(format, "format", matrixfile.TSV, matrixfile.NPY, matrixfile.LIBSVM), "format", "write `FORMAT` tsv, npy or libsvm (default tsv, or npy for a name ending in .npy)")
}

func checkFormat(format matrixfile.Format) error {
	formats := []string{string(matrixfile.TSV), string(matrixfile.NPY), string(matrixfile.LIBSVM)}
	if format != "" && !slices.Contains(formats, string(format)) {
		return usageError{suggest.Unknown("format", string(format), formats)}
	}
	return nil
}

var npyName = regexp.MustCompile(`(?i)\.npy(\.gz|\.zst)?$`)

// formatOf returns the format given, or else that of an output's name.
func formatOf(given matrixfile.Format, path string) matrixfile.Format {
	if given == "" && npyName.MatchString(path) {
		return matrixfile.NPY
	}
	return cmp.Or(given, matrixfile.TSV)
}

// writeMatrix writes nothing until the first block has come, so that a refusal leaves no header.
func (a *app) writeMatrix(ctx context.Context, layout matrixfile.Layout, values blocks) error {
	return a.write(a.output, func(w io.Writer) error {
		var writer *matrixfile.Writer
		for block, err := range values {
			if err != nil {
				return a.blame(err)
			}
			if writer == nil {
				if writer, err = matrixfile.NewWriter(w, layout, a.threads); err != nil {
					return err
				}
			}
			if err := writer.Write(ctx, block); err != nil {
				return err
			}
		}
		return nil
	})
}

// centeringOf takes one pass over a training matrix.
func centeringOf(training blocks) (*kernel.Centering, error) {
	var means []float64
	for block, err := range training {
		if err != nil {
			return nil, err
		}
		for i := range block.RawMatrix().Rows {
			means = append(means, linalg.Mean(block.RawRowView(i)))
		}
	}
	return &kernel.Centering{Means: means, Mean: linalg.Mean(means)}, nil
}

// centered applies a centering to the blocks, if there is one.
func centered(values blocks, c *kernel.Centering) blocks {
	return func(yield func(*mat.Dense, error) bool) {
		for block, err := range values {
			if err == nil && c != nil {
				err = c.Apply(block)
			}
			if !yield(block, err) {
				return
			}
		}
	}
}
