package seqkernel

// With hundreds of masks, the product of the whole matrix with a vector is cheaper
// than a few items' features: add up the weighted windows in a table of all words,
// convolve it, and read it off at the same windows. The table is taken in slices
// that fit a core's cache, with the windows sorted by slice.

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/mercer/mercer/internal/bigmem"
	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/parallel"
)

const maxSliceBits = 15

// convolves reports whether products are so cheap that a solver should use them.
func (h *hamming) convolves(s footprint.Shape) bool {
	const manyMasks, lookUpsPerPlace = 32, 2
	masks, width := float64(len(h.words.masks)), h.k*h.width
	return width <= maxFullBits && masks >= manyMasks && masks*s.Total > lookUpsPerPlace*float64(int(1)<<width)
}

// convolution is features with a quicker product.
type convolution struct {
	*features
	method    *hamming
	sliceBits int

	mu            sync.Mutex
	table, filter []float64
	// For each slice, the windows in order of item: the item, and the word's place in the slice.
	items  [][]uint32
	places [][]uint16
}

func newConvolution(f *features, h *hamming) *convolution {
	return &convolution{features: f, method: h, sliceBits: min(maxSliceBits, h.k*h.width)}
}

func (*convolution) Batched() bool { return true }

func (c *convolution) Footprint() footprint.Cost {
	return footprint.Cost{Shared: 6*c.shape.Total + float64(int(16)<<(c.method.k*c.method.width)), Scratch: 8<<maxSliceBits + 9*c.shape.Longest}
}

func (c *convolution) sortWindows() {
	c.filter = bigmem.Make[float64](1 << (c.method.k * c.method.width))
	for place := range c.filter {
		c.filter[place] = c.method.spreader.eigenvalue(place)
	}
	c.table = bigmem.Make[float64](len(c.filter))
	each := func(visit func(item int, word uint64)) {
		for i, s := range c.seqs {
			for _, word := range c.method.words.spell(c.letters.encode(s)) {
				visit(i, word)
			}
		}
	}
	counts := make([]int, len(c.table)>>c.sliceBits)
	each(func(_ int, word uint64) { counts[word>>c.sliceBits]++ })
	for _, count := range counts {
		c.items, c.places = append(c.items, make([]uint32, 0, count)), append(c.places, make([]uint16, 0, count))
	}
	each(func(item int, word uint64) {
		s := word >> c.sliceBits
		c.items[s], c.places[s] = append(c.items[s], uint32(item)), append(c.places[s], uint16(word&(1<<c.sliceBits-1)))
	})
}

func (c *convolution) slice(s int) []float64 { return c.table[s<<c.sliceBits:][:1<<c.sliceBits] }

func (c *convolution) Mul(ctx context.Context, vector []float64, threads int) ([]float64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.table == nil {
		c.sortWindows()
	}
	product, count, parts := make([]float64, len(vector)), len(c.items), parallel.Threads(threads)
	for _, stage := range []struct {
		tasks int
		run   func(task int)
	}{
		{count, func(s int) { c.scatter(s, vector) }},
		{min(count, 1<<c.sliceBits), c.filterAcrossSlices},
		{count, func(s int) { hadamard(c.slice(s)) }},
		{count, c.addOtherStrand},
		{parts, func(p int) { c.gather(product, p*len(product)/parts, (p+1)*len(product)/parts) }},
	} {
		if err := parallel.For(ctx, threads, stage.tasks, func(task int) error { stage.run(task); return nil }); err != nil {
			return nil, err
		}
	}
	return product, nil
}

func (c *convolution) scatter(s int, vector []float64) {
	table, items := c.slice(s), c.items[s]
	clear(table)
	for w, place := range c.places[s] {
		table[place] += vector[items[w]]
	}
	hadamard(table)
}

// filterAcrossSlices completes the transform of one run of places in every slice,
// multiplies by the filter, and starts the way back.
func (c *convolution) filterAcrossSlices(task int) {
	run := 1 << c.sliceBits / len(c.items)
	runs, scale := make([]float64, run*len(c.items)), 1/float64(len(c.table))
	for s := range c.items {
		copy(runs[s*run:][:run], c.slice(s)[task*run:])
	}
	hadamardOfRuns(runs, run)
	for s := range c.items {
		values := runs[s*run:][:run]
		for p, f := range c.filter[s<<c.sliceBits+task*run:][:run] {
			values[p] *= f * scale
		}
	}
	hadamardOfRuns(runs, run)
	for s := range c.items {
		copy(c.slice(s)[task*run:], runs[s*run:][:run])
	}
}

// addOtherStrand gives a word and its reverse complement the sum of their values.
// The smaller of the two does so for both.
func (c *convolution) addOtherStrand(s int) {
	if !c.method.bothStrands {
		return
	}
	for word := uint64(s) << c.sliceBits; word < uint64(s+1)<<c.sliceBits; word++ {
		if other := reverseBases(^word, c.method.k); word <= other {
			sum := c.table[word] + c.table[other]
			c.table[word], c.table[other] = sum, sum
		}
	}
}

// reverseBases reverses the lowest k letters of two bits.
func reverseBases(word uint64, k int) uint64 {
	const pairs, nibbles = 0x3333_3333_3333_3333, 0x0F0F_0F0F_0F0F_0F0F
	word = word>>2&pairs | word&pairs<<2
	return bits.ReverseBytes64(word>>4&nibbles|word&nibbles<<4) >> (uint(64-2*k) & 63)
}

// gather sums the table over the windows of the items from first to end.
func (c *convolution) gather(product []float64, first, end int) {
	for s, items := range c.items {
		from, _ := slices.BinarySearch(items, uint32(first))
		to, _ := slices.BinarySearch(items, uint32(end))
		table, places := c.slice(s), c.places[s][from:to]
		for w, item := range items[from:to] {
			product[item] += table[places[w]]
		}
	}
}
