// Package testkit holds what the tests of several packages share.
package testkit

import (
	"context"
	"encoding/csv"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/io/seqio"
	"github.com/biogo/biogo/io/seqio/fasta"
	"github.com/biogo/biogo/seq"
	"github.com/biogo/biogo/seq/linear"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/kernel"
)

// Property checks a property on cases from a fixed seed, unless -rapid.seed
// gives another.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		Must(t, flag.Set("rapid.seed", "1"))
		Must(t, flag.Set("rapid.nofailfile", "true"))
	}
	rapid.Check(t, property)
}

// Must ends the test if err is not nil.
func Must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Root returns the directory of the module.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Data returns the path of a file of benchmark data or reference values, under
// $MERCER_DATA or else ../shared. It skips the test if the file is absent.
func Data(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("MERCER_DATA")
	if dir == "" {
		dir = filepath.Join("..", "shared")
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(Root(), dir)
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("%s is absent; set MERCER_DATA to run this", name)
	}
	return path
}

// Sequences reads a FASTA file with biogo.
func Sequences(t testing.TB, path string, a alphabet.Alphabet) []seq.Sequence {
	t.Helper()
	f, err := os.Open(path)
	Must(t, err)
	defer f.Close()
	var seqs []seq.Sequence
	records := seqio.NewScanner(fasta.NewReader(f, linear.NewSeq("", nil, a)))
	for records.Next() {
		seqs = append(seqs, records.Seq())
	}
	Must(t, records.Error())
	return seqs
}

// Sequence makes a sequence of the letters.
func Sequence(letters string, a alphabet.Alphabet) seq.Sequence {
	return linear.NewSeq("", alphabet.BytesToLetters([]byte(letters)), a)
}

// Table reads a TSV file of numbers with a header row and a column of ids.
func Table(t testing.TB, path string) *mat.Dense {
	t.Helper()
	f, err := os.Open(path)
	Must(t, err)
	defer f.Close()
	r := csv.NewReader(f)
	r.Comma = '\t'
	rows, err := r.ReadAll()
	Must(t, err)
	m := mat.NewDense(len(rows)-1, len(rows[0])-1, nil)
	for i, row := range rows[1:] {
		for j, cell := range row[1:] {
			v, err := strconv.ParseFloat(cell, 64)
			Must(t, err)
			m.Set(i, j, v)
		}
	}
	return m
}

// Relative ends the test unless every entry is within a share of the one wanted.
func Relative(t rapid.TB, got, want mat.Matrix, share float64) {
	t.Helper()
	compare(t, got, want, func(w float64) float64 { return share * math.Abs(w) })
}

// Absolute ends the test unless every entry is within a distance of the one wanted.
func Absolute(t rapid.TB, got, want mat.Matrix, distance float64) {
	t.Helper()
	compare(t, got, want, func(float64) float64 { return distance })
}

func compare(t rapid.TB, got, want mat.Matrix, allowed func(want float64) float64) {
	t.Helper()
	rows, columns := want.Dims()
	if r, c := got.Dims(); r != rows || c != columns {
		t.Fatalf("got a %d x %d matrix, want %d x %d", r, c, rows, columns)
	}
	for i := range rows {
		for j := range columns {
			if g, w := got.At(i, j), want.At(i, j); !(math.Abs(g-w) <= allowed(w)) {
				t.Fatalf("entry %d, %d is %v, want %v", i, j, g, w)
			}
		}
	}
}

// Pairwise returns the matrix of f over all pairs.
func Pairwise[T any](rows, columns []T, f func(x, z T) float64) *mat.Dense {
	m := mat.NewDense(len(rows), len(columns), nil)
	for i, x := range rows {
		for j, z := range columns {
			m.Set(i, j, f(x, z))
		}
	}
	return m
}

// Vector views values as a matrix of one row.
func Vector(values ...float64) mat.Matrix { return mat.NewDense(1, len(values), values) }

// Value returns the value of a call that is not expected to fail.
func Value[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Refusals checks that each error holds the text that it is listed under.
func Refusals(t *testing.T, errs map[string]error) {
	t.Helper()
	for want, err := range errs {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// Err returns only the error of a call.
func Err[T any](_ T, err error) error { return err }

// Points returns normal random vectors; the seed decides which.
func Points(seed uint64, count, dimensions int) [][]float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	points := make([][]float64, count)
	for i := range points {
		for range dimensions {
			points[i] = append(points[i], random.NormFloat64())
		}
	}
	return points
}

// Rows returns the stored Gram matrix of a kernel, and the matrix itself.
func Rows[T any](k kernel.Kernel[T], items []T) (kernel.Rows, *mat.Dense) {
	gram := Value(kernel.Gram(context.Background(), k, items, kernel.Options{}))
	return Value(kernel.Stored(gram)), gram
}

// Agree checks a kernel's matrix against its definition, and that each entry
// has the same bits alone and in a tile that starts at a later column.
func Agree[T any](t rapid.TB, k kernel.Kernel[T], rows, columns []T, want mat.Matrix, share float64) {
	t.Helper()
	ctx := context.Background()
	got := Value(kernel.Cross(ctx, k, rows, columns, kernel.Options{}))
	Relative(t, got, want, share)
	Relative(t, Pairwise(rows, columns, k.Eval), got, 0)

	first, last := len(columns)/3, len(columns)-len(columns)/4
	tile := mat.NewDense(len(rows), last-first, nil)
	Must(t, Value(kernel.Prepare(ctx, k, columns, kernel.Options{})).Fill(ctx, tile, rows, first))
	Relative(t, tile, got.Slice(0, len(rows), first, last), 0)
}
