// Package textfile turns a file as people save it into clean lines: gzip and
// zstd are unpacked, UTF-16 is decoded, and every kind of line end becomes "\n".
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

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
	errBinary    = errors.New("this is a binary file, not text; give plain, gzip or zstd text: a spreadsheet or an array as CSV, and UTF-16 only with a byte order mark")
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
	return &sticky{r: unpacked{r}}, explain(err)
}

// NewReader returns the text of what Unpack returned. The two are apart so that a
// caller can bound what a small file expands to. The text fails at the first NUL
// byte, and at a line longer than MaxLine.
func NewReader(r io.Reader) (*bufio.Reader, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(&sticky{r: &lineLimit{r: &lineEnds{r: decoded}}}, PeekSize), nil
}

// unpacked is a decompressor whose failures say what to do.
type unpacked struct{ r io.Reader }

func (u unpacked) Read(p []byte) (int, error) {
	n, err := u.r.Read(p)
	return n, explain(err)
}

func explain(err error) error {
	_, unreadable := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil, unreadable, errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errTruncated
	case errors.Is(err, zstd.ErrWindowSizeExceeded):
		return errors.New("the zstd window is over 512 MiB; unpack the file with zstd -d --long=31")
	}
	return fmt.Errorf("the compressed data are damaged (%w); copy or download the file again", err)
}

// sticky repeats its first error, which a bufio.Reader would report only once.
type sticky struct {
	r   io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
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

// lineLimit enforces MaxLine for every parser, of which encoding/csv has no limit of its own.
type lineLimit struct {
	r io.Reader
	// ended lines came before the current one, which has length bytes so far.
	ended, length int
}

func (l *lineLimit) Read(p []byte) (int, error) {
	n, err := l.r.Read(p[:min(len(p), MaxLine)])
	rest, _, ends := bytes.Cut(p[:n], []byte("\n"))
	if l.length += len(rest); l.length > MaxLine {
		return 0, fmt.Errorf("line %d is longer than the limit of %d bytes; split it into shorter items", l.ended+1, MaxLine)
	}
	if ends {
		l.ended, l.length = l.ended+bytes.Count(p[:n], []byte("\n")), n-1-bytes.LastIndexByte(p[:n], '\n')
	}
	return n, err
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
