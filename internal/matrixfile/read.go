package matrixfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mercer/mercer/internal/records"
	"github.com/mercer/mercer/internal/textfile"
)

// Read reads NPY, or a table with or without a header row and a column of ids. Values
// of more than limit bytes stay on disk: in place if r is a named, plain NPY file, and
// otherwise in a temporary file.
func Read(r io.Reader, limit int64) (*Matrix, error) {
	m := &Matrix{}
	unpacked, err := textfile.Unpack(r)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(unpacked, 1<<16)
	if magic, _ := buffered.Peek(len(npyMagic)); string(magic) == npyMagic {
		err = m.readNPY(buffered, r, limit)
	} else {
		err = m.readTable(buffered, limit)
	}
	if err == nil {
		err = m.finish()
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Matrix) readTable(r io.Reader, limit int64) error {
	text, err := textfile.NewReader(r)
	if err != nil {
		return err
	}
	start, err := text.Peek(textfile.PeekSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	separator := records.BestSeparator(start, records.CountNumbers)
	if separator == 0 || bytes.Contains(start, []byte(" 0:1 1:")) {
		return errors.New("this is not a matrix; give TSV as mercer gram writes it, or NPY")
	}
	// Rows of a hundred thousand values fit whatever the limit.
	const leastRoom = 32 << 20
	guard := &rowGuard{text: text, separator: separator, room: max(limit, leastRoom)}
	t := tableReader{Matrix: m, rows: records.NewRows(guard, separator), limit: limit}
	for {
		guard.cost = 0
		cells, err := t.rows.Next()
		if errors.Is(err, io.EOF) && t.Height > 0 {
			return nil
		}
		if errors.Is(err, io.EOF) {
			err = errors.New("the matrix has no rows")
		}
		if err != nil {
			return err
		}
		if err := t.addCells(cells); err != nil {
			return fmt.Errorf("line %d: %w", t.rows.Line(), err)
		}
	}
}

// rowGuard fails before the cells of one row outgrow their room.
type rowGuard struct {
	text       io.Reader
	separator  rune
	cost, room int64
}

func (g *rowGuard) Read(p []byte) (int, error) {
	if g.cost > g.room {
		return 0, errors.New("a row of the matrix is too long to read in this memory; save it as NPY, or raise --memory")
	}
	n, err := g.text.Read(p)
	g.cost += int64(records.BytesPerByte*n + records.BytesPerCell*bytes.Count(p[:n], []byte(string(g.separator))))
	return n, err
}

type tableReader struct {
	*Matrix
	rows  records.Rows
	limit int64
}

func (t *tableReader) addCells(cells []string) error {
	if t.Height == 0 {
		if _, err := t.rows.Number(cells[0]); err != nil {
			// Of the rows above the values, the last is the header and the rest are titles.
			if len(cells)-1 != t.Width || t.Columns == nil || len(cells) == 1 {
				t.Columns, t.Width = cells[1:], len(cells)-1
				return nil
			}
		} else if len(t.Columns) == 0 {
			t.Columns, t.Width = nil, len(cells)
		}
	}
	if t.Columns != nil {
		t.Rows, cells = append(t.Rows, strings.Clone(cells[0])), cells[1:]
	}
	if len(cells) != t.Width {
		return fmt.Errorf("%d values where the first row has %d; every row needs one for each column", len(cells), t.Width)
	}
	row := make([]float64, len(cells))
	for j, cell := range cells {
		var err error
		if row[j], err = t.rows.Number(cell); err != nil {
			return err
		}
	}
	return t.add(row, t.limit)
}
