package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mercer/mercer/internal/atomicfile"
)

// scaleRow is commands on generated data, of which the last is measured. A word such as
// dna:5000 stands for a file of so many items, and @name for a scratch file.
type scaleRow struct {
	name, memory string
	commands     []string
}

func scaleRows() []scaleRow {
	train := func(name, memory, args string) scaleRow {
		return scaleRow{name, memory, []string{"train --label-field 2 -o @model " + args}}
	}
	const nonlinear = "dna:30000 -k gaussian(spectrum(k=6))"
	shards := []string{"gram protein:30000 --shard 1/2 -o @1", "gram protein:30000 --shard 2/2 -o @2", "merge @1 @2 -o @k.npy"}
	return []scaleRow{
		train("stored", "4GiB", "protein:10000"),
		train("cache", "512MiB", nonlinear),
		train("stored-2k", "4GiB", "protein:2000"),
		train("cache-2k", "48MiB", "protein:2000"),
		train("gapped-30k", "512MiB", "dna:30000"),
		train("gapped-125k", "4GiB", "dna:125000"),
		train("gapped-500k", "4GiB", "dna:500000"),
		train("spectrum-125k", "4GiB", "dna:125000 -k spectrum(k=6)"),
		train("spectrum-500k", "4GiB", "dna:500000 -k spectrum(k=6)"),
		train("mismatch-125k", "4GiB", "protein:125000 -k mismatch"),
		train("landmarks-svm", "4GiB", "protein:100000 --landmarks 500"),
		train("landmarks-ridge", "4GiB", "protein:100000 --landmarks 500 --learner ridge"),
		{"pca-25k", "4GiB", []string{"pca protein:25000 --landmarks 500 -n 10 -o @pca"}},
		{"pca-100k", "4GiB", []string{"pca protein:100000 --landmarks 500 -n 10 -o @pca"}},
		{"blocks", "512MiB", []string{"gram protein:30000 -k spectrum -o @blocks.npy"}},
		{"shard", "512MiB", shards[:1]},
		{"merge", "512MiB", shards},
		{"on-disk", "512MiB", []string{"gram " + nonlinear + " -o @k.npy", "train " + nonlinear + " --label-field 2 --precomputed @k.npy -o @model"}},
	}
}

// scale runs each row under its budget. A model is then tried on 1,000 other items.
func scale(ctx context.Context, names []string) error {
	dir, err := os.MkdirTemp("", "mercer-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	fmt.Println("row\tseconds\tMiB\tbudget\taccuracy")
	done := map[string]bool{}
	for _, r := range scaleRows() {
		if !chosen(names, r.name) {
			continue
		}
		for c, command := range r.commands {
			if last := c == len(r.commands)-1; last || !done[command] {
				if err := r.run(ctx, dir, command, last); err != nil {
					return err
				}
			}
			done[command] = true
		}
	}
	return nil
}

func (r scaleRow) run(ctx context.Context, dir, command string, show bool) error {
	const tolerance = 1.15
	args, test := append([]string{"mercer"}, strings.Fields(command)...), filepath.Join(dir, "test.fa")
	for i, word := range args {
		var count int
		kind, number, _ := strings.Cut(word, ":")
		if name, ok := strings.CutPrefix(word, "@"); ok {
			args[i] = filepath.Join(dir, name)
		} else if _, err := fmt.Sscan(number, &count); err == nil {
			args[i] = filepath.Join(dir, "train.fa")
			if err := cmp.Or(writeGenerated(args[i], kind, count, 1), writeGenerated(test, kind, 1000, 2)); err != nil {
				return err
			}
		}
	}
	var state *os.ProcessState
	seconds, err := timed(func() (err error) {
		_, state, err = self(ctx, runtime.GOMAXPROCS(0), append(args, "--memory", r.memory)...)
		return err
	})
	if err != nil || !show {
		return err
	}
	accuracy := ""
	if args[1] == "train" {
		out, _, err := self(ctx, runtime.GOMAXPROCS(0), "mercer", "eval", "-m", filepath.Join(dir, "model"), test)
		if err != nil {
			return err
		}
		accuracy = strings.Fields(out)[3]
	}
	fmt.Printf("%s\t%.0f\t%d\t%s\t%s\n", r.name, seconds, peakBytes(state)>>20, r.memory, accuracy)
	if budget, err := humanize.ParseBytes(r.memory); err != nil || float64(peakBytes(state)) > tolerance*float64(budget) {
		return fmt.Errorf("%s broke its budget", r.name)
	}
	return nil
}

// writeGenerated writes sequences of 100 letters. Of DNA, every other one has a motif of 12
// bases with a tenth of them redrawn. Proteins are of 4 families, each of 25 ancestors
// with 70% of their letters redrawn.
func writeGenerated(path, kind string, count int, seed uint64) error {
	const length, motif = 100, "CCACCAGGTGGC"
	letters, classes, kept := aminoAcids, 4, 0.3
	if kind == "dna" {
		letters, classes, kept = bases, 2, 0.9
	}
	draw := func(random *rand.Rand) []byte {
		s := make([]byte, length)
		for p := range s {
			s[p] = letters[random.IntN(len(letters))]
		}
		return s
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		random, out := rand.New(rand.NewPCG(seed, 0)), bufio.NewWriter(w)
		for i := range count {
			s, at, source := draw(random), 0, draw(rand.New(rand.NewPCG(uint64(i%(25*classes)), 7)))
			if kind == "dna" {
				at, source = random.IntN(length-len(motif)), []byte(motif[:i%2*len(motif)])
			}
			for p, letter := range source {
				if random.Float64() < kept {
					s[at+p] = letter
				}
			}
			_, _ = fmt.Fprintf(out, ">s%d c%d\n%s\n", i, i%classes, s) // Flush reports a failure
		}
		return out.Flush()
	})
}
