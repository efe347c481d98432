package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"

	"github.com/mercer/mercer/internal/cli"
	"github.com/mercer/mercer/internal/testkit"
)

// measured is the command, followed by Linux's account of its memory.
func measured() {
	code := cli.Main()
	status, _ := os.ReadFile("/proc/self/status")
	fmt.Fprintln(os.Stderr, string(status))
	os.Exit(code)
}

func TestCommandsKeepTheirBudgetOrNameOneThatDoes(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); testing.Short() || runtime.GOOS != "linux" || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the peak of long runs is read from Linux, and the race detector adds to it")
	}
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	// The matrix of the largest takes 70 MiB, and each thread that spreads the genomes 32 MiB.
	for name, set := range map[string]struct {
		letters       string
		count, length int
	}{"large.fa": {"ACDEFGHIKLMNPQRSTVWY", 3000, 12}, "small.fa": {"ACDEFGHIKLMNPQRSTVWY", 1000, 12}, "genomes.fa": {"ACGT", 12, 20_000}} {
		var text []byte
		for i := range set.count {
			text = fmt.Appendf(text, ">s%d c%d\n%s", i, i%2, []string{"WWC", "HHM"}[i%2])
			for range set.length {
				text = append(text, set.letters[random.IntN(len(set.letters))])
			}
			text = append(text, '\n')
		}
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	run := func(command, budget string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "measured", append(strings.Fields(command), "--memory", budget, "-j", "8")...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		peak := testkit.Value(strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindStringSubmatch(string(out))[1], 64))
		if t.Logf("%s: %.0f MiB of %s", command, peak/1024, budget); 1024*peak > 1.15*float64(testkit.Value(humanize.ParseBytes(budget))) {
			t.Errorf("%s took %.0f MiB of %s", command, peak/1024, budget)
		}
		return string(out), err
	}
	for _, command := range []string{
		"train large.fa --label-field 2 -o m", "predict -m m large.fa -o out", "eval -m m large.fa", "gram large.fa -k spectrum -o k.npy",
		"gram large.fa -k spectrum --shard 1/1 -o shard", "merge shard -o k.npy", "train large.fa --label-field 2 -k spectrum --precomputed k.npy -o m",
		"cv large.fa --label-field 2 -k spectrum", "pca large.fa --landmarks 100 -o out",
	} {
		if out, err := run(command, "48MiB"); err != nil {
			t.Errorf("%s: %v\n%s", command, err, out)
		}
	}
	for _, command := range []string{"train small.fa --label-field 2 --learner ridge -k spectrum -o m", "check small.fa", "pca large.fa --landmarks 600 -o out", "gram genomes.fa -o out"} {
		out, _ := run(command, "34MiB")
		needed := regexp.MustCompile(`needs (\d+ MiB), over the memory limit`).FindStringSubmatch(out)
		if needed == nil {
			t.Fatalf("%s was not refused:\n%s", command, out)
		}
		if out, err := run(command, needed[1]); err != nil {
			t.Errorf("%s in the %s that it asked for: %v\n%s", command, needed[1], err, out)
		}
	}
}
