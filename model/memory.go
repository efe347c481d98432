package model

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/kernel"
)

// MemoryError refuses work that cannot fit [Runtime.Memory], before it starts.
type MemoryError struct {
	// Work names it, and Instead, if set, says what else could be done.
	Work, Instead string
	// Need is a budget that would do, and Limit the one given, in bytes.
	Need, Limit int64
	// Landmarks reports that the work would fit with few enough [Options.Landmarks].
	Landmarks bool
}

func (e *MemoryError) Error() string {
	message := fmt.Sprintf("%s needs %s, over the memory limit of %s; raise the limit", e.Work, size(float64(e.Need)), size(float64(e.Limit)))
	if e.Landmarks {
		message += ", or approximate with a few hundred landmarks"
	}
	if e.Instead != "" {
		message += ", or " + e.Instead
	}
	return message
}

func size(bytes float64) string { return humanize.IBytes(uint64(min(bytes, math.MaxInt64))) }

const (
	// slack is not counted, so that a small budget bounds only matrices.
	slack = 4 << 20
	// bytesPerItem covers an item's id and bookkeeping, without its contents.
	bytesPerItem = 320
	// threadShare of a budget is kept for the threads after the first, or what mostThreads
	// need if that is less. No plan, and so no result, depends on how many there are.
	threadShare, mostThreads = 1.0 / 8, 64
)

// ledger divides a budget among the parts of some work.
type ledger struct {
	Runtime
	cost footprint.Cost
}

func (l ledger) with(c footprint.Cost) ledger {
	l.cost = l.cost.Plus(c)
	return l
}

func (l ledger) holding(bytes float64) ledger { return l.with(footprint.Cost{Shared: bytes}) }

// divide returns the bytes for optional indexes, for more threads, and for matrices.
func (l ledger) divide() (optional, threads, room float64) {
	free := float64(l.memory()) + slack - l.cost.Shared - l.cost.Scratch
	if l.cost.Optional <= free/2 {
		optional = l.cost.Optional
	}
	threads = max(0, min(mostThreads*l.cost.Scratch, threadShare*free))
	return optional, threads, min(float64(l.memory()), free-optional-threads)
}

func (l ledger) room() float64 {
	_, _, room := l.divide()
	return room
}

// leaving returns the ledger after matrices of so many bytes, which fit, were set aside.
func (l ledger) leaving(bytes float64) spending {
	optional, threads, room := l.divide()
	fitting := 1 + (threads+max(0, room-bytes))/max(1, l.cost.Scratch)
	l.Threads = int(min(float64(parallel.Threads(l.Threads)), fitting))
	return spending{l.Runtime, int64(math.Ceil(optional)) + 1}
}

// refusal returns nil if matrices of so many bytes fit, and else the error to complete.
func (l ledger) refusal(bytes float64, work string, items int) *MemoryError {
	if bytes <= l.room() {
		return nil
	}
	need := l.cost.Shared + l.cost.Scratch - slack + (l.cost.Optional+bytes)/(1-threadShare)
	return &MemoryError{Work: work + " on " + english.Plural(items, "item", ""), Need: int64(min(max(need, bytes)+1, 1<<62)), Limit: l.memory()}
}

// afford refuses work whose matrices do not fit.
func (l ledger) afford(bytes float64, work string, items int, instead string) error {
	if e := l.refusal(bytes, work, items); e != nil {
		e.Instead = instead
		return e
	}
	return nil
}

// spending is a Runtime held to the threads and indexes that fit.
type spending struct {
	Runtime
	optional int64
}

func (s spending) stage(name string) kernel.Options {
	opts := s.Runtime.stage(name)
	opts.Memory = s.optional
	return opts
}

func shapeOf(items []*item) (s footprint.Shape) {
	for _, x := range items {
		s.Add(len(x.Letters) + x.Series.Len()*len(x.Series))
	}
	return s
}

// weight returns the bytes that items take. Series are shared with the caller, unless copied.
func (f form) weight(s footprint.Shape, copied bool) float64 {
	switch {
	case f.Kind == Sequences:
		return bytesPerItem*s.Count + s.Total
	case copied || f.ZNormalize:
		return (bytesPerItem+24*float64(f.Channels))*s.Count + 8*s.Total
	}
	return bytesPerItem * s.Count
}

// tileCost is that of a thread's own copy of a block of values.
func tileCost(rows, columns footprint.Shape) footprint.Cost {
	const tileColumns = 8192
	return footprint.Cost{Scratch: 8 * rows.Block().Count * min(columns.Count, tileColumns)}
}
