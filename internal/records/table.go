package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// table reads a label and then values from each row. A header row may name a column
// of ids, and if that is first the label column may be absent; or name another column
// as the label.
type table struct {
	rows    Rows
	sample  []byte
	header  []string
	started bool
	// The id and the label have places in a row, or are nowhere. The other cells from
	// first on are values.
	idAt, labelAt, first int
	// column is the one asked for, and guessed says that nothing named the label's.
	column  Column
	guessed bool
	marks   decimalMarks
}

const nowhere = -1

func newTable(r io.Reader, sample []byte, column Column) (*Reader, error) {
	separator := BestSeparator(sample, CountNumbers)
	if separator == 0 && column == NoColumn {
		// There may be a single column of values.
		separator = separators[0]
	}
	if separator == 0 {
		return nil, fmt.Errorf("the format is unknown: FASTA starts with >, FASTQ and .ts with @, and a table has a label and numbers in each row, but this starts %s; a table of ids and labels goes to --labels", quoted(sample))
	}
	t := &table{rows: NewRows(r, separator), sample: bytes.Clone(sample), idAt: nowhere, column: column, guessed: true}
	return &Reader{Format: Table, Next: t.next}, nil
}

func (t *table) next() (Record, error) {
	for {
		cells, err := t.rows.Next()
		if err != nil {
			return Record{}, err
		}
		// Joined files repeat their header.
		skip := slices.Equal(cells, t.header)
		if !skip && !t.started {
			if skip, err = t.preamble(cells); err != nil {
				return Record{}, lineError(t.rows.Line(), err.Error())
			}
		}
		if skip {
			continue
		}
		if !t.started {
			if err := t.start(); err != nil {
				return Record{}, err
			}
		}
		r, err := t.parse(cells)
		if err != nil {
			return Record{}, lineError(t.rows.Line(), err.Error())
		}
		return r, nil
	}
}

// start puts the column that was asked for in place of what the header suggests.
func (t *table) start() (err error) {
	if t.started = true; t.column == "" {
		return nil
	}
	t.guessed, t.labelAt = false, nowhere
	// Data frames leave the column of their row names unnamed.
	if t.idAt == nowhere && t.header != nil && t.header[0] == "" {
		t.idAt = 0
	}
	if t.column == NoColumn {
		return nil
	}
	if t.labelAt, err = t.column.place(t.header); t.labelAt == t.idAt {
		t.idAt = nowhere
	}
	return err
}

func (t *table) parse(row []string) (Record, error) {
	if t.column != "" && len(row) <= t.labelAt {
		return Record{}, fmt.Errorf("the row ends before the column %s; mend it, or change --label-column", quoted(string(t.column)))
	}
	r, cells := Record{Line: t.rows.Line()}, row[:0]
	for at, cell := range row {
		switch {
		case at == t.idAt:
			r.ID = cell
		case at == t.labelAt:
			r.Label = cell
		case at >= t.first:
			cells = append(cells, cell)
		}
	}
	if r.Label != "" {
		if dotted := strings.Replace(r.Label, ",", ".", 1); t.rows.DecimalComma() && plainNumber.MatchString(dotted) {
			r.Label = dotted
		}
		r.Label = canonicalLabel(r.Label)
		r.Doubtful = t.guessed && strings.Contains(r.Label, ".") && plainNumber.MatchString(r.Label)
	}
	if strings.Contains(r.ID, "\n") || strings.Contains(r.Label, "\n") {
		return Record{}, errors.New("a quote runs on into the next rows; close it or remove it")
	}
	values, err := parseValues(cells, t.rows.DecimalComma())
	if err != nil && slices.ContainsFunc(cells, isWord) {
		return Record{}, fmt.Errorf("%w; only the columns of ids and labels may hold text", err)
	}
	if err != nil {
		return Record{}, err
	}
	r.Channels = [][]float64{values}
	return r, t.marks.see(cells)
}

// decimalMarks guards against reading a thousands separator as a decimal mark.
type decimalMarks struct{ comma, point string }

func (d *decimalMarks) see(cells []string) error {
	if i := slices.IndexFunc(cells, func(c string) bool { return strings.Contains(c, ",") }); i >= 0 {
		d.comma = cells[i]
	}
	if i := slices.IndexFunc(cells, func(c string) bool { return strings.Contains(c, ".") }); i >= 0 {
		d.point = cells[i]
	}
	if d.comma != "" && d.point != "" {
		return fmt.Errorf("both %s and %s occur; use one decimal mark and no thousands separator", quoted(d.comma), quoted(d.point))
	}
	return nil
}
