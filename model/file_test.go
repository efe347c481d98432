package model_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/model"
)

const headerSize = 20

func TestAnyDamageIsRefused(t *testing.T) {
	file := saved(fit(t, families(model.Sequences, 1, 2, 4), model.Options{}))
	read := func(data []byte) error { return testkit.Err(model.Read(t.Context(), bytes.NewReader(data))) }
	changed := func(at int, mask byte) []byte {
		data := slices.Clone(file)
		data[at] ^= mask
		return data
	}
	for at := range file {
		if read(file[:at]) == nil || read(changed(at, 0x10)) == nil {
			t.Fatalf("damage at byte %d went unnoticed", at)
		}
	}
	testkit.Refusals(t, map[string]error{
		"not a mercer model":  read([]byte(">a\nACGT\n")),
		"truncated, 1 bytes":  read(file[:len(file)-1]),
		"bytes short":         read(changed(18, 1)),
		"fails its checksum":  read(changed(100, 1)),
		"was altered":         read(append(file, 0)),
		"version 1025, newer": read(changed(9, 4)),
	})
}

func TestSaveKeepsOddTextAndReplacesTheOldFile(t *testing.T) {
	d := families(model.Sequences, 1, 2, 4)
	d.Labels = []string{"caf\xe9", "a\t<b>", "caf\xe9", "a\t<b>"}
	path := filepath.Join(t.TempDir(), "m")
	testkit.Must(t, os.WriteFile(path, []byte("old"), 0o600))
	testkit.Must(t, fit(t, d, model.Options{}).Save(path))
	if got := predict(testkit.Value(model.Load(t.Context(), path)), d); got[0].Label != d.Labels[0] || got[1].Label != d.Labels[1] {
		t.Errorf("labels %q and %q", got[0].Label, got[1].Label)
	}
	if files := testkit.Value(os.ReadDir(filepath.Dir(path))); len(files) != 1 {
		t.Errorf("left behind: %v", files)
	}
}

// FuzzBody signs each body, so that it gets past the checksum.
func FuzzBody(f *testing.F) {
	proteins, series := families(model.Sequences, 1, 3, 6), families(model.Series, 1, 2, 4)
	for _, m := range []*model.Model{
		testkit.Value(model.Train(f.Context(), proteins, model.Options{})),
		testkit.Value(model.Train(f.Context(), proteins, model.Options{Kernel: "origin(spectrum,item1)", Learner: model.KNN})),
		testkit.Value(model.Train(f.Context(), withValues(proteins), model.Options{Kernel: "mismatch(3,1)"})),
		testkit.Value(model.Train(f.Context(), series, model.Options{Kernel: "rocket(3) + linear"})),
	} {
		file := saved(m)
		f.Add(file[headerSize : len(file)-sha256.Size])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		file := append(binary.LittleEndian.AppendUint64([]byte("\x89MERCER\n\x01\x00\x00\x00"), uint64(len(body))), body...)
		sum := sha256.Sum256(file)
		m, err := model.Read(t.Context(), bytes.NewReader(append(file, sum[:]...)))
		if err != nil {
			return
		}
		for _, d := range []model.Data{proteins, series} {
			if got, err := m.Predict(t.Context(), d, model.PredictOptions{Nearest: true}); err == nil && len(got) != len(d.IDs) {
				t.Errorf("%d predictions for %d items", len(got), len(d.IDs))
			}
		}
	})
}
