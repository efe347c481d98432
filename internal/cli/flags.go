package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/suggest"
)

// setter is a flag whose value is checked as it is read. It shows no default.
type setter func(text string) error

func (s setter) Set(text string) error { return s(text) }
func (setter) String() string          { return "" }
func (setter) Type() string            { return "value" }

func wholeNumber(target *int, low, high int) setter {
	return func(text string) (err error) {
		if *target, err = strconv.Atoi(text); err != nil || *target < low || *target > high {
			return fmt.Errorf("it must be a whole number from %d to %d", low, high)
		}
		return nil
	}
}

func count(target *int) setter { return wholeNumber(target, 1, math.MaxInt32) }

func positive(target *float64) setter {
	return func(text string) (err error) {
		if *target, err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || !(*target > 0) || math.IsInf(*target, 0) {
			return errors.New("it must be a positive number")
		}
		return nil
	}
}

func byteSize(target *int64) setter {
	return func(text string) error {
		size, err := humanize.ParseBytes(text)
		if err != nil || size == 0 || size > math.MaxInt64 {
			return errors.New("it must be a size such as 512MiB or 4GiB")
		}
		*target = int64(size)
		return nil
	}
}

// name reads one of a set of names. auto and none mean the library's default.
func name[T ~string](target *T, what string, known ...T) setter {
	return func(text string) error {
		if *target = T(strings.ToLower(text)); *target == "auto" || *target == "none" {
			*target = ""
		}
		if *target == "" || slices.Contains(known, *target) {
			return nil
		}
		var names []string
		for _, k := range known {
			names = append(names, string(k))
		}
		return suggest.Unknown(what, text, append(names, "auto"))
	}
}

// parseFlags is flags.Parse, with the nearest name for a mistyped flag.
func parseFlags(flags *pflag.FlagSet, args []string) error {
	unknown := func(typed string) error {
		var names []string
		flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		typed, _, _ = strings.Cut(typed, "=")
		return suggest.Unknown("flag", typed, names)
	}
	// With one dash, -output would pass for -o utput.
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if long, _, _ := strings.Cut(args[i], "="); strings.HasPrefix(long, "-") && flags.Lookup(long[1:]) != nil {
			return unknown(args[i])
		}
		if long, ok := strings.CutPrefix(args[i], "--"); ok && flags.Lookup(long) != nil && flags.Lookup(long).NoOptDefVal == "" {
			i++ // its value may look like anything
		}
	}
	err := flags.Parse(args)
	switch missing, ok := errors.AsType[*pflag.NotExistError](err); {
	case !ok:
		return err
	case missing.GetSpecifiedShortnames() == "":
		return unknown("--" + missing.GetSpecifiedName())
	case len(missing.GetSpecifiedShortnames()) > 2:
		return unknown("-" + missing.GetSpecifiedShortnames())
	}
	return err
}

// part is one of several pieces of some work, counted from 0. The zero value is the whole.
type part struct{ index, count int }

// maxParts is far above the jobs of any cluster.
const maxParts = 1_000_000

func (p *part) set(text string) error {
	index, count, _ := strings.Cut(text, "/")
	if wholeNumber(&p.count, 1, maxParts)(count) != nil || wholeNumber(&p.index, 1, p.count)(index) != nil {
		return fmt.Errorf("it must be I/N, with I from 1 to N and N up to %d", maxParts)
	}
	p.index--
	return nil
}

// of returns its equal share of the places 0 to n-1.
func (p part) of(n int) (from, to int) {
	if p.count == 0 {
		return 0, n
	}
	return p.index * n / p.count, (p.index + 1) * n / p.count
}
