package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/mercer/mercer/internal/atomicfile"
	"github.com/mercer/mercer/model"
)

// app is one run of a command: its streams, its shared flags and its messages.
type app struct {
	stdin, stdout, stderr *os.File

	output          string
	threads         int
	seed            uint64
	quiet, wantHelp bool

	budget budget

	// written are the complete outputs that still lack their names.
	written []*atomicfile.File

	usedStdin bool
	// origins says where each item of the data in hand came from, after skipped
	// earlier ones.
	origins []origin
	skipped int

	// mu guards what an interrupt must tidy.
	mu sync.Mutex
	// cleanups remove unfinished and temporary files.
	cleanups []func()
	finished bool
	bar      *progressbar.ProgressBar
	stage    string
}

// maxThreads is far above any machine, and below what would exhaust one.
const maxThreads = 4096

func (a *app) declareShared(flags *pflag.FlagSet) {
	if flags.Lookup("output") == nil {
		flags.StringVarP(&a.output, "output", "o", "", "write to `FILE` in place of standard output")
	}
	flags.VarP(wholeNumber(&a.threads, 0, maxThreads), "threads", "j", "compute on `N` threads (default all cores)")
	flags.Var(byteSize(&a.budget.asked), "memory", "keep the process within `SIZE` (default half of the machine's, or 3/4 of its cgroup's if less)")
	flags.Uint64Var(&a.seed, "seed", 0, "seed `N` for folds, landmarks and clustering")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "print no progress, notes or warnings")
	flags.BoolVarP(&a.wantHelp, "help", "h", false, "print this help")
}

func (a *app) start() {
	if a.threads > 0 {
		runtime.GOMAXPROCS(min(a.threads, runtime.GOMAXPROCS(0)))
	}
	if a.budget.start(); a.budget.total() < leastBudget {
		a.note("warning: the program itself takes up to " + size(leastBudget) + ", so a smaller --memory bounds only matrices")
	}
}

// finish removes unfinished files and the progress bar, and allows no more of either.
func (a *app) finish() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.finished = true
	a.clearBar()
	for _, cleanup := range a.cleanups {
		cleanup()
	}
}

// atExit has finish run a cleanup. It fails if that is too late.
func (a *app) atExit(cleanup func()) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.cleanups = append(a.cleanups, cleanup); a.finished {
		cleanup()
		return errors.New("interrupted")
	}
	return nil
}

func (a *app) plan(message string) {
	a.note("plan: " + message + "; --memory is " + size(a.budget.total()))
}

func (a *app) runtime() model.Runtime {
	r := model.Runtime{Threads: a.threads, Memory: a.budget.left(), Plan: a.plan, Warn: func(message string) { a.note("warning: " + message) }}
	if !a.quiet && isTerminal(a.stderr) {
		r.Progress = a.progress
	}
	return r
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// note tells the user something that is not a result.
func (a *app) note(message string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.quiet && !a.finished {
		a.clearBar()
		fmt.Fprintln(a.stderr, message)
	}
}

func (a *app) progress(stage string, done, total int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.finished || (a.bar == nil && done == total) {
		return
	}
	if a.bar == nil || stage != a.stage {
		a.clearBar()
		a.stage, a.bar = stage, progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription(stage),
			progressbar.OptionSetPredictTime(true), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(), progressbar.OptionSetWidth(30))
	}
	// A bar that cannot be drawn is no reason to stop.
	if _ = a.bar.Set64(done); done == total {
		a.clearBar()
	}
}

func (a *app) clearBar() {
	if a.bar != nil {
		_ = a.bar.Clear()
		a.bar = nil
	}
}
