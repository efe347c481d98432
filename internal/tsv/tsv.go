// Package tsv writes the tables that commands print.
package tsv

import (
	"encoding/csv"
	"io"
	"strconv"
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

// Number writes a value so that it reads back exactly.
func Number(v float64) string { return string(AppendNumber(nil, v)) }

// AppendNumber is Number for a buffer. Counts are written as whole numbers.
func AppendNumber(dst []byte, v float64) []byte {
	if whole := int64(v); float64(whole) == v && -1e15 < v && v < 1e15 {
		return strconv.AppendInt(dst, whole, 10)
	}
	return strconv.AppendFloat(dst, v, 'g', -1, 64)
}

// Numbers appends values to some cells.
func Numbers(cells []string, values ...float64) []string {
	for _, v := range values {
		cells = append(cells, Number(v))
	}
	return cells
}
