package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/unicode/norm"

	"github.com/mercer/mercer/internal/records"
	"github.com/mercer/mercer/model"
)

// labelRule says where labels come from.
type labelRule struct {
	labelSource
	// column is in the table of labels if there is one, and else in tables of data.
	column records.Column
}

// labelSource has at most one of its ways set.
type labelSource struct {
	field     int
	regex     *regexp.Regexp
	table     string
	fileNames bool
}

// Keys of a model's notes, under which it remembers the rule.
const (
	fieldNote, regexNote, tableNote, namesNote = "label-field", "label-regex", "labels", "label-file-names"
	columnNote                                 = "label-column"
)

func (l *labelRule) declare(flags *pflag.FlagSet) {
	only := func(set setter) setter {
		return func(text string) error {
			if l.labelSource != (labelSource{}) {
				return errors.New("give only one of --label-field, --label-regex and --labels")
			}
			return set(text)
		}
	}
	flags.Var(only(count(&l.field)), fieldNote, "word `N` of a header is its label, the id being 1")
	flags.Var(only(l.setRegex), regexNote, "the first group of `RE` in a header, or else the match, is its label")
	flags.Var(only(func(path string) error { l.table = path; return nil }), tableNote, "look labels up in a `TABLE` of ids and labels")
	l.declareColumn(flags)
}

func (l *labelRule) declareColumn(flags *pflag.FlagSet) {
	flags.StringVar((*string)(&l.column), columnNote, "", "the `COLUMN` of a table that holds the labels: its heading, its number, or none if all are values")
}

// dataColumn returns the column that holds the labels in tables of data.
func (l *labelRule) dataColumn() records.Column {
	if l.table != "" && l.column != records.NoColumn {
		return ""
	}
	return l.column
}

func (l *labelRule) setRegex(text string) (err error) {
	l.regex, err = regexp.Compile(text)
	return err
}

func (l *labelRule) notes() map[string]string {
	notes := map[string]string{}
	switch {
	case l.field > 0:
		notes[fieldNote] = strconv.Itoa(l.field)
	case l.regex != nil:
		notes[regexNote] = l.regex.String()
	case l.table != "":
		notes[tableNote] = l.table
	case l.fileNames:
		notes[namesNote] = "true"
	}
	if l.column != "" {
		notes[columnNote] = string(l.column)
	}
	if len(notes) == 0 {
		return nil
	}
	return notes
}

// recall takes the rule that a model remembers, unless a flag gave one.
func (l *labelRule) recall(notes map[string]string) error {
	// A column of the data is not one of a new table of labels.
	if column := records.Column(notes[columnNote]); l.table == "" || notes[tableNote] != "" || column == records.NoColumn {
		l.column = cmp.Or(l.column, column)
	}
	if l.labelSource != (labelSource{}) {
		return nil
	}
	l.table, l.fileNames = notes[tableNote], notes[namesNote] != ""
	if text, ok := notes[fieldNote]; ok {
		return count(&l.field)(text)
	}
	if text, ok := notes[regexNote]; ok {
		return l.setRegex(text)
	}
	return nil
}

// apply returns a label for each item, or nil if there is no way to any.
func (l *labelRule) apply(a *app, d dataset) (labels []string, err error) {
	first, name := d.records[0], ""
	switch {
	case l.field > 0:
		return d.headerWords(l.field, "--label-field")
	case l.regex != nil:
		return d.fromHeaders("--label-regex", "does not match "+l.regex.String(), func(header string) string {
			if match := l.regex.FindStringSubmatch(header); match != nil {
				return strings.TrimSpace(match[min(1, len(match)-1)])
			}
			return ""
		})
	case l.table != "":
		if err := d.checkUniqueIDs(); err != nil {
			return nil, err
		}
		err = a.read(l.table, func(f *os.File) error {
			text, err := a.budget.guardUnpacked(f, "the table", bytesPerTableByte)
			if err != nil {
				return err
			}
			var guessed string
			if labels, guessed, err = records.ReadLabels(text, d.IDs, l.column); guessed != "" {
				a.note("labels: " + guessed + " of " + displayName(l.table) + "; --label-column chooses another")
			}
			return err
		})
		return labels, err
	case slices.ContainsFunc(d.records, func(r record) bool { return r.Label != "" }):
		for _, r := range d.records {
			if labels = append(labels, r.Label); r.Label == "" {
				return nil, r.origin().wrap(errors.New("the series has no label; give it one or remove it"))
			}
		}
	case l.fileNames || first.path != d.records[len(d.records)-1].path:
		l.fileNames = true
		for _, r := range d.records {
			if r.path == "-" {
				return nil, usage("standard input has no name to take a label from; give --label-field, --label-regex or --labels")
			}
			if len(labels) == 0 || r.path != first.path {
				first, name = r, suffixes.ReplaceAllString(filepath.Base(r.path), "$1")
			}
			labels = append(labels, name)
		}
	}
	return labels, nil
}

func (d dataset) checkUniqueIDs() error {
	seen := make(map[string]int, len(d.IDs))
	for i, id := range d.IDs {
		if earlier, repeated := seen[id]; repeated {
			return d.records[i].origin().wrap(fmt.Errorf("the id %.60q is repeated from %v, so --labels cannot look it up; make the ids unique", id, d.records[earlier].origin()))
		}
		seen[id] = i
	}
	return nil
}

// warnOfDoubt tells, once, of a label that is probably a value.
func (j *job) warnOfDoubt(r record) {
	if r.Doubtful && j.opts.Task != model.Regress && !j.doubted {
		j.doubted = true
		j.note(fmt.Sprintf("warning: %v: the first cell, %.40s, is read as a label and is not among the values; give --label-column none if the table has no labels, or their column", r.origin(), r.Label))
	}
}

// warnOfLookalikes tells of classes that are probably one, typed in two ways. They are
// not merged, since a and A may well differ.
func (a *app) warnOfLookalikes(labels []string) {
	spellings := map[string]string{}
	for _, label := range slices.Compact(slices.Sorted(slices.Values(labels))) {
		key := strings.TrimRight(strings.ToLower(norm.NFKC.String(label)), ".,;")
		if other, taken := spellings[key]; taken {
			a.note(fmt.Sprintf("warning: labels that look alike are different classes, such as %+.60q and %+.60q", other, label))
			return
		}
		spellings[key] = label
	}
}

var suffixes = regexp.MustCompile(`(?i)^(.+?)(\.(fa|fas|fasta|faa|fna|ffn|frn|fsa|mfa|afa|aln|pep|seq|fq|fastq|ts|tsv|csv|txt))?(\.(gz|bgz|zst|zstd))?$`)

func (d dataset) headerWords(field int, flag string) ([]string, error) {
	return d.fromHeaders(flag, "has no word "+strconv.Itoa(field), func(header string) string {
		if words := strings.Fields(header); field <= len(words) {
			return words[field-1]
		}
		return ""
	})
}

func (d dataset) fromHeaders(flag, lack string, find func(header string) string) ([]string, error) {
	found := make([]string, len(d.records))
	for i, r := range d.records {
		if r.format != records.Sequences {
			return nil, usage(flag + " reads the headers of sequences, and " + displayName(r.path) + " has none; series carry their own labels, and --labels gives a table of them")
		}
		if found[i] = find(r.Header); found[i] == "" {
			return nil, r.origin().wrap(fmt.Errorf("the header %.80q %s; mend it or change %s", r.Header, lack, flag))
		}
	}
	return found, nil
}
