package seqkernel

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/kernel"
)

// MaxAlignedLength is the longest sequence that [LocalAlignment] and
// [Subsequence] accept. Their cost grows with the product of two lengths.
const MaxAlignedLength = 100_000

// method computes a kernel on coded sequences.
type method interface {
	// prepare does the work that depends only on the columns.
	prepare(ctx context.Context, columns [][]byte, opts kernel.Options) (filler, error)
}

// filler sets dst[i][j] to the value of rows[i] against column first+j.
type filler func(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error

// coded makes a kernel on sequences from a method on their codes.
type coded struct {
	*coder
	method    method
	maxLength int
}

func (c coded) Eval(x, z seq.Sequence) float64 {
	if h, ok := c.method.(*hamming); ok {
		if codes := c.encode(x); bytes.Equal(codes, c.encode(z)) {
			if value, ok := h.self(codes); ok {
				return value
			}
		}
	}
	ctx, value := context.Background(), mat.NewDense(1, 1, nil)
	columns, err := c.Prepare(ctx, []seq.Sequence{z}, kernel.Options{Threads: 1})
	if err != nil || columns.Fill(ctx, value, []seq.Sequence{x}, 0) != nil {
		return math.NaN()
	}
	return value.At(0, 0)
}

func (c coded) Prepare(ctx context.Context, columns []seq.Sequence, opts kernel.Options) (kernel.Columns[seq.Sequence], error) {
	if err := c.checkLengths(columns); err != nil {
		return nil, err
	}
	codes, err := parallel.Map(ctx, opts.Threads, columns, c.encode)
	if err != nil {
		return nil, err
	}
	fill, err := c.method.prepare(ctx, codes, opts)
	if err != nil {
		return nil, err
	}
	return codedColumns{c, fill}, nil
}

func (c coded) checkLengths(seqs []seq.Sequence) error {
	for _, s := range seqs {
		if s != nil && s.Len() > c.maxLength {
			return fmt.Errorf("sequence %q has %d letters; this kernel takes at most %d", s.Name(), s.Len(), c.maxLength)
		}
	}
	return nil
}

type codedColumns struct {
	kernel coded
	fill   filler
}

func (c codedColumns) Fill(ctx context.Context, dst *mat.Dense, rows []seq.Sequence, first int) error {
	if err := c.kernel.checkLengths(rows); err != nil {
		return err
	}
	return c.fill(ctx, dst, c.kernel.encodeAll(rows), first)
}

// tileOf returns the columns that dst covers.
func tileOf(columns [][]byte, dst *mat.Dense, first int) [][]byte {
	_, width := dst.Dims()
	return columns[first : first+width]
}
