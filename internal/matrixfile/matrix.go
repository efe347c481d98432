package matrixfile

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/kernel"
)

// Matrix is a file's values, in memory if they fit and else on disk. It is for one goroutine.
type Matrix struct {
	// Rows and Columns are the ids, if the file has them.
	Rows, Columns []string
	Height, Width int

	memory [][]float64
	// file has the rows one after another from offset. spool writes to it if it is a temporary one.
	file   *os.File
	offset int64
	dtype  dtype
	spool  *bufio.Writer
	raw    []byte
	// rowAt and columnAt say where the file has each wanted row and column, unless in order.
	rowAt, columnAt []int
}

// Bytes returns the size of the values.
func (m *Matrix) Bytes() float64 { return 8 * float64(m.Height) * float64(m.Width) }

// InMemory reports whether all the values are held.
func (m *Matrix) InMemory() bool { return m.file == nil }

// add keeps the next row. Past the limit, all rows move to a temporary file.
func (m *Matrix) add(row []float64, limit int64) (err error) {
	m.Height, m.memory = m.Height+1, append(m.memory, row)
	if m.file == nil && m.Bytes() <= float64(limit) {
		return nil
	}
	if m.file == nil {
		if m.file, err = os.CreateTemp("", "mercer-matrix"); err != nil {
			return spoolFailure(err)
		}
		// Where an open file can be removed, not even a kill leaves it behind.
		_ = os.Remove(m.file.Name())
		m.spool, m.dtype = bufio.NewWriterSize(m.file, 1<<16), dtypes["<f8"]
	}
	for _, row := range m.memory {
		if err := binary.Write(m.spool, binary.LittleEndian, row); err != nil {
			return spoolFailure(err)
		}
	}
	m.memory = nil
	return nil
}

func (m *Matrix) finish() error {
	if m.spool == nil {
		return nil
	}
	return spoolFailure(m.spool.Flush())
}

func spoolFailure(err error) error {
	if err == nil {
		return nil
	}
	return errors.New("the matrix does not fit in memory or in a temporary file (" + err.Error() + "); save it as plain NPY, or set TMPDIR")
}

// Close releases the file, if there is one.
func (m *Matrix) Close() {
	if m.file != nil {
		_ = m.file.Close()
	}
	if m.spool != nil {
		_ = os.Remove(m.file.Name())
	}
}

// Arrange puts the rows and columns in the order of the ids. Where the file has
// no ids, only their numbers must agree. Nil rows keeps the file's order.
func (m *Matrix) Arrange(rows, columns []string) (err error) {
	if m.Width != len(columns) || (rows != nil && m.Height != len(rows)) {
		return fmt.Errorf("the matrix is %d x %d, but needs a row for each of %d items and a column for each of %d training items", m.Height, m.Width, cmp.Or(len(rows), m.Height), len(columns))
	}
	if m.rowAt, err = places(m.Rows, rows, "row"); err != nil {
		return err
	}
	if m.columnAt, err = places(m.Columns, columns, "column"); err != nil || !m.InMemory() {
		return err
	}
	arranged := make([][]float64, m.Height)
	for i := range arranged {
		arranged[i] = m.memory[at(m.rowAt, i)]
		m.arrangeColumns(arranged[i])
	}
	m.memory = arranged
	return nil
}

func at(places []int, i int) int {
	if places == nil {
		return i
	}
	return places[i]
}

func (m *Matrix) arrangeColumns(row []float64) {
	if m.columnAt != nil {
		saved := slices.Clone(row)
		for j, place := range m.columnAt {
			row[j] = saved[place]
		}
	}
}

// places returns where each wanted id is, or nil if no moving is needed.
func places(have, want []string, what string) ([]int, error) {
	if have == nil || want == nil || slices.Equal(have, want) {
		return nil, nil
	}
	byID := map[string]int{}
	for i, id := range have {
		byID[id] = i
	}
	found := make([]int, len(want))
	for i, id := range want {
		at, ok := byID[id]
		if !ok {
			return nil, fmt.Errorf("the matrix has no %s of its own for the id %.60q; it must be of the same items, each with one id", what, id)
		}
		found[i] = at
		delete(byID, id)
	}
	return found, nil
}

// readAt fills dst from a place in the file's own order.
func (m *Matrix) readAt(dst []float64, row, column int) error {
	m.raw = slices.Grow(m.raw[:0], m.dtype.size*len(dst))[:m.dtype.size*len(dst)]
	if _, err := m.file.ReadAt(m.raw, m.offset+int64(m.dtype.size)*(int64(row)*int64(m.Width)+int64(column))); err != nil {
		return fmt.Errorf("the matrix file can no longer be read: %w", err)
	}
	m.dtype.decode(dst, m.raw)
	return nil
}

func (m *Matrix) readRow(_ context.Context, i int, dst []float64) error {
	if m.InMemory() {
		copy(dst, m.memory[i])
		return nil
	}
	err := m.readAt(dst, at(m.rowAt, i), 0)
	m.arrangeColumns(dst)
	return err
}

// Block returns a copy of the rows from to to, exclusive.
func (m *Matrix) Block(ctx context.Context, from, to int) (*mat.Dense, error) {
	block := bigmem.Matrix(to-from, m.Width)
	for i := from; i < to; i++ {
		if err := m.readRow(ctx, i, block.RawRowView(i-from)); err != nil {
			return nil, err
		}
	}
	return block, nil
}

// Gram returns the rows of a square matrix. If it is on disk, they are read through a
// cache of so many bytes.
func (m *Matrix) Gram(cache int64) (kernel.Rows, error) {
	diagonal := make([]float64, m.Height)
	for i := range diagonal {
		if m.InMemory() {
			diagonal[i] = m.memory[i][i]
		} else if err := m.readAt(diagonal[i:i+1], at(m.rowAt, i), at(m.columnAt, i)); err != nil {
			return nil, err
		}
	}
	if m.InMemory() {
		return heldRows{m.memory, diagonal}, nil
	}
	return kernel.OnDemand(diagonal, cache, m.readRow)
}

type heldRows struct {
	rows     [][]float64
	diagonal []float64
}

func (h heldRows) Diagonal() []float64                             { return h.diagonal }
func (h heldRows) Row(_ context.Context, i int) ([]float64, error) { return h.rows[i], nil }
