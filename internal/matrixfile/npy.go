package matrixfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/mercer/mercer/internal/linalg"
)

// dtype is a type of NPY value.
type dtype struct {
	size   int
	decode func(dst []float64, raw []byte)
}

var dtypes = map[string]dtype{
	"<f8": {8, func(dst []float64, raw []byte) {
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:]))
		}
	}},
	"<f4": {4, decodeAs[float32]}, "<i8": {8, decodeAs[int64]}, "<i4": {4, decodeAs[int32]},
}

func decodeAs[T float32 | int64 | int32](dst []float64, raw []byte) {
	values := make([]T, len(dst))
	_, _ = binary.Decode(raw, binary.LittleEndian, values) // raw is long enough
	for i, v := range values {
		dst[i] = float64(v)
	}
}

var errTruncated = errors.New("the NPY file is truncated; copy or save it again")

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
// source is where r's bytes come from, perhaps compressed.
func (m *Matrix) readNPY(r *bufio.Reader, source io.Reader, limit int64) error {
	// No matrix of a square's worth of such rows could be stored.
	const maxWidth = 1 << 24
	start, _ := r.Peek(12)
	start = bytes.Clone(start)
	header, err := npyHeader(r)
	if err != nil {
		return err
	}
	shape, name := header.Descr.Shape, strings.Trim(header.Descr.Type, "'")
	if len(shape) != 2 || shape[0] < 1 || shape[1] < 1 || shape[1] > maxWidth {
		return fmt.Errorf("the array has shape %v; a kernel matrix has rows, and up to %d columns", shape, maxWidth)
	}
	t, known := dtypes[name]
	if !known {
		return fmt.Errorf("the array has type %.20q; save it as little-endian float64", name)
	}
	m.Height, m.Width, m.dtype = shape[0], shape[1], t
	fits := m.Bytes() <= float64(limit)
	switch f, isFile := source.(*os.File); {
	case fits:
		return m.loadNPY(r, header.Descr.Fortran)
	case header.Descr.Fortran:
		return errors.New("the array is in Fortran order and does not fit in memory; save it in C order, or raise --memory")
	case isFile && m.reopen(f.Name(), start):
		info, err := m.file.Stat()
		if err == nil && float64(info.Size()-m.offset) < m.Bytes()/8*float64(t.size) {
			err = errTruncated
		}
		return err
	}
	m.Height = 0
	for range shape[0] {
		row := make([]float64, m.Width)
		if err := m.readValues(r, t, row); err != nil {
			return err
		}
		if err := m.add(row, 0); err != nil {
			return err
		}
	}
	return nil
}

// reopen takes the named file for its own, if it can be read anywhere and starts as the NPY did.
func (m *Matrix) reopen(name string, start []byte) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(name)
	if err != nil {
		return false
	}
	own := make([]byte, len(start))
	if _, err := f.ReadAt(own, 0); err != nil || !bytes.Equal(own, start) {
		_ = f.Close()
		return false
	}
	if m.file, m.offset = f, 10+int64(binary.LittleEndian.Uint16(start[8:])); start[6] > 1 {
		m.offset = 12 + int64(binary.LittleEndian.Uint32(start[8:]))
	}
	return true
}

func (m *Matrix) loadNPY(r io.Reader, byColumns bool) error {
	m.memory = linalg.NewRows(m.Height, m.Width)
	if !byColumns {
		for _, row := range m.memory {
			if err := m.readValues(r, m.dtype, row); err != nil {
				return err
			}
		}
		return nil
	}
	column := make([]float64, m.Height)
	for j := range m.Width {
		if err := m.readValues(r, m.dtype, column); err != nil {
			return err
		}
		for i, v := range column {
			m.memory[i][j] = v
		}
	}
	return nil
}

func (m *Matrix) readValues(r io.Reader, t dtype, dst []float64) error {
	m.raw = slices.Grow(m.raw[:0], t.size*len(dst))[:t.size*len(dst)]
	_, err := io.ReadFull(r, m.raw)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	t.decode(dst, m.raw)
	return err
}
