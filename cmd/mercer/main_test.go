package main

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/internal/testkit"
)

func TestMain(m *testing.M) {
	// The race detector otherwise sleeps for a second at every exit. Scripts inherit this.
	_ = os.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"mercer": main, "measured": measured})
}

func run(t *testing.T, dir string) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			return os.CopyFS(filepath.Join(env.WorkDir, "testdata"), os.DirFS(filepath.Join(testkit.Root(), "testdata")))
		},
		Condition: func(name string) (bool, error) {
			if name != "avx512" {
				return false, errors.New("unknown condition")
			}
			return simd.AVX512, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "near": near},
	})
}

func TestScripts(t *testing.T) { run(t, "testdata") }

// TestManual runs every console block of the README and of docs/.
func TestManual(t *testing.T) {
	if testing.Short() {
		t.Skip("the scripts run the same commands")
	}
	scripts := t.TempDir()
	pages := append(testkit.Value(filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md"))), filepath.Join(testkit.Root(), "README.md"))
	for _, page := range pages {
		var script string
		for _, line := range regexp.MustCompile(`(?m)^(?:\$ |go run \./cmd/)(mercer .*)$`).FindAllStringSubmatch(string(testkit.Value(os.ReadFile(page))), -1) {
			for command := range strings.SplitSeq(line[1], " | ") {
				script += "exec " + strings.TrimPrefix(command, "go run ./cmd/") + "\nstdin stdout\n"
			}
		}
		if script != "" {
			testkit.Must(t, os.WriteFile(filepath.Join(scripts, filepath.Base(page)+".txtar"), []byte(script), 0o600))
		}
	}
	run(t, scripts)
}

// status runs mercer and requires an exit status, a message, and no result:
//
//	status CODE PATTERN ARGUMENT...
func status(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("mercer", args[2:]...)
	if err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if !regexp.MustCompile(args[1]).MatchString(ts.ReadFile("stderr")) || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want only a message that matches %s", args[1])
	}
}

// near compares two tables, whose numbers may differ by a tolerance:
//
//	near TOLERANCE FILE FILE
func near(ts *testscript.TestScript, _ bool, args []string) {
	tolerance, err := strconv.ParseFloat(args[0], 64)
	ts.Check(err)
	got, want := strings.Fields(ts.ReadFile(args[1])), strings.Fields(ts.ReadFile(args[2]))
	if len(got) != len(want) || len(got) == 0 {
		ts.Fatalf("%d cells, want %d", len(got), len(want))
	}
	for i, cell := range got {
		g, errG := strconv.ParseFloat(cell, 64)
		w, errW := strconv.ParseFloat(want[i], 64)
		if cell != want[i] && (errG != nil || errW != nil || !(math.Abs(g-w) <= tolerance)) {
			ts.Fatalf("cell %d is %s, want %s", i, cell, want[i])
		}
	}
}
