package seqkernel

import (
	"context"
	"errors"

	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// maxTableBytes bounds a table.
const maxTableBytes = 256 << 20

// Table holds weighted sums of a k-mer kernel's values as a weight for each
// word, so that their cost does not depend on the number of sequences summed.
type Table struct {
	letters *coder
	add     func(sums []float64, x []byte)
	values  float64
}

// NewTable tabulates, for each f, the sum of weights[f][s] k(x, others[s]). k is
// a [Spectrum], [Mismatch], [Gapped] or [GappyPair] kernel. For any other, and if
// the table might pass 256 MiB or opts.Memory, the error is [errors.ErrUnsupported].
func NewTable(ctx context.Context, k kernel.Kernel[seq.Sequence], others []seq.Sequence, weights [][]float64, opts kernel.Options) (*Table, error) {
	for _, w := range weights {
		if err := checkWeighted(true, others, w); err != nil {
			return nil, err
		}
	}
	c, _ := k.(coded)
	t, err := &Table{letters: c.coder}, errors.ErrUnsupported
	switch m := c.method.(type) {
	case gappyPair:
		err = t.setMasked(ctx, m.vocabularies(), c.encodeAll(others), weights, opts)
	case *hamming:
		if m.words == nil {
			break
		}
		columns := m.strands(c.encodeAll(others))
		if len(m.words.masks) > 1 && m.spreader != nil && tableFits(float64(len(weights)<<(m.k*m.width)), float64(int(1)<<(m.k*m.width)), opts) {
			err = t.setFull(ctx, m, columns, weights, opts)
		} else {
			err = t.setMasked(ctx, []vocabulary{*m.words}, columns, weights, opts)
		}
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Bytes returns the most memory that the table holds.
func (t *Table) Bytes() int64 { return int64(8 * t.values) }

// tableFits reports whether a table of so many values can be built with so many more.
func tableFits(values, more float64, opts kernel.Options) bool {
	return 8*values <= maxTableBytes && (opts.Memory == 0 || 8*(values+more) <= float64(opts.Memory))
}

// Add adds each sum for x to its place in sums. It is safe for concurrent use.
func (t *Table) Add(sums []float64, x seq.Sequence) { t.add(sums, t.letters.encode(x)) }

// setMasked keeps the weights of the words that occur, under each mask.
func (t *Table) setMasked(ctx context.Context, vocabularies []vocabulary, others [][]byte, weights [][]float64, opts kernel.Options) error {
	type part struct {
		words  wordTable
		values []float64 // for each word, one for each sum
	}
	var letters, values float64
	for _, z := range others {
		letters += float64(len(z))
	}
	outputs := len(weights)
	for _, v := range vocabularies {
		for _, m := range v.masks {
			values += min(letters, v.possible(m)) * float64(outputs+bytesPerWord/8)
		}
	}
	if !tableFits(values, letters, opts) {
		return errors.ErrUnsupported
	}
	parts := make([][]part, len(vocabularies))
	for v, vocabulary := range vocabularies {
		words := vocabulary.spellAll(others)
		parts[v] = make([]part, len(vocabulary.masks))
		err := parallel.For(ctx, opts.Threads, len(vocabulary.masks), func(i int) error {
			m, p, each := vocabulary.masks[i], &parts[v][i], make([]float64, outputs)
			for s := range others {
				for f := range each {
					each[f] = weights[f][s]
				}
				for _, word := range words[s] {
					at := int(p.words.add(word&m.keep)) * outputs
					if at == len(p.values) {
						p.values = append(p.values, make([]float64, outputs)...)
					}
					simd.Axpy(p.values[at:at+outputs], float64(int64(m.weight)), each)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	t.values, t.add = values, func(sums []float64, x []byte) {
		for v, vocabulary := range vocabularies {
			words := vocabulary.spell(x)
			for i, m := range vocabulary.masks {
				for p, w := &parts[v][i], 0; w < len(words) && p.words.count > 0; w++ {
					if s := p.words.slot(words[w] & m.keep); s.used {
						simd.Axpy(sums[:outputs], 1, p.values[int(s.number)*outputs:])
					}
				}
			}
		}
	}
	return nil
}

// setFull keeps a weight for every possible word: the convolution of the weighted
// counts with the weights by distance.
func (t *Table) setFull(ctx context.Context, h *hamming, others [][]byte, weights [][]float64, opts kernel.Options) error {
	size := 1 << (h.k * h.width)
	tables := make([][]float64, len(weights))
	err := parallel.For(ctx, opts.Threads, len(tables), func(f int) error {
		tables[f] = bigmem.Make[float64](size)
		for s, weight := range weights[f] {
			if weight == 0 {
				continue
			}
			for _, word := range h.words.spell(others[s]) {
				tables[f][word] += weight / float64(size)
			}
		}
		hadamard(tables[f])
		for place := range tables[f] {
			tables[f][place] *= h.spreader.eigenvalue(place)
		}
		hadamard(tables[f])
		return nil
	})
	t.values, t.add = float64(len(tables)*size), func(sums []float64, x []byte) {
		words := h.words.spell(x)
		for f, table := range tables {
			var sum float64
			for _, word := range words {
				sum += table[word]
			}
			sums[f] += sum
		}
	}
	return err
}
