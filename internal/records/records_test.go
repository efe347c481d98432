package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/internal/textfile"
)

// summary shows all records of a file in one line.
func summary(r io.Reader, opts Options) (string, error) {
	var parts []string
	r, err := textfile.Unpack(r)
	if err != nil {
		return "", err
	}
	reader, err := NewReader(r, opts)
	for err == nil {
		var record Record
		if record, err = reader.Next(); err != nil {
			break
		}
		if reader.Format == Sequences {
			parts = append(parts, fmt.Sprintf("%s(%s)%s", record.ID, record.Header, record.Letters))
		} else {
			parts = append(parts, fmt.Sprintf("%s(%s)%v", record.ID, record.Label, record.Channels))
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return strings.Join(parts, " "), err
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

// savedForms are the ways in which any text file may be saved.
func savedForms(text string) []string {
	return []string{
		text, strings.TrimSuffix(text, "\n"), "\uFEFF" + text, "\n\n" + text + "\n\n",
		strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
		testkit.Value(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
		testkit.Value(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)),
		gzipped(text[:5]) + gzipped(text[5:]), string(testkit.Value(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil)),
	}
}

var equivalents = map[string][]string{
	"a(a é)ACGT b(b)GG": {
		">a é\nACGT\n>b\nGG\n",
		"; note\n>\ta é\nAC\n\n;note > here\nGT\n> b \nG\nG\n",
		">a é\nACGT>b\nGG\n",
		">a é\nACGT\n\uFEFF>b\nGG\n",
		"@a é\nACGT\n+\n@III\n@b\nG\nG\n+b\n+\n>\n",
	},
	"a(a) b(b)G": {">a\n>b\nG\n", "@a\n\n+\n\n@b\nG\n+\nI\n"},
	"(1)[[0.5 -2 3]] (2)[[4 5]]": {
		"1\t0.5\t-2\t3\n2\t4\t5\n",
		"1.0,.5,-2,3e0\n2.0,4,5,NaN\n",
		"Results\n\nlabel;t1;t2;t3\n1,0;0,5;-2;3\n;;;\n2;4;5;\n",
		"a,b,c,Target\n0.5,-2,3,1\n4,5,,2\n",
		"class,0,1,2\n\"1\", 0.5 ,-2,3\n2,4,5,\n",
		"0,1,2,3\n1,0.5,-2,3\n2,4,5\n",
		"0,1,2,label\n0.5,-2,3,1\n4,5,,2\n",
		"class,0,1,2\n1,0.5,-2,3\n\uFEFF\"class\",0,1,2\n2,4,5\n",
		"1,0.5,-2,3\n\uFEFF2,4,5\n",
		"  1.0000000e+00  5.0e-01 -2 3\n  2.0000000e+00  4 5\n",
		"# note\n@PROBLEMNAME x\n@ClassLabel TRUE 1 2\n@DATA\n0.5,-2,3:1.0\n\n4, 5,?:2\n",
	},
	"x(a)[[1 2]] y(b)[[3 4]]": {"id,label,f1,f2\nx,a,1,2\ny,b,3,4\n", ",label,f1,f2\nx,a,1,2\ny,b,3,4\n"},
	"(target)[[1 2]] (decoy)[[3]] (target)[[4]]": {
		"target,1,2\ndecoy,3\ntarget,4\n",
		"@classLabel true target decoy\n@seriesLength 2\n@equalLength false\n@data\n1,2:Target\n3:decoy\n4:TARGET\n",
	},
	"(A)[[1]] (a)[[2]]":      {"@classLabel true a A\n@data\n1:A\n2:a\n", "@classLabel true A a\n@data\n1:A\n2:a\n"},
	"(#1)[[1 2]] (b)[[3 4]]": {"# run,7\n#1,1,2\nb,3,4\n"},
	"()[[1 2] [3 4]]":        {"@dimensions 2\n@classLabel false\n@data\n1,2:3,4\n"},
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for want, texts := range equivalents {
		for _, text := range texts {
			for _, form := range savedForms(text) {
				if got, err := summary(iotest.OneByteReader(strings.NewReader(form)), Options{}); got != want || err != nil {
					t.Errorf("%q gave %q, %v; want %q", form, got, err, want)
				}
			}
		}
	}
}

func TestLongLinesAndPlainText(t *testing.T) {
	for _, n := range []int{4096, 1 << 20, 10_000_000} {
		if got := testkit.Value(summary(strings.NewReader(">a\n"+strings.Repeat("A", n)), Options{})); len(got) != n+4 {
			t.Errorf("a last line of %d letters gave %d", n, len(got)-4)
		}
	}
	if got := testkit.Value(summary(strings.NewReader(">a\nif x > 1 \n; y\n"), Options{Text: true})); got != "a(a)if x > 1 ; y" {
		t.Errorf("text gave %q", got)
	}
}

func TestRefusals(t *testing.T) {
	const ts = "@equalLength true\n@seriesLength 2\n@classLabel true a\n@data\n"
	errs := map[string]error{
		"disk on fire": testkit.Err(summary(io.MultiReader(strings.NewReader(">a\nAC\n"), iotest.ErrReader(errors.New("disk on fire"))), Options{})),
	}
	for want, text := range map[string]string{
		"is empty":                         " \n\n",
		"binary file":                      "\x7fELF\x00\x01",
		"file is truncated":                gzipped(">a\nACGT\n")[:20],
		"data are damaged":                 gzipped(">a\nACGT\n") + "and more text",
		"line 1: text before":              "hello\n>a\nAC\n",
		"format is unknown":                "ACGT\nACGT\n",
		"line 5: the FASTQ record":         "@a\nAC\n+\nII\n@b\nACGT\n+\nII\n",
		"2 letters but 3":                  "@a\nAC\n+\nIII\n",
		"line 5: 3 points":                 ts + "1,2,3:a\n",
		"line 6: 2 channels":               ts + "1,2:a\n1,2:3,4:a\n",
		`label "b" is not listed`:          ts + "1,2:b\n",
		"promises a label":                 ts + "1,2\n",
		"no @data":                         "@problemName x\n",
		"time stamps":                      "@timeStamps true\n@data\n",
		`value 2: "NaN"`:                   "a,1,NaN,3\n",
		`value 2: "inf"`:                   "a,1,inf\n",
		"line 1: the row has no values":    "a,NaN,NaN\nb,1,2\n",
		"line 2: the row has no values":    "Title\n1\n2,1,2\n",
		`line 1: value 1: "1e999"`:         "a,1e999,inf\nb,1,2\n",
		`line 1: value 1: "n/a"`:           "1,n/a,n/a\n2,1,2\n",
		"line 1: the row could be an item": "0,1,2,3\n1,3,2,1\n",
		"line 2: a quote runs on":          "1,1,2\n\"2,3,4\n\"1\",3,4\n",
		"text before its keywords":         "Title\n@data\n1,2\n",
		"line 3: 3 points":                 "@seriesLength 2\n@data\n1,2,3\n",
		"disagree on the channels":         "@univariate true\n@dimensions 2\n@data\n1:2\n",
		"one decimal mark":                 "a\t1,234\t5.5\n",
	} {
		errs[want] = testkit.Err(summary(strings.NewReader(text), Options{}))
	}
	testkit.Refusals(t, errs)
}

func TestLabelTables(t *testing.T) {
	ids := []string{"sp|P1|ONE", "P2"}
	for _, text := range []string{
		"sp|P1|ONE\tx y\nP2\tz\n",
		"id,label\nP2,z\n\"P1\",\"x y\"\n",
		"My labels; 2026\n\nname;notes;Family\n;;\n >sp|P1|ONE ; a, b ; x y \ntr|P2|TWO;;z\nP9;;w\n",
		"7,ONE,x y,extra\n8,P2,z\n",
		"x y\tP1\nz\t>P2 some words\n",
	} {
		for _, form := range savedForms(text) {
			if got, _, err := ReadLabels(testkit.Value(textfile.Unpack(strings.NewReader(form))), ids, ""); !slices.Equal(got, []string{"x y", "z"}) {
				t.Errorf("%q gave %q, %v", form, got, err)
			}
		}
	}
	read := func(text string, ids ...string) error {
		_, _, err := ReadLabels(strings.NewReader(text), ids, "")
		return err
	}
	testkit.Refusals(t, map[string]error{
		"repeated in the data":           read("a,x", "a", "a"),
		`line 2: the id "a" is repeated`: read("a,x\na,y", "a"),
		`"b" has no label`:               read("a,x\nb,\n", "a", "b"),
		"no row has an id":               read("c,x", "a"),
	})
}

func FuzzReader(f *testing.F) {
	for _, texts := range equivalents {
		for _, text := range texts {
			f.Add(text)
		}
	}
	f.Add(",x,id,u\n0,a,7,1\n1\n")
	f.Add("u,x,id\n1,a,7\n2,b\n")
	f.Fuzz(func(t *testing.T, text string) {
		plain, err := summary(strings.NewReader(text), Options{})
		if packed, _ := summary(strings.NewReader(gzipped(text)), Options{}); err == nil && packed != plain && !strings.HasPrefix(text, "\x1f\x8b") {
			t.Errorf("%q plain, %q from gzip", plain, packed)
		}
		for _, column := range []Column{"", NoColumn, "2", "x"} {
			if got, err := summary(strings.NewReader(text), Options{Labels: column}); err == nil && strings.HasPrefix(text, ">") && got != plain {
				t.Errorf("the column %q changed sequences from %q to %q", column, plain, got)
			}
			if labels, _, err := ReadLabels(strings.NewReader(text), []string{"a", "1"}, column); err == nil && slices.Contains(labels, "") {
				t.Errorf("labels %q", labels)
			}
		}
	})
}
