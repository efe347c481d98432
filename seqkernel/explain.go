package seqkernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// explainer is a method that can split a weighted sum of its values among the
// letters of x.
type explainer interface {
	shares(ctx context.Context, x []byte, others [][]byte, weights []float64) ([]float64, error)
}

// wordWeigher is a method that can say what one occurrence of a word adds to a
// weighted sum of its values. Words are strings of codes.
type wordWeigher interface {
	weighWords(ctx context.Context, others [][]byte, weights []float64) (map[string]float64, error)
}

// Contributions splits the sum of weights[s] k(x, others[s]) among the letters
// of x. A k-mer kernel shares each window's value equally among its letters.
// [LocalAlignment] shares each value by the posterior probability that a letter
// is aligned. k must come straight from this package, not from [kernel.Normalize];
// for other kernels than these the error is [errors.ErrUnsupported].
func Contributions(ctx context.Context, k kernel.Kernel[seq.Sequence], x seq.Sequence, others []seq.Sequence, weights []float64) ([]float64, error) {
	c, _ := k.(coded)
	method, ok := c.method.(explainer)
	if err := checkWeighted(ok, others, weights); err != nil {
		return nil, err
	}
	return method.shares(ctx, c.encode(x), c.encodeAll(others), weights)
}

func checkWeighted(supported bool, others []seq.Sequence, weights []float64) error {
	if !supported {
		return errors.ErrUnsupported
	}
	if len(weights) != len(others) {
		return fmt.Errorf("%d weights for %d sequences", len(weights), len(others))
	}
	return nil
}

// Word is a word with what one occurrence of it adds to a sum of kernel values.
type Word struct {
	// Letters has a dot for each letter of a gap, and the first of its group for
	// each letter of a reduced alphabet.
	Letters string
	Weight  float64
}

// StrongestWords returns up to count words that most raise the sum of
// weights[s] k(x, others[s]) when they occur in x, strongest first. Candidates
// are the words of the others; for [Spectrum], [Mismatch] and [Gapped], those of
// the most heavily weighted, up to 20,000. Beside these only [GappyPair] has
// words; for other kernels the error is [errors.ErrUnsupported].
func StrongestWords(ctx context.Context, k kernel.Kernel[seq.Sequence], others []seq.Sequence, weights []float64, count int) ([]Word, error) {
	c, _ := k.(coded)
	method, ok := c.method.(wordWeigher)
	if err := checkWeighted(ok, others, weights); err != nil {
		return nil, err
	}
	byCodes, err := method.weighWords(ctx, c.encodeAll(others), weights)
	if err != nil {
		return nil, err
	}
	var words []Word
	for codes, weight := range byCodes {
		letters := []byte(codes)
		for p, code := range letters {
			if letters[p] = '.'; code != outside {
				letters[p] = c.letters[code]
			}
		}
		if weight > 0 {
			words = append(words, Word{string(letters), weight})
		}
	}
	slices.SortFunc(words, func(a, b Word) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Letters, b.Letters)) })
	return words[:min(len(words), max(0, count))], nil
}

func spreadOver(shares []float64, value float64) {
	for p := range shares {
		shares[p] += value / float64(len(shares))
	}
}

// weigh returns the weighted sum of values for each of some single windows.
func (h *hamming) weigh(ctx context.Context, windows, others [][]byte, weights []float64) ([]float64, error) {
	const batch = 64
	if len(others) == 0 {
		return make([]float64, len(windows)), nil
	}
	shape := footprint.Of(others)
	if _, cycles := h.choose(shape, 0); h.spreads(h.rowLength(float64(len(windows))), shape.Total, cycles) {
		return h.weighByTable(ctx, windows, others, weights)
	}
	fill, err := h.prepare(ctx, others, kernel.Options{Threads: 1})
	if err != nil {
		return nil, err
	}
	var sums []float64
	storage := make([]float64, batch*len(others))
	for part := range slices.Chunk(windows, batch) {
		values := mat.NewDense(len(part), len(others), storage[:len(part)*len(others)])
		if err := fill(ctx, values, part, 0); err != nil {
			return nil, err
		}
		for i := range part {
			sums = append(sums, simd.Dot(values.RawRowView(i), weights))
		}
	}
	return sums, nil
}

func (h *hamming) weighByTable(ctx context.Context, windows, others [][]byte, weights []float64) ([]float64, error) {
	var t Table
	if err := t.setFull(ctx, h, h.strands(others), [][]float64{weights}, kernel.Options{Threads: 1}); err != nil {
		return nil, err
	}
	sums := make([]float64, len(windows))
	for w, window := range windows {
		t.add(sums[w:], window)
	}
	return sums, nil
}

func (h *hamming) shares(ctx context.Context, x []byte, others [][]byte, weights []float64) ([]float64, error) {
	var windows [][]byte
	for start := 0; start+h.k <= len(x); start++ {
		windows = append(windows, x[start:start+h.k])
	}
	sums, err := h.weigh(ctx, windows, others, weights)
	shares := make([]float64, len(x))
	for start, sum := range sums {
		spreadOver(shares[start:start+h.k], sum)
	}
	return shares, err
}

func (h *hamming) weighWords(ctx context.Context, others [][]byte, weights []float64) (map[string]float64, error) {
	order := make([]int, len(others))
	for s := range order {
		order[s] = s
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	words := map[string]float64{}
	var windows [][]byte
	for _, s := range order {
		for p, ends := range windowEnds(others[s], h.k) {
			if !ends || weights[s] <= 0 || len(windows) == footprint.CandidateWords {
				continue
			}
			window := others[s][p+1-h.k : p+1]
			if h.bothStrands {
				// A word and its reverse complement weigh the same; one stands for both.
				window = slices.MinFunc([][]byte{window, h.strands([][]byte{window})[0][h.k+1:]}, slices.Compare)
			}
			if _, seen := words[string(window)]; !seen {
				words[string(window)], windows = 0, append(windows, window)
			}
		}
	}
	sums, err := h.weigh(ctx, windows, others, weights)
	for w, sum := range sums {
		words[string(windows[w])] = sum
	}
	return words, err
}
