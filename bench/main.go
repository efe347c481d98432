// Command bench measures mercer on public data, beside its peers.
//
//	go run ./bench accuracy [TASK...]
//	go run ./bench speed [-runs 3] [-j 2] [-alone|-gain] [ROW...]
//	go run ./bench growth [KERNEL...]
//	go run ./bench scale [ROW...]
//	go run ./bench memory
//
// It finds the data under $MERCER_DATA, by default ../shared. A peer that is not
// installed is reported as not run. docs/performance.md lists the peers.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq/linear"

	"github.com/mercer/mercer/internal/cli"
	"github.com/mercer/mercer/internal/records"
	"github.com/mercer/mercer/model"
	"github.com/mercer/mercer/seqkernel"
)

func main() {
	commands := map[string]func(context.Context, []string) error{"accuracy": accuracy, "speed": speed, "growth": growth, "scale": scale, "memory": memory, "side": runSide, "compare": compare}
	err := errors.New("usage: bench accuracy|speed|growth|scale|memory [NAME...]")
	if len(os.Args) > 1 && os.Args[1] == "mercer" {
		os.Args = os.Args[1:]
		os.Exit(cli.Main())
	}
	if len(os.Args) > 1 && commands[os.Args[1]] != nil {
		err = commands[os.Args[1]](context.Background(), os.Args[2:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		if errors.Is(err, errAbsent) {
			os.Exit(absentStatus)
		}
		os.Exit(1)
	}
}

func dataPath(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("MERCER_DATA"), "../shared"), "data", name)
}

// load reads data files. A sequence's label is the second word of its header.
func load(names ...string) (d model.Data, err error) {
	for _, name := range names {
		text, err := os.ReadFile(dataPath(name))
		if err != nil {
			return d, fmt.Errorf("%w; set MERCER_DATA", err)
		}
		reader, err := records.NewReader(strings.NewReader(string(text)), records.Options{})
		for err == nil {
			var r records.Record
			if r, err = reader.Next(); err == nil && r.Channels != nil {
				d.Series, d.Labels = append(d.Series, r.Channels), append(d.Labels, r.Label)
			} else if err == nil {
				d.Sequences = append(d.Sequences, linear.NewSeq(r.ID, alphabet.BytesToLetters(r.Letters), seqkernel.Text))
				d.Labels = append(d.Labels, append(strings.Fields(r.Header), "", "")[1])
			}
		}
		if !errors.Is(err, io.EOF) {
			return d, fmt.Errorf("%s: %w", name, err)
		}
	}
	return d, nil
}

// chosen reports whether a name is among those asked for; none means all.
func chosen(names []string, name string) bool {
	return len(names) == 0 || slices.Contains(names, name)
}
