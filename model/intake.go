package model

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mercer/mercer/tskernel"
)

// form is what a model expects of its items. It is saved in model files.
type form struct {
	Kind       Kind
	Alphabet   Alphabet `cbor:",omitempty"`
	Channels   int      `cbor:",omitempty"`
	ZNormalize bool     `cbor:",omitempty"`
	// Length is the points of each series where the kernel needs them equal, or
	// the columns of a precomputed row.
	Length int `cbor:",omitempty"`
}

// maxTrackedIDs bounds the memory spent on noticing repeated ids in a stream.
const maxTrackedIDs = 1 << 17

// intake turns batches of data into items of one form, and notes what is odd.
type intake struct {
	form
	seen    int
	letters composition
	ids     map[uint64]struct{}

	repeated, unusual, constant, unscorable tally
}

func (in *intake) read(d Data) ([]*item, error) {
	kind, n, err := d.shape()
	if err != nil {
		return nil, err
	}
	if !in.Kind.accepts(kind) {
		return nil, fmt.Errorf("the model takes %s, not %s; check the input and the model", in.Kind.describe(), kind.describe())
	}
	if in.ids == nil {
		in.ids = make(map[uint64]struct{}, min(n, maxTrackedIDs))
	}
	standard := in.Alphabet.standard()
	items, storage := make([]*item, n), make([]item, n)
	for i := range items {
		x := &storage[i]
		items[i], x.ID = x, d.id(i, in.seen)
		switch kind {
		case Sequences:
			err = in.readSequence(x, rawLetters(d.Sequences[i]), &standard)
		case Series:
			err = in.readSeries(x, d.Series[i])
		case Vectors:
			err = in.readSeries(x, tskernel.Series{rowOf(d.Vectors, i)})
		case Precomputed:
			if x.Column, x.row = i, []float64{}; d.Gram == nil {
				err = in.readRow(x, rowOf(d.Precomputed, i))
			}
		}
		if err != nil {
			return nil, &ItemError{in.seen + i, x.ID, err}
		}
		in.noteID(x.ID)
	}
	in.seen += n
	return items, nil
}

// readNew reads items that are to be compared with training items.
func (in *intake) readNew(d Data) ([]*item, error) {
	if d.Gram != nil {
		return nil, errors.New("only training items have a Gram matrix; give the rows of new ones as Precomputed")
	}
	items, err := in.read(d)
	return items, cmp.Or(err, in.checkAlphabet())
}

var errNotFinite = errors.New("its row has a value that is not finite")

func (k Kind) describe() string {
	if k == Precomputed {
		return "a precomputed matrix"
	}
	return string(k)
}

func (in *intake) noteID(id string) {
	key := hashOf([]byte(id))
	if _, seen := in.ids[key]; seen {
		in.repeated.add(id)
	} else if len(in.ids) < maxTrackedIDs {
		in.ids[key] = struct{}{}
	}
}

func (in *intake) readSequence(x *item, raw []byte, standard *[256]bool) (err error) {
	in.letters.add(raw)
	unusual := func(l byte) bool { return !standard[l] }
	if len(raw) > 0 && !slices.ContainsFunc(raw, unusual) {
		x.Letters = bytes.Clone(raw)
		return nil
	}
	if x.Letters, err = in.Alphabet.clean(raw); slices.ContainsFunc(x.Letters, unusual) {
		in.unusual.add(x.ID)
	}
	return err
}

func (in *intake) readSeries(x *item, s tskernel.Series) error {
	if err := s.Validate(); err != nil {
		return err
	}
	if in.Channels == 0 {
		in.Channels = len(s)
	}
	if len(s) != in.Channels {
		return fmt.Errorf("it has %d channels where the training series have %d; give it the same channels", len(s), in.Channels)
	}
	x.Series = s
	if in.ZNormalize {
		var constant bool
		if x.Series, constant = tskernel.ZNormalize(s); constant {
			in.constant.add(x.ID)
		}
	}
	return nil
}

func (in *intake) readRow(x *item, row []float64) error {
	if len(row) != in.Length {
		return fmt.Errorf("its row has %d values; a precomputed matrix needs one for each of the %d training items", len(row), in.Length)
	}
	if slices.ContainsFunc(row, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		return errNotFinite
	}
	x.row = row
	return nil
}

// admit checks the latest items against what a kernel needs, and returns which
// of them it can score.
func (in *intake) admit(items []*item, k *compiled) ([]bool, error) {
	scorable := make([]bool, len(items))
	standard := in.Alphabet.standard()
	for i, x := range items {
		if err := k.needs.check(x, &in.form); err != nil {
			return nil, &ItemError{in.seen - len(items) + i, x.ID, err}
		}
		if scorable[i] = in.Kind != Sequences || k.needs.scorable(x, &standard); !scorable[i] {
			in.unscorable.add(x.ID)
		}
	}
	return scorable, nil
}

// checkAlphabet refuses sequences that, taken together, are plainly of another kind.
func (in *intake) checkAlphabet() error {
	guess, certain := in.letters.guess()
	if in.Kind != Sequences || in.Alphabet == Text || !certain || guess.nucleic() == in.Alphabet.nucleic() {
		return nil
	}
	return fmt.Errorf("the sequences look like %s, but the model was trained on %s; check the input, or train a model on %[1]s", guess.describe(), in.Alphabet.describe())
}

func (a Alphabet) describe() string {
	return map[Alphabet]string{Protein: "protein", DNA: "DNA", RNA: "RNA"}[a]
}

func (in *intake) warn(r Runtime) {
	in.repeated.warn(r, "items with a repeated id")
	in.unusual.warn(r, "sequences with letters outside the standard "+in.Alphabet.describe()+" alphabet")
	in.constant.warn(r, "constant series or channels, which z-normalisation turns into zeros")
	in.unscorable.warn(r, "sequences that are empty or too short for the kernel, and cannot be scored")
}
