package seqkernel

import (
	"errors"
	"math/bits"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/feat"
	"github.com/biogo/biogo/seq"
)

// coder numbers the letters of an alphabet from 0.
type coder struct {
	codes   [256]byte
	size    int
	letters []byte // a letter for each code, where there is one
	nucleic bool
}

func newCoder(a alphabet.Alphabet) (*coder, error) {
	if a == nil {
		return nil, errors.New("no alphabet given")
	}
	c := &coder{}
	for i := range c.codes {
		c.codes[i] = outside
	}
	_, own := a.(*letterSet)
	switch {
	case !own && a.Moltype() == feat.Protein:
		c.number(aminoAcids)
	case !own && (a.Moltype() == feat.DNA || a.Moltype() == feat.RNA):
		c.number(bases)
		c.codes['U'], c.codes['u'] = c.codes['T'], c.codes['T']
		c.nucleic = true
	default:
		if c.size = a.Len(); c.size < 2 || c.size > maxAlphabet {
			return nil, errors.New("an alphabet needs 2 to 254 letters")
		}
		for l := range c.codes {
			if i := a.IndexOf(alphabet.Letter(l)); i >= 0 {
				c.codes[l] = byte(i)
			}
		}
		for i := range c.size {
			c.letters = append(c.letters, byte(a.Letter(i)))
		}
	}
	return c, nil
}

func (c *coder) number(letters string) {
	for i, l := range []byte(letters) {
		c.codes[l], c.codes[lower(l)] = byte(i), byte(i)
	}
	c.size, c.letters = len(letters), []byte(letters)
}

// width returns the bits that a code takes in a packed word.
func (c *coder) width() int { return bits.Len(uint(c.size - 1)) }

func lower(l byte) byte {
	if 'A' <= l && l <= 'Z' {
		return l + 'a' - 'A'
	}
	return l
}

// encode returns the codes of s. A nil sequence is an empty one.
func (c *coder) encode(s seq.Sequence) []byte {
	if s == nil {
		return nil
	}
	codes := make([]byte, s.Len())
	if letters, ok := s.Slice().(alphabet.Letters); ok {
		for i, l := range letters {
			codes[i] = c.codes[l]
		}
		return codes
	}
	for i := range codes {
		codes[i] = c.codes[s.At(s.Start()+i).L]
	}
	return codes
}

func (c *coder) encodeAll(seqs []seq.Sequence) [][]byte {
	all := make([][]byte, len(seqs))
	for i, s := range seqs {
		all[i] = c.encode(s)
	}
	return all
}
