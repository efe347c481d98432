// Package cli is the mercer command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/model"
)

// command is one verb of the command line.
type command struct {
	name, arguments, summary string
	// help describes the output, and example is a line to copy.
	help, example string
	// setup declares the flags and returns the work.
	setup func(a *app, flags *pflag.FlagSet) func(ctx context.Context, args []string) error
}

func commands() []command {
	return []command{
		trainCommand(), predictCommand(), evalCommand(), cvCommand(), tuneCommand(), explainCommand(),
		gramCommand(), mergeCommand(), checkCommand(), pcaCommand(), clusterCommand(),
		infoCommand(), kernelsCommand(), completionCommand(),
	}
}

// usageError is a wrong command line, as opposed to a failure.
type usageError struct{ error }

func usage(message string) error { return usageError{errors.New(message)} }

// Main runs the process's command line and returns its exit status.
func Main() int {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	// A closed pipe then comes back as an error, and unfinished files are removed.
	signal.Ignore(syscall.SIGPIPE)
	signals, done := make(chan os.Signal, 1), make(chan error, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() { done <- a.commit(a.run(ctx, os.Args[1:])) }()

	var err error
	select {
	case err = <-done:
	case <-signals:
		// The work may be blocked on input, so it is not waited for.
		err = errors.New("interrupted")
	}
	a.finish()
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	}
	fmt.Fprintln(a.stderr, "mercer:", err)
	_, wrongUsage := errors.AsType[usageError](err)
	if _, wrongOption := errors.AsType[*model.OptionError](err); wrongUsage || wrongOption {
		return 2
	}
	return 1
}

func (a *app) run(ctx context.Context, args []string) error {
	switch {
	case len(args) == 0:
		return usage("no command given\n\n" + strings.TrimSpace(overview()))
	case args[0] == "--version" || args[0] == "version":
		return a.print("mercer " + version() + "\n")
	case slices.Contains([]string{"help", "-h", "--help"}, args[0]):
		if len(args) == 1 || slices.Contains([]string{"help", "version", "-h", "--help"}, args[1]) {
			return a.print(overview())
		}
		args = []string{args[1], "--help"}
	}
	if strings.HasPrefix(args[0], "-") {
		return usageError{fmt.Errorf("%w\nother flags go after the command; see: mercer help", suggest.Unknown("flag", args[0], []string{"--help", "--version"}))}
	}
	names := []string{"help", "version"}
	for _, c := range commands() {
		if names = append(names, c.name); c.name == args[0] {
			return a.runCommand(ctx, c, args[1:])
		}
	}
	return usageError{suggest.Unknown("command", args[0], names)}
}

func (a *app) runCommand(ctx context.Context, c command, args []string) error {
	flags, work := c.declare(a)
	if err := parseFlags(flags, args); err != nil {
		return usageError{fmt.Errorf("%w\nsee: mercer help %s", err, c.name)}
	}
	if a.wantHelp {
		return a.print(c.manual(flags))
	}
	a.start()
	return a.locate(work(ctx, flags.Args()))
}

func (c command) declare(a *app) (*pflag.FlagSet, func(context.Context, []string) error) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	work := c.setup(a, flags)
	a.declareShared(flags)
	return flags, work
}
