package seqkernel

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/biogo/biogo/alphabet"
)

// Matrix is a symmetric table of substitution scores.
type Matrix struct {
	letters []byte
	scores  []float64 // row by row
}

// BLOSUM returns NCBI's BLOSUM45, BLOSUM62 or BLOSUM80.
func BLOSUM(identity int) (*Matrix, error) {
	triangle, ok := blosumTriangles["BLOSUM"+strconv.Itoa(identity)]
	if !ok {
		return nil, fmt.Errorf("BLOSUM%d is not built in; choose 45, 62 or 80, or read a file", identity)
	}
	n := len(blosumLetters)
	m := &Matrix{[]byte(blosumLetters), make([]float64, n*n)}
	for i := range n {
		for j, score := range triangle[i*(i+1)/2:][:i+1] {
			m.scores[i*n+j], m.scores[j*n+i] = float64(score), float64(score)
		}
	}
	return m, nil
}

// ReadMatrix reads a matrix in NCBI's format: comments after #, a line of column
// letters, then a line for each letter with its scores.
func ReadMatrix(r io.Reader) (*Matrix, error) {
	var (
		m    Matrix
		read []byte
	)
	lines := bufio.NewScanner(r)
	for number := 1; lines.Scan(); number++ {
		fields := strings.Fields(lines.Text())
		if len(fields) == 0 || fields[0][0] == '#' {
			continue
		}
		var err error
		if m.letters == nil {
			err = m.setLetters(fields)
		} else {
			read, err = m.setRow(fields, read)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("reading a substitution matrix: %w", err)
	}
	if err := m.check(read); err != nil {
		return nil, err
	}
	return &m, nil
}

func (m *Matrix) setLetters(fields []string) error {
	for _, f := range fields {
		if len(f) != 1 || slices.Contains(m.letters, f[0]) {
			return fmt.Errorf("column %.20q is not a new single letter; a matrix in NCBI's format starts with a line of letters", f)
		}
		m.letters = append(m.letters, f[0])
	}
	m.scores = make([]float64, len(fields)*len(fields))
	return nil
}

func (m *Matrix) setRow(fields []string, read []byte) ([]byte, error) {
	n, letter := len(m.letters), fields[0][0]
	i := slices.Index(m.letters, letter)
	if len(fields[0]) != 1 || i < 0 || slices.Contains(read, letter) {
		return nil, fmt.Errorf("row %.20q is repeated or is not among the column letters", fields[0])
	}
	if len(fields) != n+1 {
		return nil, fmt.Errorf("row %c has %d scores for %d letters", letter, len(fields)-1, n)
	}
	for j, f := range fields[1:] {
		score, err := strconv.ParseFloat(f, 64)
		if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
			return nil, fmt.Errorf("score %.20q is not a number", f)
		}
		m.scores[i*n+j] = score
	}
	return append(read, letter), nil
}

func (m *Matrix) check(read []byte) error {
	n := len(m.letters)
	if n == 0 {
		return errors.New("the substitution matrix is empty")
	}
	for i, a := range m.letters {
		if !slices.Contains(read, a) {
			return fmt.Errorf("the substitution matrix has no row for %c", a)
		}
		for j, b := range m.letters[:i] {
			if m.scores[i*n+j] != m.scores[j*n+i] {
				return fmt.Errorf("the substitution matrix scores %c against %c differently from %[2]c against %[1]c; a kernel needs a symmetric one", a, b)
			}
		}
	}
	return nil
}

// Scores of the matrix that alphabets other than protein get by default. At the
// usual beta of 0.3 a random pair of bases then weighs about 1, as a random
// pair of amino acids does under BLOSUM62.
const (
	matchScore    = 4
	mismatchScore = -5
)

// scoring numbers a matrix's letters for alignment. Code size-1 is for letters
// that the matrix lacks.
func (m *Matrix) scoring(a alphabet.Alphabet, core *coder) (*coder, []float64, error) {
	n := len(m.letters)
	if n == 0 || n >= maxAlphabet {
		return nil, nil, errors.New("a substitution matrix needs 1 to 253 letters")
	}
	c := &coder{size: n + 1}
	fold := func(l byte) byte {
		if !a.IsCased() {
			l = lower(l)
		}
		if core.nucleic && l == 'u' {
			return 't'
		}
		return l
	}
	find := func(l byte) int {
		return slices.IndexFunc(m.letters, func(k byte) bool { return fold(k) == fold(l) })
	}
	unknown := find('X')
	if unknown < 0 && core.nucleic {
		unknown = find('N')
	}
	if unknown < 0 || a == Text {
		unknown = n
	}
	for l := range c.codes {
		i := find(byte(l))
		if i < 0 && core.codes[l] != outside && a != Text {
			return nil, nil, fmt.Errorf("the substitution matrix has no scores for %c", l)
		}
		if i < 0 {
			i = unknown
		}
		c.codes[l] = byte(i)
	}
	scores := slices.Repeat([]float64{slices.Min(m.scores)}, c.size*c.size)
	for i := range n {
		copy(scores[i*c.size:], m.scores[i*n:][:n])
	}
	return c, scores, nil
}

// matchScoring is scoring for the default match and mismatch scores.
func matchScoring(core *coder) (*coder, []float64) {
	c := &coder{size: core.size + 1}
	for l, code := range core.codes {
		c.codes[l] = min(code, byte(core.size))
	}
	scores := slices.Repeat([]float64{mismatchScore}, c.size*c.size)
	for i := range core.size {
		scores[i*c.size+i] = matchScore
	}
	return c, scores
}
