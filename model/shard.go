package model

import (
	"crypto/sha256"

	"github.com/fxamacker/cbor/v2"
)

// Shard returns the rows, for [Space.Triangle], of one of count parts of the matrix that
// are about equal work. Parts are numbered from 0, and some may be empty.
func (s *Space) Shard(index, count int) (from, to int) {
	// Where letters or points are compared, a pair costs the product of its lengths.
	weight := func(x *item) int {
		if s.form.Kind != Sequences && s.kernel.needs.maxLength == 0 {
			return 1
		}
		return 1 + len(x.Letters) + x.Series.Len()
	}
	total, above := 0, 0
	for _, x := range s.items {
		total += weight(x)
	}
	for _, x := range s.items {
		// The work above the middle of a row is a square's. No sum here can be fused with a
		// product, so every processor cuts alike.
		middle := float64(2*above+weight(x)) / float64(2*total)
		part := int(middle * middle * float64(count))
		if above += weight(x); part < index {
			from++
		}
		if part <= index {
			to++
		}
	}
	return from, to
}

// Digest returns a hash of the items, their ids and the fitted kernel. Two spaces have
// the same matrix if they have the same digest.
func (s *Space) Digest() ([]byte, error) {
	mode, err := cbor.CoreDetEncOptions().EncMode()
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	encoder := mode.NewEncoder(sum)
	err = encoder.Encode(struct {
		Recipe    recipe
		Form      form
		Repair    Repair
		Distances bool
	}{s.kernel.recipe, s.form, s.opts.Repair, s.distances})
	for i := 0; i < len(s.items) && err == nil; i++ {
		if err = encoder.Encode(s.items[i]); err == nil {
			err = encoder.Encode(s.items[i].row)
		}
	}
	return sum.Sum(nil), err
}
