package matrixfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/dustin/go-humanize"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/records"
	"github.com/mercer/mercer/internal/textfile"
)

// Matrix is a file's values, with the ids of its rows and columns if it has them.
type Matrix struct {
	Values        *mat.Dense
	Rows, Columns []string
}

// Read reads NPY, or a table with or without a header row and a column of ids.
// It refuses values that would take more than limit bytes.
func Read(r io.Reader, limit int64) (Matrix, error) {
	unpacked, err := textfile.Unpack(r)
	if err != nil {
		return Matrix{}, err
	}
	buffered := bufio.NewReaderSize(unpacked, 1<<16)
	if magic, _ := buffered.Peek(len(npyMagic)); string(magic) == npyMagic {
		return readNPY(buffered, limit)
	}
	return readTable(buffered, limit)
}

func afford(values float64, limit int64) error {
	if 8*values <= float64(limit) {
		return nil
	}
	return fmt.Errorf("the matrix needs at least %s, over the memory limit of %s; raise --memory", humanize.IBytes(uint64(min(8*values, 1e19))), humanize.IBytes(uint64(limit)))
}

var errNPYHeader = errors.New("the NPY header is damaged; save the array again with numpy.save")

// npyHeader turns npyio's panics on a damaged header into an error.
func npyHeader(r *bufio.Reader) (h npy.Header, err error) {
	defer func() {
		if recover() != nil {
			err = errNPYHeader
		}
	}()
	// npyio allocates whatever length a version 2 header claims.
	if start, _ := r.Peek(12); len(start) < 12 || (start[6] > 1 && binary.LittleEndian.Uint32(start[8:]) > 1<<16) {
		return h, errNPYHeader
	}
	reader, err := npy.NewReader(r)
	if err != nil {
		return h, errNPYHeader
	}
	return reader.Header, nil
}

// readNPY reads the values itself, since npyio fills out a truncated array silently.
func readNPY(r *bufio.Reader, limit int64) (Matrix, error) {
	header, err := npyHeader(r)
	if err != nil {
		return Matrix{}, err
	}
	shape, dtype := header.Descr.Shape, strings.Trim(header.Descr.Type, "'")
	if len(shape) != 2 || shape[0] < 1 || shape[1] < 1 {
		return Matrix{}, fmt.Errorf("the array has shape %v; a kernel matrix has rows and columns", shape)
	}
	read, known := map[string]func(io.Reader, []float64) error{
		"<f8": readAs[float64], "<f4": readAs[float32], "<i8": readAs[int64], "<i4": readAs[int32],
	}[dtype]
	if !known {
		return Matrix{}, fmt.Errorf("the array has type %.20q; save it as little-endian float64", dtype)
	}
	if err := afford(float64(shape[0])*float64(shape[1]), limit); err != nil {
		return Matrix{}, err
	}
	if header.Descr.Fortran {
		slices.Reverse(shape)
	}
	values := bigmem.Matrix(shape[0], shape[1])
	for part := range slices.Chunk(values.RawMatrix().Data, 1<<13) {
		if err := read(r, part); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return Matrix{}, errors.New("the NPY file is truncated; copy or save it again")
		} else if err != nil {
			return Matrix{}, err
		}
	}
	if header.Descr.Fortran {
		values = mat.DenseCopyOf(values.T())
	}
	return Matrix{Values: values}, nil
}

func readAs[T float64 | float32 | int64 | int32](r io.Reader, dst []float64) error {
	values := make([]T, len(dst))
	err := binary.Read(r, binary.LittleEndian, values)
	for i, v := range values {
		dst[i] = float64(v)
	}
	return err
}

func readTable(r io.Reader, limit int64) (Matrix, error) {
	text, err := textfile.NewReader(r)
	if err != nil {
		return Matrix{}, err
	}
	start, err := text.Peek(textfile.PeekSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return Matrix{}, err
	}
	separator := records.BestSeparator(start, records.CountNumbers)
	if separator == 0 || bytes.Contains(start, []byte(" 0:1 1:")) {
		return Matrix{}, errors.New("this is not a matrix; give TSV as mercer gram writes it, or NPY")
	}
	t := tableReader{rows: records.NewRows(text, separator), limit: limit}
	for {
		cells, err := t.rows.Next()
		if errors.Is(err, io.EOF) && len(t.values) > 0 {
			t.Values = mat.NewDense(len(t.values)/t.width, t.width, t.values)
			return t.Matrix, nil
		}
		if errors.Is(err, io.EOF) {
			err = errors.New("the matrix has no rows")
		}
		if err != nil {
			return Matrix{}, err
		}
		if err := t.add(cells); err != nil {
			return Matrix{}, fmt.Errorf("line %d: %w", t.rows.Line(), err)
		}
	}
}

type tableReader struct {
	Matrix
	rows   records.Rows
	limit  int64
	width  int
	values []float64
}

func (t *tableReader) add(cells []string) error {
	if t.values == nil {
		if _, err := t.rows.Number(cells[0]); err != nil {
			// Of the rows above the values, the last is the header and the rest are titles.
			if len(cells)-1 != t.width || t.Columns == nil || len(cells) == 1 {
				t.Columns, t.width = cells[1:], len(cells)-1
				return nil
			}
		} else if len(t.Columns) == 0 {
			t.Columns, t.width = nil, len(cells)
		}
	}
	if t.Columns != nil {
		t.Rows, cells = append(t.Rows, cells[0]), cells[1:]
	}
	if len(cells) != t.width {
		return fmt.Errorf("%d values where the first row has %d; every row needs one for each column", len(cells), t.width)
	}
	if err := afford(float64(len(t.values)+t.width), t.limit); err != nil {
		return err
	}
	for _, cell := range cells {
		v, err := t.rows.Number(cell)
		if err != nil {
			return err
		}
		t.values = append(t.values, v)
	}
	return nil
}

// Arrange puts the rows and columns in the order of the ids. Where the file has
// no ids, only their numbers must agree. Nil rows keeps the file's order.
func (m Matrix) Arrange(rows, columns []string) (*mat.Dense, error) {
	r, c := m.Values.Dims()
	if c != len(columns) || (rows != nil && r != len(rows)) {
		return nil, fmt.Errorf("the matrix is %d x %d, but needs a row for each of %d items and a column for each of %d training items", r, c, cmp.Or(len(rows), r), len(columns))
	}
	rowAt, err := places(m.Rows, rows, "row")
	if err != nil {
		return nil, err
	}
	columnAt, err := places(m.Columns, columns, "column")
	if err != nil || (rowAt == nil && columnAt == nil) {
		return m.Values, err
	}
	at := func(places []int, i int) int {
		if places == nil {
			return i
		}
		return places[i]
	}
	arranged := mat.NewDense(r, c, nil)
	arranged.Apply(func(i, j int, _ float64) float64 { return m.Values.At(at(rowAt, i), at(columnAt, j)) }, arranged)
	return arranged, nil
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
