package model

import (
	"cmp"

	"github.com/mercer/mercer/kernel"
)

// Runtime says how work is done and reported. The zero value is usable.
type Runtime struct {
	// Threads is the most goroutines to compute on; 0 means GOMAXPROCS.
	Threads int
	// Memory is the most bytes that the work keeps alive, beside the caller's [Data] and a few
	// MiB; 0 means 4 GiB. Work that cannot fit is refused with a [MemoryError]. To hold the
	// garbage collector to a limit too, see [runtime/debug.SetMemoryLimit].
	Memory int64
	// Progress is told how much of each stage is done. Calls do not overlap.
	Progress func(stage string, done, total int64)
	// Warn is given one message for each kind of oddity that did not stop the work.
	Warn func(message string)
	// Plan is told how the work will keep within Memory.
	Plan func(message string)
}

func (r Runtime) warn(message string) {
	if r.Warn != nil {
		r.Warn(message)
	}
}

func (r Runtime) plan(message string) {
	if r.Plan != nil {
		r.Plan(message)
	}
}

// withoutRepeats returns a runtime that says nothing twice.
func (r Runtime) withoutRepeats() Runtime {
	said := map[string]bool{}
	once := func(say func(string)) func(string) {
		return func(message string) {
			if !said[message] {
				said[message] = true
				say(message)
			}
		}
	}
	r.Warn, r.Plan = once(r.warn), once(r.plan)
	return r
}

func (r Runtime) memory() int64 { return cmp.Or(r.Memory, 4<<30) }

// stage returns the options of one stage of the work.
func (r Runtime) stage(name string) kernel.Options {
	opts := kernel.Options{Threads: r.Threads}
	if r.Progress != nil {
		opts.Progress = func(done, total int64) { r.Progress(name, done, total) }
	}
	return opts
}
