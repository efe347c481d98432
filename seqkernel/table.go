package seqkernel

import (
	"context"
	"errors"
	"slices"

	"github.com/biogo/biogo/seq"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

const (
	// maxTableValues bounds a table at 256 MiB.
	maxTableValues = 1 << 25
	// maxFullBits is the widest packed word for which every value is given a place.
	maxFullBits = 22
)

// Table holds weighted sums of a k-mer kernel's values as a weight for each
// word, so that their cost does not depend on the number of sequences summed.
type Table struct {
	letters *coder
	add     func(sums []float64, x []byte)
}

// NewTable tabulates, for each f, the sum of weights[f][s] k(x, others[s]). k is
// a [Spectrum], [Mismatch], [Gapped] or [GappyPair] kernel. For any other, and if
// the table might pass 256 MiB, the error is [errors.ErrUnsupported].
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
		t.add, err = maskedTable(ctx, m.vocabularies(), c.encodeAll(others), weights, opts.Threads)
	case *hamming:
		if m.words == nil {
			break
		}
		columns := m.strands(c.encodeAll(others))
		if bits := m.k * m.width; len(m.words.masks) > 1 && bits <= maxFullBits && len(weights)<<bits <= maxTableValues {
			t.add, err = m.fullTable(ctx, columns, weights, opts.Threads)
		} else {
			t.add, err = maskedTable(ctx, []vocabulary{*m.words}, columns, weights, opts.Threads)
		}
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Add adds each sum for x to its place in sums. It is safe for concurrent use.
func (t *Table) Add(sums []float64, x seq.Sequence) { t.add(sums, t.letters.encode(x)) }

// maskedTable keeps the weights of the words that occur, under each mask.
func maskedTable(ctx context.Context, vocabularies []vocabulary, others [][]byte, weights [][]float64, threads int) (func([]float64, []byte), error) {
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
	if values > maxTableValues {
		return nil, errors.ErrUnsupported
	}
	parts := make([][]part, len(vocabularies))
	for v, vocabulary := range vocabularies {
		words := vocabulary.spellAll(others)
		parts[v] = make([]part, len(vocabulary.masks))
		err := parallel.For(ctx, threads, len(vocabulary.masks), func(i int) error {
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
			return nil, err
		}
	}
	return func(sums []float64, x []byte) {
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
	}, nil
}

// fullTable keeps a weight for every possible word. The distance of two words
// depends only on their XOR, so the table is a convolution of the weighted counts
// with the weights by distance, which the Walsh-Hadamard transform makes a product.
func (h *hamming) fullTable(ctx context.Context, others [][]byte, weights [][]float64, threads int) (func([]float64, []byte), error) {
	size, words := 1<<(h.k*h.width), h.words.spellAll(others)
	tables := make([][]float64, len(weights)+1)
	err := parallel.For(ctx, threads, len(tables), func(f int) error {
		if f == len(weights) {
			tables[f] = h.filter()
			return nil
		}
		tables[f] = bigmem.Make[float64](size)
		for s, weight := range weights[f] {
			for _, word := range words[s] {
				tables[f][word] += weight / float64(size)
			}
		}
		hadamard(tables[f])
		return nil
	})
	if err != nil {
		return nil, err
	}
	filter, tables := tables[len(weights)], slices.Clone(tables[:len(weights)])
	err = parallel.For(ctx, threads, len(tables), func(f int) error {
		for i, v := range filter {
			tables[f][i] *= v
		}
		hadamard(tables[f])
		return nil
	})
	return func(sums []float64, x []byte) {
		words := h.words.spell(x)
		for f, table := range tables {
			var sum float64
			for _, word := range words {
				sum += table[word]
			}
			sums[f] += sum
		}
	}, err
}

// filter returns the transform of the weights of two windows by their XOR.
func (h *hamming) filter() []float64 {
	weights := bigmem.Make[float64](1 << (h.k * h.width))
	for xor := range weights {
		weights[xor] = float64(h.packed.Weight(uint64(xor)))
	}
	hadamard(weights)
	return weights
}

// hadamard transforms values in place, depth first so that small blocks stay in cache.
func hadamard(values []float64) {
	if len(values) == 4 {
		a, b, c, d := values[0]+values[1], values[0]-values[1], values[2]+values[3], values[2]-values[3]
		values[0], values[1], values[2], values[3] = a+c, b+d, a-c, b-d
		return
	}
	if len(values) == 1 {
		return
	}
	front, back := values[:len(values)/2], values[len(values)/2:]
	hadamard(front)
	hadamard(back)
	for i, a := range front {
		front[i], back[i] = a+back[i], a-back[i]
	}
}
