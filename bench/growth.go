package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq/linear"

	"github.com/mercer/mercer/model"
	"github.com/mercer/mercer/seqkernel"
	"github.com/mercer/mercer/tskernel"
)

const aminoAcids, bases = "ACDEFGHIKLMNPQRSTVWY", "ACGT"

// growth times each kernel's matrix of generated items, and prints how many times
// longer it takes with ten times the items, ten times the length, and ten times
// the length in repeats of two letters or points.
func growth(ctx context.Context, names []string) error {
	fmt.Println("kernel\titems\tlength\tseconds\t10 x items\t10 x length\t10 x length, repeats")
	for _, c := range []struct {
		kernel, letters string
		count, length   int
	}{
		{"spectrum", aminoAcids, 800, 200}, {"mismatch", aminoAcids, 400, 200}, {"gappypair", aminoAcids, 400, 200},
		{"subsequence", aminoAcids, 96, 200}, {"la", aminoAcids, 96, 200}, {"edit", aminoAcids, 200, 200},
		{"gapped", bases, 256, 100}, {"gapped", bases, 24, 5000}, {"wd", bases, 400, 100},
		{"gak", "", 48, 150}, {"dtw", "", 96, 150}, {"msm", "", 32, 150}, {"signature", "", 400, 150}, {"rocket", "", 48, 150}, {"gaussian", "", 500, 150},
	} {
		if !chosen(names, c.kernel) {
			continue
		}
		var seconds []float64
		for _, d := range []model.Data{
			generate(c.letters, c.count, c.length, false), generate(c.letters, 10*c.count, c.length, false),
			generate(c.letters, c.count, 10*c.length, false), generate(c.letters, c.count, 10*c.length, true),
		} {
			s, err := quickest(func() error {
				space, err := model.NewSpace(ctx, d, model.Options{Kernel: c.kernel})
				if err == nil {
					_, err = space.Gram(ctx)
				}
				return err
			})
			if err != nil {
				return err
			}
			seconds = append(seconds, s)
		}
		fmt.Printf("%s\t%d\t%d\t%.3f\t%.0f\t%.0f\t%.0f\n", c.kernel, c.count, c.length, seconds[0], seconds[1]/seconds[0], seconds[2]/seconds[0], seconds[3]/seconds[0])
	}
	return nil
}

// quickest repeats short work, whose first run is mostly noise.
func quickest(work func() error) (float64, error) {
	least := math.Inf(1)
	for total := 0.0; total < 0.3; {
		seconds, err := timed(work)
		if err != nil {
			return 0, err
		}
		least, total = min(least, seconds), total+seconds
	}
	return least, nil
}

// generate makes sequences of the letters, or without any, series.
func generate(letters string, count, length int, repeats bool) (d model.Data) {
	random := rand.New(rand.NewPCG(1, 1))
	for range count {
		text, values := make([]alphabet.Letter, length), make([]float64, length)
		for p := range length {
			if values[p] = random.NormFloat64(); repeats && p > 1 {
				values[p] = values[p-2]
			}
			if letters != "" && repeats && p > 20 {
				text[p] = alphabet.Letter(letters[p%2])
			} else if letters != "" {
				text[p] = alphabet.Letter(letters[random.IntN(len(letters))])
			}
		}
		if letters == "" {
			d.Series = append(d.Series, tskernel.Series{values})
		} else {
			d.Sequences = append(d.Sequences, linear.NewSeq("", text, seqkernel.Text))
		}
	}
	return d
}
