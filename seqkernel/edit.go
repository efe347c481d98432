package seqkernel

// Levenshtein distance by the bit-parallel method of Myers (1999), in blocks of
// 64 rows: time O(nm / 64) for a pair.

import (
	"context"
	"fmt"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/kernel"
)

// MaxEditLength is the longest sequence that [Edit] accepts.
const MaxEditLength = 1_000_000

// Edit returns the least number of insertions, deletions and substitutions that
// turn one sequence into another. It is a distance, not a kernel; package
// distkernel makes kernels of it. A letter outside the alphabet equals itself.
func Edit(a alphabet.Alphabet) (kernel.Kernel[seq.Sequence], error) {
	letters, err := newCoder(a)
	if err != nil {
		return nil, fmt.Errorf("edit: %w", err)
	}
	next := letters.size
	for l := len(letters.codes) - 1; l >= 0; l-- {
		if letters.codes[l] != outside {
			continue
		}
		if small := lower(byte(l)); int(small) != l && !a.IsCased() {
			letters.codes[l] = letters.codes[small]
			continue
		}
		letters.codes[l] = byte(next)
		next++
	}
	return coded{letters, edit{}, MaxEditLength}, nil
}

type edit struct{}

func (edit) prepare(_ context.Context, columns [][]byte, _ kernel.Options) (filler, error) {
	return func(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
		for i, x := range rows {
			p := newPattern(x)
			for j, z := range tileOf(columns, dst, first) {
				if err := ctx.Err(); err != nil {
					return err
				}
				dst.Set(i, j, float64(p.distance(z)))
			}
		}
		return nil
	}, nil
}

// pattern holds, for each letter, a bit for each place where it occurs.
type pattern struct {
	length int
	places [256][]uint64
	// rises and falls mark where a column's distance goes up or down by one.
	rises, falls []uint64
}

func newPattern(x []byte) *pattern {
	blocks := (len(x) + 63) / 64
	p := &pattern{length: len(x), rises: make([]uint64, blocks), falls: make([]uint64, blocks)}
	for i, letter := range x {
		if p.places[letter] == nil {
			p.places[letter] = make([]uint64, blocks)
		}
		p.places[letter][i/64] |= 1 << (i % 64)
	}
	nowhere := make([]uint64, blocks)
	for letter, places := range p.places {
		if places == nil {
			p.places[letter] = nowhere
		}
	}
	return p
}

func (p *pattern) distance(z []byte) int {
	if p.length == 0 {
		return len(z)
	}
	for b := range p.rises {
		p.rises[b], p.falls[b] = ^uint64(0), 0
	}
	distance, last := p.length, uint(p.length-1)%64
	for _, letter := range z {
		// The steps from the last column to this one; along the top they are all +1.
		var up, down uint64 = 1 << 63, 0
		for b, equal := range p.places[letter] {
			carryUp, carryDown := up>>63, down>>63
			rises, falls := p.rises[b], p.falls[b]
			vertical := equal | falls
			equal |= carryDown
			horizontal := ((equal & rises) + rises) ^ rises | equal
			up, down = falls|^(horizontal|rises), rises&horizontal
			shiftedUp := up<<1 | carryUp
			p.rises[b], p.falls[b] = down<<1|carryDown|^(vertical|shiftedUp), shiftedUp&vertical
		}
		distance += int(up>>last&1) - int(down>>last&1)
	}
	return distance
}
