package model

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/seqkernel"
)

// Alphabet says how the letters of sequences are read.
type Alphabet string

// The alphabets. DNA and RNA differ only in name.
const (
	Protein Alphabet = "protein"
	DNA     Alphabet = "dna"
	RNA     Alphabet = "rna"
	Text    Alphabet = "text"
)

func (a Alphabet) nucleic() bool { return a == DNA || a == RNA }

func (a Alphabet) biogo() alphabet.Alphabet {
	switch {
	case a == Protein:
		return alphabet.Protein
	case a.nucleic():
		return alphabet.DNA
	}
	return seqkernel.Text
}

// standard returns the letters that kernels count over, as a set.
func (a Alphabet) standard() (set [256]bool) {
	letters := "ACDEFGHIKLMNPQRSTVWY"
	if a.nucleic() {
		letters = "ACGT"
	}
	for l := range set {
		set[l] = a == Text || strings.IndexByte(letters, byte(l)) >= 0
	}
	return set
}

func rawLetters(s seq.Sequence) []byte {
	if s == nil {
		return nil
	}
	if letters, ok := s.Slice().(alphabet.Letters); ok {
		return alphabet.LettersToBytes(letters)
	}
	raw := make([]byte, s.Len())
	for i := range raw {
		raw[i] = byte(s.At(s.Start() + i).L)
	}
	return raw
}

// clean returns the residues in upper case, without layout, gaps or a final stop.
func (a Alphabet) clean(raw []byte) ([]byte, error) {
	if a == Text {
		return bytes.Clone(raw), nil
	}
	letters, nucleic := make([]byte, 0, len(raw)), a.nucleic()
	for p := 0; p < len(raw); p++ {
		l := raw[p]
		if upper := l &^ 0x20; 'A' <= upper && upper <= 'Z' {
			if upper == 'U' && nucleic {
				upper = 'T'
			}
			letters = append(letters, upper)
			continue
		}
		switch r, size := utf8.DecodeRune(raw[p:]); {
		case l == '*':
			letters = append(letters, l)
		case unicode.IsSpace(r) || strings.ContainsRune("-.~0123456789\u200B", r):
			p += size - 1
		default:
			return nil, fmt.Errorf("%q after residue %d is not a %s letter; remove it, or use the text alphabet", raw[p:p+size], len(letters), a)
		}
	}
	return bytes.TrimRight(letters, "*"), nil
}

// composition counts bytes, to tell protein from nucleic acid.
type composition [256]int64

func (c *composition) add(raw []byte) {
	for _, l := range raw {
		c[l]++
	}
}

func (c *composition) count(letters string) (n float64) {
	for _, l := range []byte(letters) {
		n += float64(c[l] + c[l|0x20])
	}
	return n
}

// guess returns the likelier alphabet, and whether the letters leave no doubt.
// N and X mask either kind, so they are no evidence. Bases make up a quarter of
// a real protein, and letters that no nucleic code uses a third.
func (c *composition) guess() (a Alphabet, certain bool) {
	const enough = 30
	bases, proteinOnly := c.count("ACGTU"), c.count("EFIJLOPQZ")
	total := bases + proteinOnly + c.count("BDHKMRSVWY")
	if total == 0 || bases < 0.75*total || proteinOnly > 0.05*total {
		return Protein, total >= enough && proteinOnly > 0.1*total
	}
	if a = DNA; c.count("U") > c.count("T") {
		a = RNA
	}
	return a, total >= enough && bases > 0.9*total
}
