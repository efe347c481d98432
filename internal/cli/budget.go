package cli

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"github.com/mercer/mercer/model"
)

const (
	// codeBytes of the process are outside the Go runtime's count, and programBytes are
	// taken before any work, with the few MiB that the library does not count.
	codeBytes, programBytes = 18 << 20, 24 << 20
	// leastBudget is the smallest that the whole process can keep.
	leastBudget = 32 << 20
	// liveShare of the rest may be alive, which leaves the collector room to work.
	liveShare = 0.9
)

// budget is the memory of the whole process.
type budget struct {
	// asked is that of the flag, if it was given.
	asked, limit int64
	// spent is what the command holds itself. share of that, such as a given matrix or its
	// cache, would grow with the budget up to whole.
	spent, share, whole float64
}

func (b *budget) start() {
	if b.limit = b.asked; b.limit == 0 {
		b.limit = defaultBudget()
	}
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), max(b.limit, leastBudget)-codeBytes))
}

// defaultBudget leaves more of a machine, which has other work, than of a cgroup.
func defaultBudget() int64 {
	limit := uint64(4 << 30)
	if machine, err := memlimit.FromSystem(); err == nil {
		limit = machine / 2
	}
	if cgroup, err := memlimit.FromCgroup(); err == nil {
		limit = min(limit, cgroup/4*3)
	}
	return int64(limit)
}

func (b *budget) total() float64 { return float64(b.limit) }

func (b *budget) free() float64 {
	return liveShare*(max(b.total(), leastBudget)-programBytes) - b.spent
}

// left returns the bytes that the library may have.
func (b *budget) left() int64 { return int64(max(1, min(b.free(), b.total()))) }

// spend records bytes that the command holds, and reports whether all so far fit.
func (b *budget) spend(bytes float64) bool {
	b.spent += bytes
	return b.free() > 0
}

// spendShare is spend for bytes that would be more under a larger budget, up to whole.
func (b *budget) spendShare(held, whole float64) {
	b.spend(held)
	b.share, b.whole = held, whole
}

// check refuses the work if more has been spent than there is.
func (b *budget) check(work string) error {
	if b.free() > 0 {
		return nil
	}
	return b.refuse(work, 0, "")
}

// refuse says what --memory would leave so many more bytes free.
func (b *budget) refuse(work string, bytes float64, instead string) error {
	const mebibyte = 1 << 20
	others := b.spent - b.share + bytes
	need := (others+min(b.whole, others*wholeShare/(1-wholeShare)))/liveShare + programBytes
	if need <= leastBudget {
		need = bytes + b.whole
	}
	// What is printed must be enough.
	if need *= 1.01; need > 10*mebibyte {
		need = math.Ceil(need/mebibyte) * mebibyte
	}
	return placed{fmt.Errorf("%s needs %s, over the memory limit of %s; raise --memory%s", work, sizeAbove(need), size(b.total()), instead)}
}

// restate puts the library's refusal of memory in terms of the process and its flags.
func (b *budget) restate(err error) error {
	e, ok := errors.AsType[*model.MemoryError](err)
	if !ok {
		return err
	}
	instead := ""
	if e.Landmarks {
		instead += ", or approximate with --landmarks N"
	}
	if e.Instead != "" {
		instead += ", or " + e.Instead
	}
	return b.refuse(e.Work, float64(e.Need), instead)
}

func size(bytes float64) string { return humanize.IBytes(uint64(min(bytes, math.MaxInt64))) }

// sizeAbove is size, rounded up.
func sizeAbove(bytes float64) string {
	for shown := bytes; ; shown = shown*1.002 + 1 {
		if back, err := humanize.ParseBytes(size(shown)); err != nil || float64(back) >= min(bytes, math.MaxInt64/2) {
			return size(shown)
		}
	}
}
