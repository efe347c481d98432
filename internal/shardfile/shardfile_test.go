package shardfile

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
)

// encoded returns the shards of a matrix, cut before the given rows.
func encoded(t rapid.TB, m *mat.Dense, triangle bool, cuts ...int) (files [][]byte) {
	n, _ := m.Dims()
	ids, bounds := slices.Repeat([]string{"caf\xe9"}, n), slices.Concat([]int{0}, cuts, []int{n})
	for i, from := range bounds[:len(bounds)-1] {
		var file bytes.Buffer
		h := Header{Run: Run{Count: len(cuts) + 1, Height: n, Width: n, Triangle: triangle}, Index: i, From: from, Rows: ids[from:bounds[i+1]], Columns: ids}
		testkit.Must(t, Write(&file, h, func(yield func(*mat.Dense, error) bool) {
			for row := from; row < h.end() && yield(m.Slice(row, row+1, 0, n).(*mat.Dense), nil); {
				row++
			}
		}))
		files = append(files, file.Bytes())
	}
	return files
}

func merged(t rapid.TB, dir string, height int, files ...[]byte) (*mat.Dense, error) {
	var paths []string
	for i, file := range files {
		paths = append(paths, filepath.Join(dir, strconv.Itoa(i)))
		testkit.Must(t, os.WriteFile(paths[i], file, 0o600))
	}
	set, err := Open(context.Background(), paths)
	if err != nil {
		return nil, err
	}
	var values []float64
	for block, err := range set.Blocks(context.Background(), height, nil) {
		testkit.Must(t, err)
		values = append(values, block.RawMatrix().Data...)
	}
	l := set.Layout()
	return mat.NewDense(len(l.Rows), len(l.Columns), values), nil
}

func TestAnyCutsAndBlocksGiveTheMatrix(t *testing.T) {
	dir := t.TempDir()
	testkit.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 50).Draw(t, "items")
		_, m := testkit.Rows(kernel.Linear(), testkit.Points(1, n, 2))
		files := encoded(t, m, rapid.Bool().Draw(t, "triangle"), slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, n), 0, 4).Draw(t, "cuts")))...)
		slices.Reverse(files)
		testkit.Absolute(t, testkit.Value(merged(t, dir, rapid.IntRange(1, n).Draw(t, "height"), files...)), m, 0)
	})
}

func TestAnyDamageIsRefused(t *testing.T) {
	dir, file := t.TempDir(), encoded(t, mat.NewDense(2, 2, []float64{1, 2, 2, 3}), true)[0]
	for at := range file {
		changed := slices.Clone(file)
		changed[at] ^= 0x11
		if testkit.Err(merged(t, dir, 1, file[:at])) == nil || testkit.Err(merged(t, dir, 1, changed)) == nil {
			t.Fatalf("damage at byte %d went unnoticed", at)
		}
	}
}

// FuzzShard signs each file, so that it gets past the checksum.
func FuzzShard(f *testing.F) {
	for _, triangle := range []bool{false, true} {
		file := encoded(f, mat.NewDense(2, 2, []float64{1, 2, 2, 3}), triangle)[0]
		f.Add(file[:len(file)-crc32.Size])
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, body []byte) {
		m, err := merged(t, dir, 1, binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.Checksum(body, castagnoli)))
		if err == nil && len(m.RawMatrix().Data) > len(body)/4 {
			t.Errorf("%d values from %d bytes", len(m.RawMatrix().Data), len(body))
		}
	})
}
