package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/mercer/mercer/internal/testkit"
)

// Each row of the manual's table of limits, just past it.
func TestInputPastALimitIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("this unpacks hundreds of MiB")
	}
	dir := t.TempDir()
	// Frames may be joined, so a few kilobytes stand for as many MiB of a repeated unit as are wanted.
	packer := testkit.Value(zstd.NewWriter(nil))
	expanding := func(start, unit string, mebibytes int) string {
		frame := packer.EncodeAll([]byte(strings.Repeat(unit, 1<<20/len(unit))), nil)
		return string(packer.EncodeAll([]byte(start), nil)) + strings.Repeat(string(frame), mebibytes)
	}
	for name, text := range map[string]string{
		"a.fa":         ">a x\nMKVLAW\n>b y\nPPQEEF\n",
		"long.fa":      ">a\n" + strings.Repeat("L", 100_001),
		"longer.fa":    ">a\n" + strings.Repeat("L", 1_000_001),
		"longest.fa":   ">a\n" + strings.Repeat("L", 8_000_000),
		"a.csv":        "a,1,2,3\nb,3,1,2\n",
		"long.csv":     "a" + strings.Repeat(",1", 100_001),
		"line.zst":     expanding(">a\nL\n>b\n", "L", 1000),
		"header.zst":   expanding(">", "L", 1000),
		"row.zst":      expanding("a", ",1", 1000),
		"channels.zst": expanding("@data\n1", ":1", 1000),
		"items.zst":    expanding("", ">a\nL\n", 1000),
		"labels.zst":   expanding("", "a,x\n", 1000),
		"wrapped.zst":  expanding(">a\n", strings.Repeat("L", 1023)+"\n", 257),
		"matrix.zst":   expanding("1", ",1", 1000),
		"two.fa":       ">a x\n" + strings.Repeat("L", 700) + "\n>b y\nPPQEEF\n",
		"most.fa":      ">a\n" + strings.Repeat("L", 100_000),
		"wide.ts":      "@data\n1,2" + strings.Repeat(":1,2", 599),
		"huge.csv":     "a,1,1e101\nb,1,2\n",
	} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	train := exec.CommandContext(t.Context(), "mercer", "train", "two.fa", "--label-field", "2", "-o", "two.mercer")
	train.Dir = dir
	testkit.Must(t, train.Run())
	for _, c := range []struct{ command, want string }{
		{"gram long.fa", "limit of 100000 for la"},
		{"gram long.fa -k subsequence", "limit of 100000 for subsequence"},
		{"gram longer.fa -k edit", "limit of 1000000 for edit"},
		{"gram longest.fa -k spectrum --memory 40MiB", "over the memory limit"},
		{"gram line.zst --memory 40MiB", "line.zst: the item after that of line 1 needs"},
		{"gram header.zst --memory 40MiB", "header.zst: the first item needs"},
		{"gram row.zst --memory 40MiB", "row.zst: the first item needs"},
		{"gram channels.zst --memory 40MiB", "channels.zst: the first item needs"},
		{"gram items.zst --memory 40MiB", "items.zst: just holding about"},
		{"cv a.fa --labels labels.zst --memory 40MiB", "labels.zst: the table needs"},
		{"gram wrapped.zst --memory 8GiB", "limit of 268435456 letters"},
		{"check --precomputed matrix.zst --memory 40MiB", "too long to read in this memory"},
		{"explain -m two.mercer most.fa", "limit of 67108864 pairs"},
		{"gram wide.ts -k signature(level=2)", "262144"},
		{"gram long.csv -k dtw", "limit of 100000 for dtw"},
		{"gram long.csv -k gak", "limit of 100000 for gak"},
		{"gram long.csv -k msm", "limit of 100000 for msm"},
		{"gram huge.csv", "within 1e100"},
		{"gram a.fa -k spectrum(k=65)", "1 to 64"},
		{"gram a.fa -k mismatch(k=64,m=20)", "would overflow"},
		{"gram a.fa -k subsequence(k=33)", "1 to 32"},
		{"gram a.fa -k gappypair(gap=101)", "0 to 100"},
		{"gram a.fa -k wd(shift=1001)", "0 to 1000"},
		{"gram a.fa -k la(beta=9)", "would overflow"},
		{"gram a.csv -k signature(level=17)", "1 to 16"},
		{"gram a.csv -k rocket(features=1000001)", "1 to 1000000"},
		{"gram a.fa -k la^65", "64"},
		{"gram a.fa -k " + strings.Repeat("exp(", 17) + "la" + strings.Repeat(")", 17), "16"},
		{"gram a.fa -k " + strings.Repeat("la+", 6000) + "la", "16384"},
		{"tune a.fa --label-field 2 -k " + strings.Repeat("[1,2]*", 10) + "la", "1000"},
		{"gram a.fa --shard 1/1000001", "up to 1000000"},
	} {
		cmd := exec.CommandContext(t.Context(), "mercer", strings.Fields(c.command)...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), c.want) {
			t.Errorf("%.60s gave %v and %.200s, want %q", c.command, err, out, c.want)
		}
	}
}
