package seqkernel

import (
	"slices"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/feat"
)

const (
	aminoAcids = "ACDEFGHIKLMNPQRSTVWY"
	bases      = "ACGT" // the complement of code c is 3-c
	// outside is the code of every letter that an alphabet lacks.
	outside = 0xFF
	// maxAlphabet leaves a second free code, for padding that matches nothing.
	maxAlphabet = 0xFE
)

// Text is the case-sensitive alphabet of plain text. Its letters are the 254
// bytes below 0xFE, which include every byte of UTF-8.
var Text alphabet.Alphabet = textAlphabet()

func textAlphabet() *letterSet {
	s := newLetterSet(feat.Undefined, true)
	for b := range byte(maxAlphabet) {
		s.add(b)
	}
	return s
}

// letterSet is an alphabet that biogo's own type cannot express: its letters
// may lie beyond ASCII, and several may share an index.
type letterSet struct {
	letters []byte // the first letter of each index
	index   [256]int
	valid   [256]bool
	moltype feat.Moltype
	cased   bool
}

func newLetterSet(moltype feat.Moltype, cased bool) *letterSet {
	s := &letterSet{moltype: moltype, cased: cased}
	for i := range s.index {
		s.index[i] = -1
	}
	return s
}

// add gives the next index to all of the letters.
func (s *letterSet) add(letters ...byte) {
	for _, l := range letters {
		s.index[l], s.valid[l] = len(s.letters), true
	}
	s.letters = append(s.letters, letters[0])
}

func (s *letterSet) IsValid(l alphabet.Letter) bool { return s.valid[l] }
func (s *letterSet) Len() int                       { return len(s.letters) }
func (s *letterSet) IndexOf(l alphabet.Letter) int  { return s.index[l] }
func (s *letterSet) Letter(i int) alphabet.Letter   { return alphabet.Letter(s.letters[i]) }
func (s *letterSet) LetterIndex() alphabet.Index    { return &s.index }
func (s *letterSet) Letters() string                { return string(s.letters) }
func (s *letterSet) ValidLetters() []bool           { return s.valid[:] }
func (s *letterSet) Gap() alphabet.Letter           { return maxAlphabet }
func (s *letterSet) Ambiguous() alphabet.Letter     { return outside }
func (s *letterSet) Moltype() feat.Moltype          { return s.moltype }
func (s *letterSet) IsCased() bool                  { return s.cased }

func (s *letterSet) AllValid(letters []alphabet.Letter) (bool, int) {
	i := slices.IndexFunc(letters, func(l alphabet.Letter) bool { return !s.valid[l] })
	return i < 0, i
}

func (s *letterSet) AllValidQLetter(letters []alphabet.QLetter) (bool, int) {
	i := slices.IndexFunc(letters, func(l alphabet.QLetter) bool { return !s.valid[l.L] })
	return i < 0, i
}
