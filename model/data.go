package model

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/tskernel"
)

// Data is a set of items. Exactly one of the first four fields holds them, or Gram
// alone; the others, where set, have an entry for each item. Nothing in it is modified.
type Data struct {
	// Sequences may be in either case, with gaps, spaces, digits and a final *,
	// all of which are dropped unless the alphabet is text.
	Sequences []seq.Sequence
	Series    []tskernel.Series
	// Vectors has an item in each row.
	Vectors mat.Matrix
	// Precomputed has, in each row, an item's kernel values against the training
	// items. To train, it is square and symmetric.
	Precomputed mat.Matrix
	// Gram is the matrix of training items, computed earlier, which need not be in memory.
	// Alone it is like Precomputed. Beside the items, a sample of it is checked against
	// [Options.Kernel], and the model then takes new items as well as precomputed rows.
	// If no kernel is named and the default does not agree, the items give only ids.
	Gram kernel.Rows

	// IDs default to the sequences' names, or else to numbers from 1.
	IDs []string
	// Labels are the classes to learn, and Values the numbers.
	Labels []string
	Values []float64
	// Groups name relatives, which folds keep together.
	Groups []string
}

// Kind is the type of item that a model takes.
type Kind string

// The kinds of item. Series of one length and vectors can stand for each other.
const (
	Sequences   Kind = "sequences"
	Series      Kind = "series"
	Vectors     Kind = "vectors"
	Precomputed Kind = "precomputed"
)

func (k Kind) numeric() bool { return k == Series || k == Vectors }

func (k Kind) accepts(other Kind) bool { return k == other || (k.numeric() && other.numeric()) }

// ItemError is a problem with one item of a [Data].
type ItemError struct {
	// Index counts from 0, over all batches of a stream.
	Index int
	ID    string
	Err   error
}

func (e *ItemError) Error() string { return fmt.Sprintf("item %.60q: %v", e.ID, e.Err) }
func (e *ItemError) Unwrap() error { return e.Err }

var errNoItems = errors.New("there are no items")

// shape returns the kind and number of the items.
func (d Data) shape() (kind Kind, n int, err error) {
	rows := func(m mat.Matrix) (n int) {
		if m != nil {
			n, _ = m.Dims()
		}
		return n
	}
	for k, count := range map[Kind]int{Sequences: len(d.Sequences), Series: len(d.Series), Vectors: rows(d.Vectors), Precomputed: rows(d.Precomputed)} {
		if count > 0 && n > 0 {
			return "", 0, errors.New("the data hold items of more than one kind")
		}
		if count > 0 {
			kind, n = k, count
		}
	}
	if d.Gram != nil {
		switch size := len(d.Gram.Diagonal()); {
		case n == 0:
			kind, n = Precomputed, size
		case kind == Precomputed:
			return "", 0, errors.New("the data hold two matrices; give Precomputed or Gram")
		case size != n:
			return "", 0, fmt.Errorf("the data have %d items but a matrix of %d", n, size)
		}
	}
	if n == 0 {
		return "", 0, errNoItems
	}
	for _, count := range []int{len(d.IDs), len(d.Labels), len(d.Values), len(d.Groups)} {
		if count != 0 && count != n {
			return "", 0, fmt.Errorf("the data have %d items but %d ids, labels, values or groups", n, count)
		}
	}
	return kind, n, nil
}

// id names item i, which has offset items before it in earlier batches.
func (d Data) id(i, offset int) string {
	switch {
	case len(d.IDs) > 0:
		return d.IDs[i]
	case len(d.Sequences) > 0 && d.Sequences[i] != nil && d.Sequences[i].Name() != "":
		return d.Sequences[i].Name()
	}
	return strconv.Itoa(offset + i + 1)
}

func rowOf(m mat.Matrix, i int) []float64 {
	if dense, ok := m.(mat.RawRowViewer); ok {
		return dense.RawRowView(i)
	}
	return mat.Row(nil, i, m)
}
