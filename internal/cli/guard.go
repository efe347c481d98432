package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/mercer/mercer/internal/textfile"
)

// The most bytes that are in use, while a file is read, for each of its bytes.
const bytesPerModelByte, bytesPerTableByte = 5, 16

// counted is a file that knows how far it has been read, even if it is a pipe.
type counted struct {
	file  *os.File
	count int64
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.file.Read(p)
	c.count += int64(n)
	return n, err
}

// guarded is a file that fails rather than give more at one go than the budget can take.
type guarded struct {
	raw              *counted
	contents         io.Reader
	budget           *budget
	work             string
	perByte, perCell float64
	// given is the bytes of contents read; held of them are still in use, and cost so much.
	given, held, cost float64
	// after is the line of the last item that was read whole.
	after int
}

func (b *budget) guard(f *os.File, work string, perByte float64) *guarded {
	raw := &counted{file: f}
	return &guarded{raw: raw, contents: raw, budget: b, work: work, perByte: perByte}
}

// guardUnpacked guards what a file expands to, which its size does not bound.
func (b *budget) guardUnpacked(f *os.File, work string, perByte float64) (g *guarded, err error) {
	g = b.guard(f, work, perByte)
	g.contents, err = textfile.Unpack(g.raw)
	return g, err
}

// release records that the text up to the end of an item is no longer in use.
func (g *guarded) release(line int) { g.held, g.cost, g.after = 0, 0, line }

func (g *guarded) Read(p []byte) (int, error) {
	// Readers look this far ahead anyway.
	const buffered = 2 << 20
	if g.held > buffered && g.cost > max(g.budget.free(), liveShare*g.budget.total()/2) {
		return 0, g.refusal()
	}
	n, err := g.contents.Read(p)
	g.given, g.held, g.cost = g.given+float64(n), g.held+float64(n), g.cost+g.perByte*float64(n)
	if g.perCell > 0 {
		for _, separator := range []byte("\t;,: ") {
			g.cost += g.perCell * float64(bytes.Count(p[:n], []byte{separator}))
		}
	}
	return n, err
}

// refusal supposes that the rest of the file is needed too. Only of a plain file is that known.
func (g *guarded) refusal() error {
	work, unread, bound := g.work, 0.0, " to at least that"
	if g.after > 0 {
		work = fmt.Sprintf("the item after that of line %d", g.after)
	}
	if info, err := g.raw.file.Stat(); err == nil && info.Mode().IsRegular() {
		expansion := g.given / float64(g.raw.count)
		if unread = max(0, float64(info.Size()-g.raw.count)) * max(1, expansion); expansion <= 1 {
			bound = ""
		}
	}
	return g.budget.refuse(work, g.cost*(1+unread/g.held), bound)
}
