package matrixfile

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/testkit"
)

func written(t testing.TB, l Layout, m *mat.Dense) string {
	var b bytes.Buffer
	w := testkit.Value(NewWriter(&b, l, 0))
	rows, columns := m.Dims()
	testkit.Must(t, w.Write(t.Context(), m.Slice(0, 1, 0, columns).(*mat.Dense)))
	testkit.Must(t, w.Write(t.Context(), m.Slice(1, rows, 0, columns).(*mat.Dense)))
	return b.String()
}

func read(text string) (*Matrix, error) { return Read(strings.NewReader(text), 1<<24) }

func values(m *Matrix) *mat.Dense { return testkit.Value(m.Block(context.Background(), 0, m.Height)) }

func TestMatricesOnDiskEqualThoseInMemory(t *testing.T) {
	const n = 30
	m, ids := mat.NewDense(n, n, testkit.Points(1, 1, n*n)[0]), make([]string, n)
	for i := range ids {
		ids[i] = strconv.Itoa(i) + "x"
	}
	shuffled := append(slices.Clone(ids[7:]), ids[:7]...)
	path := filepath.Join(t.TempDir(), "matrix")
	for _, format := range []Format{TSV, NPY} {
		text := written(t, Layout{Format: format, Rows: ids, Columns: ids}, m)
		testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
		want, f := testkit.Value(read(text)), testkit.Value(os.Open(path))
		testkit.Must(t, want.Arrange(shuffled, shuffled))
		for _, source := range []io.Reader{strings.NewReader(text), f} {
			got := testkit.Value(Read(source, 1000))
			testkit.Must(t, got.Arrange(shuffled, shuffled))
			testkit.Absolute(t, values(got), values(want), 0)
			rows := testkit.Value(got.Gram(1000))
			testkit.Absolute(t, testkit.Vector(testkit.Value(rows.Row(t.Context(), 3))...), values(want).Slice(3, 4, 0, n), 0)
			if inPlace := got.spool == nil; got.InMemory() || inPlace != (source == f && format == NPY) || !slices.Equal(rows.Diagonal(), testkit.Value(want.Gram(0)).Diagonal()) {
				t.Errorf("%s from %T is held wrongly", format, source)
			}
			got.Close()
		}
		testkit.Must(t, f.Close())
	}
}

func TestValuesAndIDsReadBackExactly(t *testing.T) {
	const n = 400
	m := mat.NewDense(n, n, testkit.Points(1, 1, n*n)[0])
	ids := slices.Repeat([]string{"7"}, n)
	ids[0], ids[1] = "a\t\"b\"", "c\nd"
	got := testkit.Value(read(written(t, Layout{Format: TSV, Rows: ids, Columns: ids}, m)))
	if testkit.Absolute(t, values(got), m, 0); !slices.Equal(got.Rows, ids) || !slices.Equal(got.Columns, ids) {
		t.Errorf("ids %q", got.Rows[:3])
	}
	file := written(t, Layout{Format: NPY, Rows: ids, Columns: ids}, m)
	var other mat.Dense
	testkit.Must(t, npy.Read(strings.NewReader(file), &other))
	testkit.Absolute(t, &other, m, 0)
	testkit.Absolute(t, values(testkit.Value(read(file))), m, 0)
	testkit.Absolute(t, values(testkit.Value(read(strings.Replace(strings.Replace(file, "False", "True", 1), "} ", "}  ", 1)))), m.T(), 0)
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := mat.NewDense(2, 2, []float64{1, 0.5, 0.5, 2})
	for _, text := range []string{
		"id\tb\ta\na\t0.5\t1\nb\t2\t0.5\n", "Kernel\r\n;a;b\r\na;1;0,5\r\nb;0,5;2\r\n", "1 0.5\n0.5 2", "# saved\n1,0.5\n0.5,2\n",
	} {
		ids := []string{"a", "b"}
		m := testkit.Value(read(text))
		testkit.Must(t, m.Arrange(ids, ids))
		testkit.Absolute(t, values(m), want, 0)
	}
}

func TestRefusals(t *testing.T) {
	ids := []string{"a", "b"}
	file := written(t, Layout{Format: NPY, Rows: ids, Columns: ids}, mat.NewDense(2, 2, nil))
	table := testkit.Value(read("id,a,c\na,1,0\nb,0,1"))
	testkit.Refusals(t, map[string]error{
		"is truncated":      testkit.Err(read(file[:len(file)-8])),
		"header is damaged": testkit.Err(read(file[:30])),
		"NPY file is trunc": testkit.Err(read(strings.Replace(file, "(2, 2), }        ", "(99999, 99999), }", 1))),
		"float64":           testkit.Err(read(strings.Replace(file, "<f8", "<c8", 1))),
		"line 2: 1 values":  testkit.Err(read("1,2\n3\n")),
		`"nan" is not`:      testkit.Err(read("1,2\n3,nan\n")),
		"not a matrix":      testkit.Err(read(">a\nACGT\n")),
		"is 2 x 2":          table.Arrange(ids[:1], ids),
		`for the id "b"`:    table.Arrange(ids, ids),
	})
}

func FuzzRead(f *testing.F) {
	ids := []string{"a", "b"}
	for _, format := range []Format{TSV, NPY} {
		f.Add(written(f, Layout{Format: format, Rows: ids, Columns: ids}, mat.NewDense(2, 2, nil)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := read(text)
		if err != nil {
			return
		}
		defer m.Close()
		if r, c := values(m).Dims(); m.Rows != nil && (len(m.Rows) != r || len(m.Columns) != c) {
			t.Errorf("%d x %d values for ids %q and %q", r, c, m.Rows, m.Columns)
		}
	})
}
