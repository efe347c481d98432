// Package matrixfile reads and writes kernel matrices.
package matrixfile

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/tsv"
)

// Format is a way to write a matrix.
type Format string

// The formats.
const (
	TSV    Format = "tsv"
	NPY    Format = "npy"
	LIBSVM Format = "libsvm"
)

const npyMagic = "\x93NUMPY"

// Layout is all of a matrix file but its values.
type Layout struct {
	Format        Format
	Rows, Columns []string
	// Targets are the numbers that start LIBSVM's rows; none means zeros.
	Targets []string
}

// A Writer formats up to mostParts parts at once, each of at least one row.
const valuesPerPart, mostParts = 1 << 13, 8

// Writer writes a matrix in blocks of rows.
type Writer struct {
	Layout
	w       io.Writer
	threads int
	written int
	buffers [2][][]byte
}

// Footprint returns the most bytes that a Writer holds.
func (l Layout) Footprint() float64 {
	const bytesPerValue, buffers = 36, 2
	columns := float64(len(l.Columns))
	return bytesPerValue * min(columns*float64(len(l.Rows)), buffers*mostParts*max(columns, valuesPerPart))
}

// NewWriter writes the header.
func NewWriter(w io.Writer, l Layout, threads int) (*Writer, error) {
	var err error
	switch l.Format {
	case TSV:
		err = tsv.NewWriter(w, append([]string{"id"}, l.Columns...)...).Flush()
	case NPY:
		// npyio's writer needs the whole matrix at once.
		header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", len(l.Rows), len(l.Columns))
		header += strings.Repeat(" ", 63-(len(header)+10)%64) + "\n"
		_, err = w.Write(append(binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(header))), header...))
	case LIBSVM:
	}
	return &Writer{Layout: l, w: w, threads: threads}, err
}

// Write adds the next rows. It formats some on all threads while those before
// them are being written.
func (w *Writer) Write(ctx context.Context, block *mat.Dense) error {
	rows, columns := block.Dims()
	height := max(1, valuesPerPart/columns)
	turn, done := height*min(mostParts, 2*parallel.Threads(w.threads)), make(chan error, 1)
	done <- nil
	for top := 0; top < rows; top += turn {
		end, texts := min(rows, top+turn), &w.buffers[top/turn%2]
		parts := (end - top + height - 1) / height
		*texts = slices.Grow((*texts)[:0], parts)[:parts]
		err := parallel.For(ctx, w.threads, parts, func(p int) error {
			text := (*texts)[p][:0]
			for r := top + p*height; r < min(end, top+(p+1)*height); r++ {
				text = w.appendRow(text, w.written+r, block.RawRowView(r))
			}
			(*texts)[p] = text
			return nil
		})
		if failure := <-done; failure != nil || err != nil {
			return cmp.Or(failure, err)
		}
		go func() {
			var err error
			for p := 0; p < parts && err == nil; p++ {
				_, err = w.w.Write((*texts)[p])
			}
			done <- err
		}()
	}
	w.written += rows
	return <-done
}

func (w *Writer) appendRow(line []byte, i int, values []float64) []byte {
	switch w.Format {
	case NPY:
		for _, v := range values {
			line = binary.LittleEndian.AppendUint64(line, math.Float64bits(v))
		}
		return line
	case LIBSVM:
		target := "0"
		if w.Targets != nil {
			target = w.Targets[i]
		}
		line = strconv.AppendInt(append(line, target+" 0:"...), int64(i+1), 10)
		for j, v := range values {
			line = tsv.AppendNumber(append(strconv.AppendInt(append(line, ' '), int64(j+1), 10), ':'), v)
		}
	case TSV:
		line = append(line, tsv.Cell(w.Rows[i])...)
		for _, v := range values {
			line = tsv.AppendNumber(append(line, '\t'), v)
		}
	}
	return append(line, '\n')
}
