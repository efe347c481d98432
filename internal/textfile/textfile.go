// Package textfile turns a file as people save it into clean lines: gzip and
// zstd are unpacked, UTF-16 is decoded, and every kind of line end becomes "\n".
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the longest line, in bytes.
const MaxLine = 1 << 28

// PeekSize is how much of a file can be looked at before it is read.
const PeekSize = 1 << 20

var (
	errBinary    = errors.New("this is a binary file, not text; give plain, gzip or zstd text, and UTF-16 only with a byte order mark")
	errTruncated = errors.New("the compressed data end too soon; the file is truncated, so copy or download it again")
)

// Unpack returns the contents of r, decompressed if it starts as gzip or zstd does.
func Unpack(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(&sticky{r: r})
	magic, _ := buffered.Peek(4)
	var err error
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		r, err = gzip.NewReader(buffered)
	case bytes.Equal(magic, []byte("\x28\xb5\x2f\xfd")), len(magic) == 4 && string(magic[1:]) == "\x2a\x4d\x18":
		r, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1))
	default:
		return buffered, nil
	}
	return &sticky{r: r}, explain(err)
}

// NewReader returns the text of r. It fails at the first NUL byte.
func NewReader(r io.Reader) (*bufio.Reader, error) {
	r, err := Unpack(r)
	if err != nil {
		return nil, err
	}
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(&sticky{r: &lineEnds{r: decoded}}, PeekSize), nil
}

func explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return err
}

// sticky repeats its first error, which a bufio.Reader would report only once.
type sticky struct {
	r   io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
		s.err = explain(s.err)
	}
	return n, s.err
}

type lineEnds struct {
	r       io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if bytes.IndexByte(p[:n], 0) >= 0 {
		return 0, errBinary
	}
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, b := range p[:n] {
		switch {
		case b == '\r':
			kept = append(kept, '\n')
		case b != '\n' || !l.afterCR:
			kept = append(kept, b)
		}
		l.afterCR = b == '\r'
	}
	return len(kept), err
}

// Lines reads numbered lines.
type Lines struct {
	r      *bufio.Reader
	line   []byte
	Number int
}

// NewLines reads from what NewReader returned.
func NewLines(r *bufio.Reader) *Lines { return &Lines{r: r} }

// Next returns the next line without its end, valid until the next call, or io.EOF.
func (l *Lines) Next() ([]byte, error) {
	l.line = l.line[:0]
	for {
		part, err := l.r.ReadSlice('\n')
		l.line = append(l.line, part...)
		switch {
		case len(l.line) > MaxLine:
			return nil, fmt.Errorf("line %d is longer than the limit of %d bytes", l.Number+1, MaxLine)
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && (!errors.Is(err, io.EOF) || len(l.line) == 0):
			return nil, err
		}
		l.Number++
		// Joined files leave byte order marks at the start of lines.
		return bytes.TrimPrefix(bytes.TrimSuffix(l.line, []byte("\n")), []byte("\uFEFF")), nil
	}
}
