package seqkernel

// The local alignment kernel of Saigo, Vert, Ueda and Akutsu (2004), in time
// O(nm) for a pair. The sum over alignments is kept in the linear domain, where
// a cell costs seven multiplies and adds. It outgrows any float, so each pair
// is tried in turn in 8 lanes of float32, in 4 lanes of float64, in those with
// an exponent for each lane, and with one for every cell. The tier that serves a
// pair depends on that pair alone, and so does its value.

import (
	"context"
	"fmt"
	"math"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/feat"
	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

// maxExponent bounds beta times any score or penalty, so that no single step
// can cross the range that a cell's exponent leaves free.
const maxExponent = 100

// Scoring holds the parameters of [LocalAlignment].
type Scoring struct {
	// Beta is positive. A large one counts little but the best alignment.
	Beta float64
	// A gap of g letters costs Open + (g-1) Extend. Neither is negative.
	Open, Extend float64
	// Matrix scores aligned letters. Nil means BLOSUM62 for protein, and
	// otherwise +4 for a match and -5 for a mismatch. A letter that it lacks
	// scores as X (or N, for bases), and without those as its lowest score.
	Matrix *Matrix
}

// LocalAlignment returns the kernel
//
//	log(1 + sum over all local alignments of exp(Beta x score)) / Beta,
//
// in which each set of aligned pairs counts once. Values are right to 1e-5,
// relative. The logarithm makes the kernel slightly indefinite.
func LocalAlignment(a alphabet.Alphabet, s Scoring) (kernel.Kernel[seq.Sequence], error) {
	letters, scores, err := s.scores(a)
	if err != nil {
		return nil, fmt.Errorf("la: %w", err)
	}
	m := &local{
		beta:    s.Beta,
		open:    math.Exp(-s.Beta * s.Open),
		extend:  math.Exp(-s.Beta * s.Extend),
		size:    letters.size,
		weights: make([]float64, len(scores)),
		vector:  simd.Lanes,
	}
	largest := max(s.Open, s.Extend)
	for i, score := range scores {
		m.weights[i] = math.Exp(s.Beta * score)
		largest = max(largest, math.Abs(score))
	}
	m.fitsSingle = s.Beta*largest <= maxSingleExponent
	if s.Beta*largest > maxExponent {
		return nil, fmt.Errorf("la: beta = %v times a score or penalty of %v would overflow; keep their product within %d", s.Beta, largest, maxExponent)
	}
	return coded{letters, m, MaxAlignedLength}, nil
}

func (s Scoring) scores(a alphabet.Alphabet) (*coder, []float64, error) {
	if !(s.Beta >= 1e-9) {
		return nil, nil, fmt.Errorf("beta must be positive (at least 1e-9), not %v", s.Beta)
	}
	if !(s.Open >= 0 && s.Extend >= 0) {
		return nil, nil, fmt.Errorf("open and extend are costs and cannot be negative, not %v and %v", s.Open, s.Extend)
	}
	core, err := newCoder(a)
	if err != nil {
		return nil, nil, err
	}
	if s.Matrix == nil && a.Moltype() == feat.Protein {
		if s.Matrix, err = BLOSUM(62); err != nil {
			return nil, nil, err
		}
	}
	if s.Matrix == nil {
		letters, scores := matchScoring(core)
		return letters, scores, nil
	}
	return s.Matrix.scoring(a, core)
}

// local holds every score as the factor exp(beta x score).
type local struct {
	beta, open, extend float64
	size               int
	weights            []float64 // size x size
	fitsSingle         bool
	vector             bool
}

func (m *local) row(letter byte) []float64 { return m.weights[int(letter)*m.size:][:m.size] }

func (m *local) prepare(_ context.Context, columns [][]byte, _ kernel.Options) (filler, error) {
	return func(ctx context.Context, dst *mat.Dense, rows [][]byte, first int) error {
		return m.fill(ctx, dst, rows, tileOf(columns, dst, first))
	}, nil
}

// fill marks pairs as pending with NaN and lets each tier settle those it can.
func (m *local) fill(ctx context.Context, dst *mat.Dense, rows, columns [][]byte) error {
	for i, x := range rows {
		values := dst.RawRowView(i)
		for j, z := range columns {
			values[j] = math.NaN()
			if len(x) == 0 || len(z) == 0 {
				values[j] = 0
			}
		}
	}
	if m.vector {
		if m.fitsSingle {
			singleTier.fill(ctx, m, dst, rows, columns)
		}
		doubleTier.fill(ctx, m, dst, rows, columns)
		if m.extend < 1 {
			rescaledTier.fill(ctx, m, dst, rows, columns)
		}
	}
	for i, x := range rows {
		values := dst.RawRowView(i)
		for j, z := range columns {
			if math.IsNaN(values[j]) && !m.vector {
				values[j] = m.plain(ctx, x, z)
			}
			if math.IsNaN(values[j]) {
				values[j] = m.unbounded(ctx, x, z)
			}
		}
	}
	return ctx.Err()
}

// value returns the kernel for a sum over alignments of sum x 2^exponent.
func (m *local) value(sum float64, exponent int) float64 {
	if unscaled := math.Ldexp(sum, exponent); unscaled < 1e300 {
		return math.Log1p(unscaled) / m.beta
	}
	return (math.Log(sum) + float64(exponent)*math.Ln2) / m.beta
}
