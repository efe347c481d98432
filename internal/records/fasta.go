package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mercer/mercer/internal/textfile"
)

func newSequence(line int, header []byte) Record {
	r := Record{Line: line, Header: string(bytes.TrimSpace(header))}
	for word := range strings.FieldsSeq(r.Header) {
		r.ID = word
		break
	}
	return r
}

func (r *Record) extend(letters []byte) error {
	if r.Letters = append(r.Letters, letters...); len(r.Letters) > textfile.MaxLine {
		return lineError(r.Line, fmt.Sprintf("the sequence is longer than the limit of %d letters; split it into shorter ones", textfile.MaxLine))
	}
	return nil
}

type fasta struct {
	lines *textfile.Lines
	text  bool
	// open is the record being read; its Line is 0 before the first header.
	open Record
}

func (f *fasta) next() (Record, error) {
	for {
		line, err := f.lines.Next()
		if errors.Is(err, io.EOF) && f.open.Line > 0 {
			return f.start(Record{}), nil
		}
		if err != nil {
			return Record{}, err
		}
		letters, header, hasHeader := f.split(line)
		if f.open.Line == 0 && len(bytes.TrimSpace(letters)) > 0 {
			if comment := bytes.TrimSpace(letters)[0]; comment == ';' || comment == '#' {
				continue
			}
			return Record{}, lineError(f.lines.Number, "text before the first header: "+quoted(line)+"; remove it, or start it with > or ;")
		}
		if err := f.open.extend(letters); err != nil {
			return Record{}, err
		}
		if hasHeader {
			if done := f.start(newSequence(f.lines.Number, header)); done.Line > 0 {
				return done, nil
			}
		}
	}
}

// start opens a record and returns the one before.
func (f *fasta) start(next Record) (done Record) {
	done, f.open = f.open, next
	return done
}

func (f *fasta) split(line []byte) (letters, header []byte, hasHeader bool) {
	if f.text {
		if header, ok := bytes.CutPrefix(line, []byte(">")); ok {
			return nil, header, true
		}
		return line, nil, false
	}
	if bytes.HasPrefix(bytes.TrimSpace(line), []byte(";")) {
		return nil, nil, false
	}
	// Joining files that lack a final newline puts a header in mid-line.
	letters, header, hasHeader = bytes.Cut(line, []byte(">"))
	return bytes.TrimSuffix(letters, []byte("\uFEFF")), header, hasHeader
}

func nextFASTQ(lines *textfile.Lines) (Record, error) {
	var line []byte
	for len(line) == 0 {
		var err error
		if line, err = lines.Next(); err != nil {
			return Record{}, err
		}
		line = bytes.TrimSpace(line)
	}
	if line[0] != '@' {
		return Record{}, lineError(lines.Number, "a FASTQ record should start here with @, not with "+quoted(line)+"; remove the line, or mend the record before it")
	}
	r := newSequence(lines.Number, line[1:])
	inQualities, qualities := false, 0
	for !inQualities || qualities < len(r.Letters) {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return Record{}, lineError(r.Line, "the FASTQ record "+quoted(r.ID)+" is cut short; the file is truncated, so copy or download it again")
		}
		if err != nil {
			return Record{}, err
		}
		switch line = bytes.TrimSpace(line); {
		case inQualities:
			qualities += len(line)
		case bytes.HasPrefix(line, []byte("+")):
			inQualities = true
		default:
			if err := r.extend(line); err != nil {
				return Record{}, err
			}
		}
	}
	if qualities != len(r.Letters) {
		return Record{}, lineError(r.Line, fmt.Sprintf("the FASTQ record %s has %d letters but %d qualities; mend or remove it", quoted(r.ID), len(r.Letters), qualities))
	}
	return r, nil
}
