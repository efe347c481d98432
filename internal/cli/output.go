package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/mercer/mercer/internal/atomicfile"
	"github.com/mercer/mercer/internal/records"
	"github.com/mercer/mercer/internal/textfile"
	"github.com/mercer/mercer/internal/tsv"
)

func standard(path string) bool { return path == "" || path == "-" }

// checkOutputs refuses, before any work, an output that is also an input or
// another output, or that cannot be written.
func (a *app) checkOutputs(inputs []string, more ...string) error {
	taken := map[string]bool{}
	for _, path := range append(more, a.output) {
		if standard(path) {
			continue
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		if taken[absolute] {
			return usage(path + " is given for two outputs; choose another name for one")
		}
		taken[absolute] = true
		existing, err := os.Stat(path)
		if err == nil && !existing.Mode().IsRegular() && !existing.IsDir() {
			continue
		}
		for _, input := range inputs {
			source, err := os.Stat(input)
			if input == "-" {
				source, err = a.stdin.Stat()
			}
			if err == nil && existing != nil && os.SameFile(source, existing) {
				return usage("the output " + path + " is also an input and would be overwritten; choose another name")
			}
		}
		if holdsItems(path) {
			return usage("the output " + path + " holds sequences or series, which would be lost; choose another name, or remove it")
		}
		probe, err := atomicfile.Create(path)
		if err != nil {
			return err
		}
		probe.Discard()
	}
	return nil
}

// holdsItems reports whether a file is FASTA, FASTQ or .ts. No command writes those, so
// it was named by a slip, as in "-o *.fa".
func holdsItems(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	text, err := textfile.Unpack(f)
	if err != nil {
		return false
	}
	reader, err := records.NewReader(io.LimitReader(text, textfile.PeekSize), records.Options{})
	if err != nil || reader.Format == records.Table {
		return false
	}
	_, err = reader.Next()
	return err == nil
}

// writeExactly sends what produce writes to standard output, or to a file that
// takes its name in commit.
func (a *app) writeExactly(path string, produce func(io.Writer) error) error {
	if standard(path) {
		return produce(screen{a})
	}
	f, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	if err := a.atExit(f.Discard); err != nil {
		return err
	}
	if err := produce(f); err != nil {
		return err
	}
	// The reader of a named pipe waits for its end.
	if existing, err := os.Stat(path); err == nil && !existing.Mode().IsRegular() {
		return f.Commit()
	}
	if err := f.Flush(); err != nil {
		return err
	}
	a.written = append(a.written, f)
	return nil
}

// commit names the files of work that has succeeded. They wait for one another, so
// that a failure in one leaves all the old files. A closed pipe is no failure.
func (a *app) commit(outcome error) error {
	if outcome != nil && !errors.Is(outcome, syscall.EPIPE) {
		return outcome
	}
	for _, f := range a.written {
		if err := f.Commit(); err != nil {
			return err
		}
	}
	return outcome
}

// write is writeExactly, compressed if the name ends in .gz or .zst.
func (a *app) write(path string, produce func(io.Writer) error) error {
	return a.writeExactly(path, func(w io.Writer) (err error) {
		var packer io.WriteCloser
		switch strings.ToLower(filepath.Ext(path)) {
		case ".gz":
			packer = gzip.NewWriter(w)
		case ".zst":
			if packer, err = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20)); err != nil {
				return err
			}
		default:
			return produce(w)
		}
		return cmp.Or(produce(packer), packer.Close())
	})
}

// screen is standard output, which may share a terminal with the progress bar.
type screen struct{ *app }

func (s screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	if s.bar != nil && isTerminal(s.stdout) {
		_ = s.bar.Clear()
	}
	s.mu.Unlock()
	n, err := s.stdout.Write(p)
	if err != nil {
		err = fmt.Errorf("cannot write to standard output: %w", errors.Unwrap(err))
	}
	return n, err
}

func (a *app) print(text string) error {
	return a.write(a.output, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// table writes the rows that fill adds, under a header.
func (a *app) table(path string, header []string, fill func(tsv.Writer) error) error {
	return a.write(path, func(w io.Writer) error {
		t := tsv.NewWriter(bufio.NewWriterSize(w, 1<<16), header...)
		if err := fill(t); err != nil {
			return err
		}
		return t.Flush()
	})
}
