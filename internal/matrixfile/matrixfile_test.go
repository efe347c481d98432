package matrixfile

import (
	"bytes"
	"slices"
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

func read(text string) (Matrix, error) { return Read(strings.NewReader(text), 1<<24) }

func TestValuesAndIDsReadBackExactly(t *testing.T) {
	const n = 400
	m := mat.NewDense(n, n, testkit.Points(1, 1, n*n)[0])
	ids := slices.Repeat([]string{"7"}, n)
	ids[0], ids[1] = "a\t\"b\"", "c\nd"
	got := testkit.Value(read(written(t, Layout{Format: TSV, Rows: ids, Columns: ids}, m)))
	if testkit.Absolute(t, got.Values, m, 0); !slices.Equal(got.Rows, ids) || !slices.Equal(got.Columns, ids) {
		t.Errorf("ids %q", got.Rows[:3])
	}
	file := written(t, Layout{Format: NPY, Rows: ids, Columns: ids}, m)
	var other mat.Dense
	testkit.Must(t, npy.Read(strings.NewReader(file), &other))
	testkit.Absolute(t, &other, m, 0)
	testkit.Absolute(t, testkit.Value(read(file)).Values, m, 0)
	testkit.Absolute(t, testkit.Value(read(strings.Replace(strings.Replace(file, "False", "True", 1), "} ", "}  ", 1))).Values, m.T(), 0)
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := mat.NewDense(2, 2, []float64{1, 0.5, 0.5, 2})
	for _, text := range []string{
		"id\tb\ta\na\t0.5\t1\nb\t2\t0.5\n", "Kernel\r\n;a;b\r\na;1;0,5\r\nb;0,5;2\r\n", "1 0.5\n0.5 2", "# saved\n1,0.5\n0.5,2\n",
	} {
		ids := []string{"a", "b"}
		testkit.Absolute(t, testkit.Value(testkit.Value(read(text)).Arrange(ids, ids)), want, 0)
	}
}

func TestRefusals(t *testing.T) {
	ids := []string{"a", "b"}
	file := written(t, Layout{Format: NPY, Rows: ids, Columns: ids}, mat.NewDense(2, 2, nil))
	table := testkit.Value(read("id,a,c\na,1,0\nb,0,1"))
	testkit.Refusals(t, map[string]error{
		"is truncated":      testkit.Err(read(file[:len(file)-8])),
		"header is damaged": testkit.Err(read(file[:30])),
		"memory limit":      testkit.Err(read(strings.Replace(file, "(2, 2), }        ", "(99999, 99999), }", 1))),
		"float64":           testkit.Err(read(strings.Replace(file, "<f8", "<c8", 1))),
		"line 2: 1 values":  testkit.Err(read("1,2\n3\n")),
		`"nan" is not`:      testkit.Err(read("1,2\n3,nan\n")),
		"not a matrix":      testkit.Err(read(">a\nACGT\n")),
		"is 2 x 2":          testkit.Err(table.Arrange(ids[:1], ids)),
		`for the id "b"`:    testkit.Err(table.Arrange(ids, ids)),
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
		if r, c := m.Values.Dims(); m.Rows != nil && (len(m.Rows) != r || len(m.Columns) != c) {
			t.Errorf("%d x %d values for ids %q and %q", r, c, m.Rows, m.Columns)
		}
	})
}
