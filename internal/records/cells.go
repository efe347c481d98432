package records

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// separators are tried in this order; the earlier wins a tie.
var separators = []rune{'\t', ';', ',', ' '}

// Rows reads delimited text, skipping empty rows and trimming cells.
type Rows struct{ csv *csv.Reader }

// NewRows reads rows whose cells the separator divides. A space stands for any
// run of spaces.
func NewRows(r io.Reader, separator rune) Rows {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord, c.LazyQuotes, c.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return Rows{c}
}

// Next returns a row without its trailing empty cells, or io.EOF.
func (r Rows) Next() ([]string, error) {
	for {
		cells, err := r.csv.Read()
		if err != nil {
			return nil, err
		}
		// Joined files leave byte order marks at the start of lines.
		if rest, marked := strings.CutPrefix(cells[0], "\uFEFF"); marked {
			cells[0] = strings.Trim(rest, `"`)
		}
		end := 0
		for i, cell := range cells {
			if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
				end = i + 1
			}
		}
		if end > 0 {
			return cells[:end], nil
		}
	}
}

// Line returns the line on which the last row started.
func (r Rows) Line() int {
	line, _ := r.csv.FieldPos(0)
	return line
}

// DecimalComma reports whether a comma in a number must be its decimal mark.
func (r Rows) DecimalComma() bool { return r.csv.Comma != ',' }

// BestSeparator returns the separator under which the rows of a sample score
// the most, or 0 if none scores.
func BestSeparator(sample []byte, score func(cells []string) int) rune {
	var best rune
	most := 0
	for _, separator := range separators {
		total, rows := 0, NewRows(bytes.NewReader(sample), separator)
		for cells, err := rows.Next(); err == nil; cells, err = rows.Next() {
			total += score(cells)
		}
		if total > most {
			best, most = separator, total
		}
	}
	return best
}

// CountNumbers scores a row by the numbers after its first cell. A decimal
// comma counts as the two numbers that it would otherwise split into.
func CountNumbers(cells []string) (count int) {
	for _, cell := range cells[1:] {
		if _, err := ParseNumber(cell, true); err == nil {
			count += 1 + strings.Count(cell, ",")
		}
	}
	return count
}

// ParseNumber reads a finite number.
func ParseNumber(cell string, decimalComma bool) (float64, error) {
	v, err := strconv.ParseFloat(plainSpelling(cell, decimalComma), 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0, fmt.Errorf("%s is not a finite number", quoted(cell))
	}
	return v, nil
}

func plainSpelling(cell string, decimalComma bool) string {
	if decimalComma {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	return strings.Replace(cell, "\u2212", "-", 1)
}

func missing(cell string) bool {
	return cell == "" || cell == "?" || strings.EqualFold(cell, "nan") || strings.EqualFold(cell, "na")
}

// parseValues reads a series. Missing values at its end are padding.
func parseValues(cells []string, decimalComma bool) ([]float64, error) {
	for len(cells) > 0 && missing(strings.TrimSpace(cells[len(cells)-1])) {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 {
		return nil, errors.New("the row has no values; remove it")
	}
	values := make([]float64, len(cells))
	for i, cell := range cells {
		var err error
		if values[i], err = ParseNumber(strings.TrimSpace(cell), decimalComma); err != nil {
			return nil, fmt.Errorf("value %d: %w; write plain numbers, and fill in or cut out missing ones", i+1, err)
		}
	}
	return values, nil
}

// Number reads a cell of these rows as a finite number.
func (r Rows) Number(cell string) (float64, error) { return ParseNumber(cell, r.DecimalComma()) }
