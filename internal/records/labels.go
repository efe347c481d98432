package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mercer/mercer/internal/textfile"
)

// idForms finds items by id, or by the accession or name within an id such as
// sp|P12345|NAME, whichever side has the long form.
type idForms struct {
	whole, part map[string]int // part is -1 where two items share it
}

func idParts(id string) []string {
	if parts := strings.Split(id, "|"); len(parts) > 1 {
		return slices.DeleteFunc(parts[1:], func(p string) bool { return p == "" })
	}
	return nil
}

func newIDForms(ids []string) (idForms, error) {
	f := idForms{map[string]int{}, map[string]int{}}
	for i, id := range ids {
		if _, repeated := f.whole[id]; repeated {
			return f, fmt.Errorf("the id %s is repeated in the data, so it cannot be looked up; make the ids unique", quoted(id))
		}
		f.whole[id] = i
		for _, part := range idParts(id) {
			if other, taken := f.part[part]; taken && other != i {
				f.part[part] = -1
			} else {
				f.part[part] = i
			}
		}
	}
	return f, nil
}

// find returns the item that a cell names, or -1, and whether it gave the whole id.
func (f idForms) find(cell string) (item int, exact bool) {
	if i, ok := f.whole[cell]; ok {
		return i, true
	}
	header, marked := strings.CutPrefix(cell, ">")
	id := newSequence(0, []byte(header)).ID
	if !marked && id != cell {
		return -1, false
	}
	if i, ok := f.whole[id]; ok {
		return i, true
	}
	if i, ok := f.part[id]; ok {
		return i, false
	}
	for _, part := range idParts(id) {
		if i, ok := f.whole[part]; ok {
			return i, false
		}
	}
	return -1, false
}

// ReadLabels returns the label of each id from a table. The id column is the one that
// names the most items. The label column is the one given, or the one headed label,
// class or the like, or else the next. Rows for other ids are ignored. If the table has
// other columns that could have held the labels, guessed describes the one taken.
func ReadLabels(r io.Reader, ids []string, column Column) (labels []string, guessed string, err error) {
	forms, err := newIDForms(ids)
	if err != nil {
		return nil, "", err
	}
	table, lines, err := forms.read(r, ids[0])
	if err != nil {
		return nil, "", err
	}
	idAt, labelAt, first := forms.columns(table)
	var header []string
	if first > 0 {
		header = slices.MaxFunc(table[:min(first, headerRows)], func(a, b []string) int { return len(a) - len(b) })
	}
	switch {
	case column != "" && column != NoColumn:
		if labelAt, err = column.place(header); err != nil {
			return nil, "", err
		}
	case len(table[first]) <= 2:
	case labelAt >= len(header):
		guessed = fmt.Sprintf("column %d", labelAt+1)
	case !strings.EqualFold(header[labelAt], "label"):
		guessed = fmt.Sprintf("column %d, %s", labelAt+1, quoted(header[labelAt]))
	}
	labels, err = forms.join(ids, table[first:], lines[first:], idAt, labelAt)
	return labels, guessed, err
}

// headerRows is how far down a header is looked for.
const headerRows = 10

// read returns the rows of a table, of which some name items, with their lines.
func (f idForms) read(r io.Reader, example string) (table [][]string, lines []int, _ error) {
	buffered, err := textfile.NewReader(r)
	if err != nil {
		return nil, nil, err
	}
	text, err := io.ReadAll(buffered)
	if err != nil {
		return nil, nil, err
	}
	names := func(cell string) bool { item, _ := f.find(cell); return item >= 0 }
	separator := BestSeparator(text, func(cells []string) int {
		if len(cells) > 1 && slices.ContainsFunc(cells, names) {
			return 1
		}
		return 0
	})
	if separator == 0 {
		return nil, nil, fmt.Errorf("no row has an id of the data, such as %s, and a label; give a table of ids and labels", quoted(example))
	}
	for rows := NewRows(bytes.NewReader(text), separator); ; {
		cells, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return table, lines, nil
		}
		if err != nil {
			return nil, nil, err
		}
		table, lines = append(table, cells), append(lines, rows.Line())
	}
}

// columns returns the places of the id and the label, and the first row of data.
func (f idForms) columns(table [][]string) (idAt, labelAt, first int) {
	named := map[int]map[int]bool{}
	width := 0
	for _, cells := range table {
		for c, cell := range cells {
			if item, _ := f.find(cell); item >= 0 {
				if named[c] == nil {
					named[c] = map[int]bool{}
				}
				named[c][item] = true
				width = max(width, len(cells))
			}
		}
	}
	for c := range width {
		if len(named[c]) > len(named[idAt]) {
			idAt = c
		}
	}
	if labelAt = idAt + 1; labelAt == width {
		labelAt = idAt - 1
	}
	for first < len(table) {
		cells := table[first]
		if idAt < len(cells) {
			if item, _ := f.find(cells[idAt]); item >= 0 {
				break
			}
		}
		if c := headedLabel(cells, idAt); c >= 0 && len(cells) > 1 && first < headerRows {
			labelAt = c
		}
		first++
	}
	return idAt, labelAt, first
}

// headedLabel returns the column that a header row gives to labels, or -1.
func headedLabel(cells []string, idAt int) int {
	if c := slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, "label") }); c >= 0 && c != idAt {
		return c
	}
	for c, cell := range cells {
		if c != idAt && labelColumn.MatchString(cell) {
			return c
		}
	}
	return -1
}

func (f idForms) join(ids []string, table [][]string, lines []int, idAt, labelAt int) ([]string, error) {
	type source struct {
		line  int
		exact bool
	}
	labels, sources := make([]string, len(ids)), make([]source, len(ids))
	for r, cells := range table {
		if len(cells) <= max(idAt, labelAt) {
			continue
		}
		item, exact := f.find(cells[idAt])
		if item < 0 || (sources[item].exact && !exact) {
			continue
		}
		if earlier := sources[item]; earlier.line > 0 && earlier.exact == exact {
			return nil, lineError(lines[r], fmt.Sprintf("the id %s is repeated from line %d; keep one row for it", quoted(cells[idAt]), earlier.line))
		}
		labels[item], sources[item] = cells[labelAt], source{lines[r], exact}
	}
	if i := slices.Index(labels, ""); i >= 0 {
		hint := ""
		if ids[i] == strconv.Itoa(i+1) {
			hint = ", minding that items without ids are numbered from 1,"
		}
		return nil, fmt.Errorf("the id %s has no label in column %d; add one%s or remove the item from the data", quoted(ids[i]), labelAt+1, hint)
	}
	return labels, nil
}
