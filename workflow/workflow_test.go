//go:build unix

// Package workflow_test runs the Snakemake workflow on local cores.
package workflow_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mercer/mercer/internal/testkit"
)

// killer stands in for mercer. While the file "kill" exists, it starts the third shard
// on input that never comes, and kills it.
const killer = `#!/bin/sh
echo "$*" >>calls
case "$*" in *"--shard 3/4"*)
	if rm kill 2>/dev/null; then
		mkfifo stalled
		shift 2
		./mercer gram stalled "$@" &
		exec 3>stalled
		kill -KILL $!
		wait $!
		exit
	fi
esac
exec ./mercer "$@"
`

func TestWorkflowEqualsOneProcessEvenAfterAKill(t *testing.T) {
	if _, err := exec.LookPath("snakemake"); err != nil {
		t.Skip("snakemake is not installed")
	}
	dir, root := t.TempDir(), testkit.Root()
	run := func(name string, args ...string) ([]byte, error) {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir = dir
		return cmd.CombinedOutput()
	}
	must := func(out []byte, err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	read := func(name string) []byte { return testkit.Value(os.ReadFile(filepath.Join(dir, name))) }
	must(run("go", "build", "-C", root, "-o", filepath.Join(dir, "mercer"), "./cmd/mercer"))
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "killer"), []byte(killer), 0o700))

	const kernel = "0.5*la + spectrum(k=2)"
	train, queries := filepath.Join(root, "testdata", "proteins.train.fa"), filepath.Join(root, "testdata", "proteins.test.fa")
	must(run("./mercer", "gram", train, "-k", kernel, "-o", "kernel.npy"))
	must(run("./mercer", "train", train, "-k", kernel, "--label-field", "2", "-o", "model"))
	must(run("./mercer", "predict", "-m", "model", queries, "-o", "predictions.tsv"))
	workflow := func(results string) ([]byte, error) {
		return run("snakemake", "-s", filepath.Join(root, "workflow", "Snakefile"), "--cores", "2", "--keep-going", "--rerun-incomplete", "--config",
			"train="+train, "queries="+queries, "kernel="+kernel, "shards=4", "pieces=3", "mercer=./killer", "results="+results)
	}

	must(workflow("undisturbed"))
	testkit.Must(t, os.Remove(filepath.Join(dir, "calls")))
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "kill"), nil, 0o600))
	if out, err := workflow("killed"); err == nil || len(testkit.Value(filepath.Glob(filepath.Join(dir, "killed", "shards", "*-of-4")))) != 3 {
		t.Fatalf("want a failure that leaves three shards, got %v\n%s", err, out)
	}
	must(workflow("killed"))
	if computed := strings.Count(string(read("calls")), "gram "); computed != 5 {
		t.Errorf("%d shard jobs ran; only the killed one should run twice", computed)
	}
	for _, results := range []string{"undisturbed", "killed"} {
		for _, name := range []string{"kernel.npy", "predictions.tsv"} {
			if !bytes.Equal(read(filepath.Join(results, name)), read(name)) {
				t.Errorf("%s of the %s run differs from that of one process", name, results)
			}
		}
	}
}
