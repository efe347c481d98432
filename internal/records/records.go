// Package records reads sequences, series and label tables, telling the format
// by the content.
//
// FASTA and FASTQ are parsed here and not by biogo, whose readers give no line
// numbers, drop the spaces of plain text, and can lose a record or a read error
// without a word.
package records

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/mercer/mercer/internal/textfile"
)

// Format is a kind of file.
type Format int

// The formats that hold items.
const (
	Sequences Format = iota + 1 // FASTA or FASTQ
	TS                          // the .ts format of the UCR and UEA archives
	Table                       // a label, then values, in each row
)

// Record is one item of a file.
type Record struct {
	// Line is where it starts.
	Line int
	// ID is the first word of a header, or empty for a series without one.
	ID string
	// Header and Letters belong to a sequence, whose lines are joined as they are.
	Header  string
	Letters []byte
	// Label, which may be empty, and Channels belong to a series.
	Label    string
	Channels [][]float64
	// Doubtful says that the label was taken from the first cell for want of a heading,
	// though it has a fraction, as a value would.
	Doubtful bool
}

// Options say what a file cannot tell of itself.
type Options struct {
	// Text takes sequence lines for plain text, in which only a leading > is special.
	Text bool
	// Labels is the column of a table that holds them.
	Labels Column
}

// Reader reads records one at a time.
type Reader struct {
	Format Format
	// Targets reports that the file declares its labels to be numbers to predict.
	Targets bool
	// Next returns the next record, or io.EOF.
	Next func() (Record, error)
	// Buffered returns how many bytes of text were read ahead of the last record.
	Buffered func() int
}

var (
	errEmpty = errors.New("the input is empty; give FASTA, FASTQ, .ts, or a table with a label and values in each row")

	firstContent = regexp.MustCompile(`(?m)^[ \t\x{FEFF}]*([^\s;#%\x{FEFF}].*)`)
	fastaHeader  = regexp.MustCompile(`(?m)^[ \t]*>`)
	tsKeyword    = regexp.MustCompile(`(?i)^@(problemname|timestamps|missing|univariate|dimensions?|equallength|serieslength|classlabel|targetlabel|data)(\s|$)`)
)

// The most bytes that are in use, while an item is read, for each of its bytes, and in a
// row of numbers for each cell besides.
const (
	BytesPerByte = 5
	BytesPerCell = 80
)

// NewReader starts reading r, which is already unpacked.
func NewReader(r io.Reader, opts Options) (*Reader, error) {
	buffered, err := textfile.NewReader(r)
	if err != nil {
		return nil, err
	}
	reader, err := detect(buffered, opts)
	if err == nil {
		reader.Buffered = buffered.Buffered
	}
	return reader, err
}

func detect(buffered *bufio.Reader, opts Options) (*Reader, error) {
	start, err := buffered.Peek(textfile.PeekSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	first, lines := firstContent.FindSubmatch(start), textfile.NewLines(buffered)
	switch {
	case first == nil:
		return nil, errEmpty
	case tsKeyword.Match(first[1]):
		return newTS(lines)
	case first[1][0] == '@':
		return &Reader{Format: Sequences, Next: func() (Record, error) { return nextFASTQ(lines) }}, nil
	case first[1][0] == '>' || fastaHeader.Match(start):
		return &Reader{Format: Sequences, Next: (&fasta{lines: lines, text: opts.Text}).next}, nil
	}
	return newTable(buffered, sample(start), opts.Labels)
}

// sample returns enough whole lines of a table to tell its separator by.
func sample(start []byte) []byte {
	const enough = 1 << 16
	if len(start) > enough {
		if end := bytes.IndexByte(start[len(start)/4:], '\n'); end >= 0 {
			return start[:len(start)/4+end]
		}
	}
	return start
}

func lineError(line int, problem string) error { return fmt.Errorf("line %d: %s", line, problem) }

// quoted shows the start of some text in a message.
func quoted[T string | []byte](text T) string { return fmt.Sprintf("%.40q", text) }

// canonicalLabel gives each number one spelling, so that 1 and 1.0 are one class.
func canonicalLabel(label string) string {
	v, err := strconv.ParseFloat(label, 64)
	if err != nil || !plainNumber.MatchString(label) || v > 1e15 || v < -1e15 {
		return label
	}
	return strconv.FormatFloat(v+0, 'f', -1, 64)
}

var plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
