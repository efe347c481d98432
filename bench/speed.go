package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/mercer/mercer/internal/matrixfile"
)

// errAbsent, which leaves a process as absentStatus, means that a peer is not installed.
var errAbsent = errors.New("not installed")

const absentStatus = 3

// speed runs each side of each row in a process of its own, so that peak memory
// is its alone. The sides take turns, so that both meet the same noise.
func speed(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("speed", flag.ContinueOnError)
	runs := flags.Int("runs", 3, "runs of each side, of which the median counts")
	threads := flags.Int("j", runtime.GOMAXPROCS(0), "threads for each side")
	alone := flags.Bool("alone", false, "run no peer")
	gain := flags.Bool("gain", false, "let mercer on one thread be the peer")
	kept := flags.String("keep", "", "keep prepared matrices and models in this directory for later runs")
	if err := flags.Parse(args); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "mercer-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	dir := cmp.Or(*kept, scratch)
	err = os.MkdirAll(dir, 0o750)
	fmt.Println("row\tmercer s\tMiB\tpeer\tpeer s\tMiB\tratio\tresults")
	for _, r := range rows() {
		if err == nil && chosen(flags.Args(), r.name) {
			peer := contender{"peer", *threads}
			if *gain {
				r.peerName, peer = "one thread", contender{"mercer", 1}
			}
			err = r.measure(ctx, dir, max(1, *runs), contender{"mercer", *threads}, peer, *alone)
		}
	}
	return err
}

// contender is a side of a row, on so many threads.
type contender struct {
	side    string
	threads int
}

type measurement struct {
	seconds []float64
	peak    int64
}

func (m measurement) median() float64 {
	return slices.Sorted(slices.Values(m.seconds))[len(m.seconds)/2]
}

func (r row) measure(ctx context.Context, dir string, runs int, mercer, peer contender, alone bool) error {
	var ours, theirs measurement
	run := func(c contender, m *measurement) error {
		out, state, err := self(ctx, c.threads, "side", r.name, c.side, dir)
		if err != nil {
			return err
		}
		seconds, err := strconv.ParseFloat(out, 64)
		m.seconds, m.peak = append(m.seconds, seconds), max(m.peak, peakBytes(state))
		return err
	}
	if r.prepare != nil {
		if err := run(contender{"prepare", runtime.GOMAXPROCS(0)}, &measurement{}); err != nil {
			return err
		}
	}
	for range runs {
		if err := run(mercer, &ours); err != nil {
			return err
		}
		if alone {
			continue
		}
		err := run(peer, &theirs)
		if alone = errors.Is(err, errAbsent); err != nil && !alone {
			return err
		}
	}
	fmt.Printf("%s\t%.3g\t%d\t%s\t", r.name, ours.median(), ours.peak>>20, r.peerName)
	if alone {
		fmt.Println("not run")
		return nil
	}
	var verdict string
	var err error
	if peer.side != mercer.side {
		verdict, _, err = self(ctx, mercer.threads, "compare", r.name, dir)
	}
	fmt.Printf("%.3g\t%d\t%.3g\t%s\n", theirs.median(), theirs.peak>>20, theirs.median()/ours.median(), verdict)
	return err
}

// self runs this program again and returns what it printed.
func self(ctx context.Context, threads int, args ...string) (string, *os.ProcessState, error) {
	program, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = os.Environ()
	for _, name := range []string{"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"} {
		cmd.Env = append(cmd.Env, name+"="+strconv.Itoa(threads))
	}
	out, err := output(cmd)
	return out, cmd.ProcessState, err
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); errors.Is(err, exec.ErrNotFound) || (ok && failed.ExitCode() == absentStatus) {
		err = errAbsent
	} else if ok {
		err = fmt.Errorf("%s: %w: %s", strings.Join(cmd.Args, " "), err, failed.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}

func findRow(name string) row {
	all := rows()
	return all[slices.IndexFunc(all, func(r row) bool { return r.name == name })]
}

// runSide takes a row, a side and a directory. It prints the side's seconds and
// leaves its result in the directory.
func runSide(ctx context.Context, args []string) error {
	r, t := findRow(args[0]), trial{ctx, args[2], filepath.Join(args[2], args[1]+".npy")}
	seconds, err := map[string]side{"prepare": r.prepare, "mercer": r.mercer, "peer": r.peer}[args[1]](t)
	fmt.Println(seconds)
	return err
}

func readMatrix(path string) (*mat.Dense, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := matrixfile.Read(f, 0)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	return m.Block(context.Background(), 0, m.Height)
}

// compare takes a row and a directory, and judges the results left there.
func compare(_ context.Context, args []string) error {
	ours, err := readMatrix(filepath.Join(args[1], "mercer.npy"))
	if err != nil {
		return err
	}
	theirs, err := readMatrix(filepath.Join(args[1], "peer.npy"))
	if err != nil {
		return err
	}
	a, b := ours.RawMatrix().Data, theirs.RawMatrix().Data
	if len(a) != len(b) {
		return fmt.Errorf("%d results against %d", len(a), len(b))
	}
	verdict, agreed := findRow(args[0]).judge(a, b)
	if fmt.Println(verdict); !agreed {
		return errors.New("the results disagree: " + verdict)
	}
	return nil
}

// judge compares the results of mercer and a peer.
type judge func(ours, theirs []float64) (verdict string, agreed bool)

// within allows a difference of a share of the peer's value, or of the floor if
// that is larger. The peer marks with NaN what it defines differently.
func within(share, floor float64) judge {
	return func(ours, theirs []float64) (string, bool) {
		worst, compared := 0.0, 0
		for i, want := range theirs {
			if !math.IsNaN(want) {
				worst, compared = max(worst, math.Abs(ours[i]-want)/max(math.Abs(want), floor, 1e-300)), compared+1
			}
		}
		return fmt.Sprintf("differ by %.1g", worst), worst <= share && compared > len(theirs)/2
	}
}

// atLeast holds where ours sums over all that the peer takes the best of.
func atLeast(ours, theirs []float64) (string, bool) {
	for i, v := range theirs {
		if ours[i] < v {
			return fmt.Sprintf("%v is below %v", ours[i], v), false
		}
	}
	return "never below the best alignment", slices.Max(theirs) > 0
}

// moreOften compares results that are 1 for a right label and 0 for a wrong one.
func moreOften(ours, theirs []float64) (string, bool) {
	a, b := stat.Mean(ours, nil), stat.Mean(theirs, nil)
	return fmt.Sprintf("accuracy %.3f against %.3f", a, b), a > b
}
