package model

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"
	"github.com/biogo/biogo/seq/linear"

	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/seqkernel"
	"github.com/mercer/mercer/tskernel"
)

// item is any kind of item, so that one kernel type serves every expression.
// Its exported fields are saved in model files.
type item struct {
	ID      string
	Letters []byte          `cbor:",omitempty"`
	Series  tskernel.Series `cbor:",omitempty"`
	// Column is a precomputed training item's place in every row.
	Column int `cbor:",omitempty"`
	// row is empty but not nil if the matrix is read from elsewhere.
	row []float64
}

func (x *item) sequence() seq.Sequence {
	return &linear.Seq{Annotation: seq.Annotation{ID: x.ID, Alpha: seqkernel.Text}, Seq: alphabet.BytesToLetters(x.Letters)}
}

func (x *item) series() tskernel.Series { return x.Series }

func (x *item) vector() []float64 {
	if len(x.Series) == 1 {
		return x.Series[0]
	}
	return slices.Concat(x.Series...)
}

// fingerprint depends on an item's contents and not on its place or name.
func (x *item) fingerprint() uint64 {
	data := slices.Clone(x.Letters)
	for _, channel := range x.Series {
		for _, v := range channel {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v+0))
		}
	}
	if x.row != nil {
		data = []byte(x.ID)
	}
	return hashOf(data)
}

func hashOf(data []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(data) // a hash never fails
	return h.Sum64()
}

// detached returns a copy that shares nothing with the caller's data.
func (x *item) detached() *item {
	own := &item{ID: x.ID, Letters: x.Letters, Column: x.Column}
	for _, channel := range x.Series {
		own.Series = append(own.Series, slices.Clone(channel))
	}
	return own
}

func sequencesOf(items []*item) []seq.Sequence {
	seqs := make([]seq.Sequence, len(items))
	for i, x := range items {
		seqs[i] = x.sequence()
	}
	return seqs
}

// nameItems restates a kernel's failure on a pair in terms of the items.
func nameItems(err error, rows, columns []*item, offset int) error {
	bad, ok := errors.AsType[*kernel.ValueError](err)
	if !ok {
		return err
	}
	return &ItemError{offset + bad.Row, rows[bad.Row].ID, fmt.Errorf(
		"its kernel value against %.60q is %v, as the parameters overflow or cost too much at this size; choose smaller ones", columns[bad.Column].ID, bad.Value)}
}

// shuffled returns the places of the items in a random order that depends on
// their contents and the seed, but not on the order in which they came.
func shuffled(items []*item, seed uint64) []int {
	order, keys := upTo(len(items)), make([]uint64, len(items))
	for i, x := range items {
		keys[i] = rand.NewPCG(x.fingerprint(), seed).Uint64()
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(keys[i], keys[j]) })
	return order
}
