package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mercer/mercer/internal/testkit"
)

// Each row of the manual's table of limits, just past it.
func TestInputPastALimitIsRefused(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.fa":       ">a x\nMKVLAW\n>b y\nPPQEEF\n",
		"long.fa":    ">a\n" + strings.Repeat("L", 100_001),
		"longer.fa":  ">a\n" + strings.Repeat("L", 1_000_001),
		"longest.fa": ">a\n" + strings.Repeat("L", 8_000_000),
		"a.csv":      "a,1,2,3\nb,3,1,2\n",
		"long.csv":   "a" + strings.Repeat(",1", 100_001),
		"huge.csv":   "a,1,1e101\nb,1,2\n",
	} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for _, c := range []struct{ command, want string }{
		{"gram long.fa", "limit of 100000 for la"},
		{"gram long.fa -k subsequence", "limit of 100000 for subsequence"},
		{"gram longer.fa -k edit", "limit of 1000000 for edit"},
		{"gram longest.fa -k spectrum --memory 40MiB", "over the memory limit"},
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
