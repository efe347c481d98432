// Package tsv writes the tables that commands print.
package tsv

import (
	"encoding/csv"
	"io"
	"strings"
)

// Writer writes tab-separated rows. A cell that holds a tab, a line end or a
// quote is quoted, so it stays one cell.
type Writer struct{ csv *csv.Writer }

// NewWriter starts a table with its header row, if it has one.
func NewWriter(w io.Writer, header ...string) Writer {
	t := Writer{csv.NewWriter(w)}
	t.csv.Comma = '\t'
	if len(header) > 0 {
		t.Row(header...)
	}
	return t
}

// Row adds a row. Flush reports any failure.
func (t Writer) Row(cells ...string) { _ = t.csv.Write(cells) }

// Flush writes what is buffered and returns the first failure.
func (t Writer) Flush() error {
	t.csv.Flush()
	return t.csv.Error()
}

// Cell returns text as it would stand in a row.
func Cell(text string) string {
	var b strings.Builder
	t := NewWriter(&b, text)
	_ = t.Flush() // a Builder does not fail
	return strings.TrimSuffix(b.String(), "\n")
}
