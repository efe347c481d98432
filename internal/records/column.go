package records

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mercer/mercer/internal/suggest"
)

// Column is the column of a table that holds labels: its heading, its number from 1,
// or NoColumn. Where it is empty, the table tells.
type Column string

// NoColumn says that a table has no labels.
const NoColumn Column = "none"

// place returns the column's place from 0. A number is never taken for a heading.
func (c Column) place(header []string) (int, error) {
	if n, err := strconv.Atoi(string(c)); err == nil && n > 0 {
		return n - 1, nil
	}
	if at := slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(cell, string(c)) }); at >= 0 {
		return at, nil
	}
	if len(header) == 0 {
		return 0, fmt.Errorf("no header row names the column %s; give --label-column its number, or none", quoted(string(c)))
	}
	return 0, suggest.Unknown("--label-column", string(c), append(slices.Clone(header), string(NoColumn)))
}
