package records

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/mercer/mercer/internal/textfile"
)

// ts reads the .ts format: keywords up to @data, then a series a line, with
// commas between values and colons between channels and before the label.
type ts struct {
	lines *textfile.Lines
	// channels and length are 0 until they are declared or first seen.
	channels, length int
	// A declared length holds for every row, unless the lengths are declared unequal.
	equal, unequal     bool
	labelled, targeted bool
	// classes gives the declared spelling of each class, by that and by its lower case.
	classes map[string]string
}

func newTS(lines *textfile.Lines) (*Reader, error) {
	t := &ts{lines: lines, classes: map[string]string{}}
	for {
		line, err := t.content()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("the .ts file has no @data line; add one after the keywords")
		}
		if err != nil {
			return nil, err
		}
		words := strings.Fields(line)
		if strings.EqualFold(words[0], "@data") {
			t.equal = t.equal || (t.length > 0 && !t.unequal)
			return &Reader{Format: TS, Targets: t.targeted, Next: t.next}, nil
		}
		if err := t.declare(strings.ToLower(words[0]), words[1:]); err != nil {
			return nil, lineError(lines.Number, err.Error())
		}
	}
}

// content returns the next line that is neither blank nor a comment.
func (t *ts) content() (string, error) {
	for {
		raw, err := t.lines.Next()
		if err != nil {
			return "", err
		}
		if line := strings.TrimSpace(string(raw)); line != "" && line[0] != '#' && line[0] != '%' {
			return line, nil
		}
	}
}

func (t *ts) declare(keyword string, arguments []string) (err error) {
	value := ""
	if len(arguments) > 0 {
		value = strings.ToLower(arguments[0])
	}
	var yes bool
	channels := t.channels
	switch keyword {
	case "@timestamps":
		if yes, err = strconv.ParseBool(value); yes {
			return errors.New("series with time stamps are not supported; resample them to even steps")
		}
	case "@univariate":
		if yes, err = strconv.ParseBool(value); yes {
			t.channels = 1
		}
	case "@dimensions", "@dimension":
		t.channels, err = strconv.Atoi(value)
	case "@serieslength":
		t.length, err = strconv.Atoi(value)
	case "@equallength":
		t.equal, err = strconv.ParseBool(value)
		t.unequal = !t.equal
	case "@targetlabel":
		t.targeted, err = strconv.ParseBool(value)
	case "@classlabel":
		t.labelled, err = strconv.ParseBool(value)
		for _, class := range arguments[min(1, len(arguments)):] {
			class = canonicalLabel(class)
			lower := strings.ToLower(class)
			t.classes[lower] = cmp.Or(t.classes[lower], class)
			t.classes[class] = class
		}
	default:
		if keyword[0] != '@' {
			return errors.New("data come before the @data line; add one")
		}
	}
	if err != nil {
		return fmt.Errorf("%s cannot be %s; give true or false, or for a size a whole number", keyword, quoted(value))
	}
	if channels > 0 && channels != t.channels {
		return errors.New("@univariate and @dimensions disagree on the channels; mend one or the other")
	}
	return nil
}

func (t *ts) next() (Record, error) {
	line, err := t.content()
	if err != nil {
		return Record{}, err
	}
	r := Record{Line: t.lines.Number}
	if err := t.parse(&r, strings.Split(line, ":")); err != nil {
		return Record{}, lineError(r.Line, err.Error())
	}
	return r, nil
}

func (t *ts) parse(r *Record, fields []string) error {
	if last := len(fields) - 1; t.labelled || t.targeted {
		r.Label, fields = canonicalLabel(strings.TrimSpace(fields[last])), fields[:last]
		if last == 0 || r.Label == "" {
			return errors.New("the header promises a label after the last colon, and this row has none")
		}
		// The archives' own readers ignore case, and some of their files rely on it.
		if class := cmp.Or(t.classes[r.Label], t.classes[strings.ToLower(r.Label)]); class != "" {
			r.Label = class
		} else if len(t.classes) > 0 {
			return fmt.Errorf("the label %s is not listed after @classLabel; mend one or the other", quoted(r.Label))
		}
	}
	if t.channels <= 0 {
		t.channels = len(fields)
	}
	if len(fields) != t.channels {
		return fmt.Errorf("%d channels, where the header or the first row has %d; mend one or the other", len(fields), t.channels)
	}
	for _, field := range fields {
		values, err := parseValues(strings.Split(field, ","), false)
		if err != nil {
			return err
		}
		if t.length <= 0 {
			t.length = len(values)
		}
		if t.equal && len(values) != t.length {
			return fmt.Errorf("%d points, where the header or the first row has %d; mend the row or set @equalLength false", len(values), t.length)
		}
		r.Channels = append(r.Channels, values)
	}
	return nil
}
