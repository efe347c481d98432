package records

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

var (
	idColumn    = regexp.MustCompile(`(?i)^(id|name|sample)$`)
	labelColumn = regexp.MustCompile(`(?i)^(label|class|target|y|category|family|superfamily|type|value)s?$`)
	// plainLabelColumn has the names that no column of values would have.
	plainLabelColumn = regexp.MustCompile(`(?i)^(label|class|target)$`)
)

// table reads a label and then values from each row. A header row may put an id
// column first, and then the label column may be absent; or name another column
// as the label.
type table struct {
	rows            Rows
	started         bool
	hasID, hasLabel bool
	// labelAt is the label's place among the cells after any id.
	labelAt int
	marks   decimalMarks
}

func newTable(r io.Reader, sample []byte) (*Reader, error) {
	separator := BestSeparator(sample, CountNumbers)
	if separator == 0 {
		return nil, fmt.Errorf("the format is unknown: FASTA starts with >, FASTQ and .ts with @, and a table has a label and numbers in each row, but this starts %s", quoted(sample))
	}
	t := &table{rows: NewRows(r, separator), hasLabel: true}
	return &Reader{Format: Table, Next: t.next}, nil
}

func (t *table) next() (Record, error) {
	for {
		cells, err := t.rows.Next()
		if err != nil {
			return Record{}, err
		}
		if !t.started && t.preamble(cells) {
			continue
		}
		t.started = true
		r, err := t.parse(cells)
		if err != nil {
			return Record{}, lineError(t.rows.Line(), err.Error())
		}
		return r, nil
	}
}

// preamble reports whether a row above the data is a title or a header.
func (t *table) preamble(cells []string) bool {
	if len(cells) == 1 || strings.HasPrefix(cells[0], "#") {
		return true
	}
	named := idColumn.MatchString(cells[0]) || labelColumn.MatchString(cells[0])
	// Data frames without column names are saved with the columns numbered.
	counts := cells[0] == "" || cells[0] == "0" && len(cells) > 3
	for i, cell := range cells[1:] {
		counts = counts && (cell == fmt.Sprint(i+1) || cells[0] == "" && cell == fmt.Sprint(i))
	}
	if !counts && CountNumbers(cells) > 0 && (!named || strings.EqualFold(cells[0], "y")) {
		return false
	}
	t.hasID = idColumn.MatchString(cells[0])
	if t.hasID {
		cells = cells[1:]
	}
	named = labelColumn.MatchString(cells[0]) && !strings.EqualFold(cells[0], "y")
	if t.labelAt = slices.IndexFunc(cells, plainLabelColumn.MatchString); named || t.labelAt < 0 {
		t.labelAt = 0
	}
	t.hasLabel = !t.hasID || labelColumn.MatchString(cells[t.labelAt])
	return true
}

func (t *table) parse(cells []string) (Record, error) {
	r := Record{Line: t.rows.Line()}
	if t.hasID {
		r.ID, cells = cells[0], cells[1:]
	}
	if t.hasLabel && len(cells) > t.labelAt {
		r.Label = cells[t.labelAt]
		cells = slices.Delete(cells, t.labelAt, t.labelAt+1)
		if dotted := strings.Replace(r.Label, ",", ".", 1); t.rows.DecimalComma() && plainNumber.MatchString(dotted) {
			r.Label = dotted
		}
		r.Label = canonicalLabel(r.Label)
	}
	values, err := parseValues(cells, t.rows.DecimalComma())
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
