package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"

	"github.com/mercer/mercer/internal/records"
	"github.com/mercer/mercer/model"
)

// origin is where an item came from.
type origin struct {
	path string
	line int
}

func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func (o origin) String() string {
	if o.line == 0 {
		return displayName(o.path)
	}
	return fmt.Sprintf("%s: line %d", displayName(o.path), o.line)
}

// placed is an error that already names its file.
type placed struct{ error }

func (p placed) Unwrap() error { return p.error }

func (o origin) wrap(err error) error {
	if err == nil {
		return nil
	}
	return placed{fmt.Errorf("%v: %w", o, err)}
}

// locate adds the file and line to the library's complaint about an item.
func (a *app) locate(err error) error {
	if bad, ok := errors.AsType[*model.ItemError](err); ok {
		if i := bad.Index - a.skipped; i >= 0 && i < len(a.origins) {
			return a.origins[i].wrap(err)
		}
	}
	return err
}

// blame adds the data's file to the library's complaint about the data as a whole.
func (a *app) blame(err error) error {
	err = a.budget.restate(err)
	_, option := errors.AsType[*model.OptionError](err)
	_, item := errors.AsType[*model.ItemError](err)
	_, otherFile := errors.AsType[*fs.PathError](err)
	if _, done := errors.AsType[placed](err); err == nil || option || item || otherFile || done || len(a.origins) == 0 {
		return err
	}
	return span(a.origins[0].path, a.origins[len(a.origins)-1].path).wrap(err)
}

// span is the origin of items that run from one file to another.
func span(first, last string) origin {
	if first != last {
		first = displayName(first) + " to " + displayName(last)
	}
	return origin{path: first}
}

// read passes a file, or standard input for "-", to use, and names it in any error.
func (a *app) read(path string, use func(*os.File) error) error {
	f := a.stdin
	if path == "-" {
		if a.usedStdin {
			return usage("standard input can be read only once; give a file for the other")
		}
		a.usedStdin = true
	} else {
		var err error
		if f, err = os.Open(path); err != nil {
			return origin{path: path}.wrap(errors.Unwrap(err))
		}
		defer f.Close()
	}
	err := use(f)
	if bad, ok := errors.AsType[*os.PathError](err); ok {
		err = bad.Err
	}
	return origin{path: path}.wrap(err)
}

// dataPaths returns the files to read: standard input if none is named and it is
// not a terminal.
func (a *app) dataPaths(args []string) ([]string, error) {
	if len(args) > 0 {
		return args, nil
	}
	if isTerminal(a.stdin) {
		return nil, usage("no data given; name a file, or - for standard input")
	}
	return []string{"-"}, nil
}

// record is an item with its origin.
type record struct {
	records.Record
	path    string
	format  records.Format
	targets bool
	// position estimates how many bytes of all the files lie before its end.
	position int64
}

func (r record) origin() origin { return origin{r.path, r.Line} }

// size is roughly the bytes of text that the record took.
func (r record) size() int {
	size := len(r.Header) + len(r.Letters) + 3
	for _, channel := range r.Channels {
		size += 8 * len(channel)
	}
	return size
}

// weight is the bytes that the record takes in a dataset.
func (r record) weight() float64 {
	const bookkeeping = 520
	weight := bookkeeping + len(r.Header) + cap(r.Letters)
	for _, channel := range r.Channels {
		weight += 24 + 9*len(channel)
	}
	return float64(weight)
}

// records yields the items of the files in order, or an error and nothing more.
func (j *job) records(paths []string) iter.Seq2[record, error] {
	stopped := errors.New("stopped")
	return func(yield func(record, error) bool) {
		var before int64
		var first records.Format
		for _, path := range paths {
			err := j.read(path, func(f *os.File) error {
				text, err := j.budget.guardUnpacked(f, "the first item", records.BytesPerByte)
				if err != nil {
					return err
				}
				raw, used := text.raw, 0.0
				defer func() { before += raw.count }()
				reader, err := records.NewReader(text, records.Options{Text: j.opts.Alphabet == model.Text, Labels: j.labels.dataColumn()})
				if err == nil && reader.Format != records.Sequences {
					text.perCell = records.BytesPerCell
				}
				for err == nil {
					r := record{path: path, format: reader.Format, targets: reader.Targets}
					if r.Record, err = reader.Next(); err != nil {
						break
					}
					if first = cmp.Or(first, r.format); (first == records.Sequences) != (r.format == records.Sequences) {
						return errors.New("the files mix sequences and series; give one kind")
					}
					j.warnOfDoubt(r)
					text.release(r.Line)
					used += float64(r.size())
					r.position = before + int64(float64(raw.count)*used/(used+float64(reader.Buffered())))
					if !yield(r, nil) {
						return stopped
					}
				}
				if errors.Is(err, io.EOF) && used == 0 {
					return errors.New("there are no items after the header; add some, or leave the file out")
				} else if errors.Is(err, io.EOF) {
					return nil
				}
				return err
			})
			if err != nil {
				if !errors.Is(err, stopped) {
					yield(record{}, err)
				}
				return
			}
		}
	}
}

func (j *job) readAll(paths []string) (all []record, err error) {
	// Past the budget this much more is only counted, to tell the size needed.
	const mostCounted = 1 << 29
	count, before := 0, j.budget.spent
	for r, err := range j.records(paths) {
		if err != nil {
			return nil, err
		}
		if count++; j.budget.spend(r.weight()) {
			all = append(all, r)
			continue
		}
		if all = nil; j.budget.free() > -mostCounted {
			continue
		}
		work := fmt.Sprintf("just holding the first %d items", count)
		if scale := float64(totalSize(paths)) / float64(r.position+1); scale > 1 {
			j.budget.spend((scale - 1) * (j.budget.spent - before))
			work = fmt.Sprintf("just holding about %.0f items", scale*float64(count))
		}
		return nil, span(paths[0], paths[len(paths)-1]).wrap(j.budget.check(work))
	}
	return all, span(paths[0], paths[len(paths)-1]).wrap(j.budget.check(fmt.Sprintf("just holding %d items", count)))
}
