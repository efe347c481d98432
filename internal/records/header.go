package records

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	idColumn    = regexp.MustCompile(`(?i)^(id|name|sample)$`)
	labelColumn = regexp.MustCompile(`(?i)^(label|class|target|y|category|family|superfamily|type|value)s?$`)
	// plainLabelColumn has the names that no column of values would have.
	plainLabelColumn = regexp.MustCompile(`(?i)^(label|class|target)$`)
)

// preamble reports whether a row above the data is a title or a header. A row that
// could be a faulty item is neither, so that it is refused and not lost.
func (t *table) preamble(cells []string) (bool, error) {
	first, values := cells[0], cells[1:]
	numeric := len(values) > 0 && !slices.ContainsFunc(values, isWord)
	switch {
	case strings.EqualFold(first, "@data"):
		return false, errors.New("this .ts file has text before its keywords; remove that, or start it with #")
	case strings.HasPrefix(first, "#"):
		return !numeric || first == "#" || strings.Contains(first, " "), nil
	case len(values) == 0:
		return isWord(first), nil
	case numeric && t.header != nil && !slices.ContainsFunc(t.header[1:], isWord):
		// Only one row of numbers can be a header.
		return false, nil
	}
	var header bool
	switch {
	case first == "":
		header = CountNumbers(cells) == 0 || counts(values, 0) || counts(values, 1)
	case len(cells) > 3 && counts(cells, 0):
		// Data frames without column names are saved with the columns numbered. Among
		// short rows of whole numbers such a row is as likely an item.
		const long = 32
		if header = len(cells) > long || t.anyRow(hasFraction); !header {
			return false, errors.New("the row could be an item or a header of column numbers; write its first cell as 0.0 if it is an item, or as label if not")
		}
	case idColumn.MatchString(first) || (labelColumn.MatchString(first) && !strings.EqualFold(first, "y")):
		// Columns may be headed by numbers, but a class may be called target too.
		header = !numeric || !t.anyRow(func(row []string) bool {
			return row[0] == first && len(row) > 1 && !slices.Equal(row, cells)
		})
	default:
		last := len(cells) - 1
		header = (isWord(first) && !numeric && CountNumbers(cells) == 0) || (counts(cells[:last], 0) && plainLabelColumn.MatchString(cells[last]))
	}
	if header {
		t.setHeader(cells)
	}
	return header, nil
}

func (t *table) setHeader(cells []string) {
	t.header = cells
	t.idAt = slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, "id") })
	// Data frames leave the column of their row names unnamed.
	if t.first = 0; cells[0] == "" && t.idAt > 0 {
		t.first = 1
	}
	plain := slices.IndexFunc(cells, plainLabelColumn.MatchString)
	if idColumn.MatchString(cells[t.first]) || (cells[t.first] == "" && plain >= 0) {
		t.idAt = t.first
	}
	if t.labelAt = t.first; t.idAt == t.first {
		t.labelAt++
	}
	if t.labelAt == len(cells) {
		return
	}
	if heading := cells[t.labelAt]; plain >= 0 && (!labelColumn.MatchString(heading) || strings.EqualFold(heading, "y")) {
		t.labelAt = plain
	}
	if t.guessed = !labelColumn.MatchString(cells[t.labelAt]); t.guessed && t.idAt == t.first {
		t.labelAt = nowhere
	}
}

// anyRow reports whether a row near the start of the table passes a test.
func (t *table) anyRow(test func(cells []string) bool) bool {
	rows := NewRows(bytes.NewReader(t.sample), t.rows.csv.Comma)
	for cells, err := rows.Next(); err == nil; cells, err = rows.Next() {
		if test(cells) {
			return true
		}
	}
	return false
}

// isWord reports whether a cell is neither a number, finite or not, nor a missing one.
func isWord(cell string) bool {
	_, err := strconv.ParseFloat(plainSpelling(cell, true), 64)
	return errors.Is(err, strconv.ErrSyntax) && !missing(cell)
}

func hasFraction(cells []string) bool {
	return slices.ContainsFunc(cells[1:], func(cell string) bool {
		return !isWord(cell) && strings.ContainsAny(cell, ".,")
	})
}

// counts reports whether the cells are the consecutive whole numbers that start at from.
func counts(cells []string, from int) bool {
	for i, cell := range cells {
		if cell != strconv.Itoa(from+i) {
			return false
		}
	}
	return true
}
