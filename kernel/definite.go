package kernel

import (
	"context"
	"fmt"
	"math"

	"github.com/mercer/mercer/internal/linalg"
)

// Verdict says which of Mercer's conditions a matrix meets.
type Verdict string

// The verdicts, strongest first.
const (
	// PD is positive definite, zero eigenvalues allowed.
	PD Verdict = "pd"
	// CPD is conditionally positive definite: c'Kc >= 0 wherever c sums to zero.
	// That is all a learner with a bias or with centring needs.
	CPD Verdict = "cpd"
	// Indefinite is neither.
	Indefinite Verdict = "indefinite"
)

// roundingShare is how far below zero, as a share of the largest magnitude, an
// eigenvalue may be put down to rounding.
const roundingShare = 1e-10

// Definiteness describes the eigenvalues of a matrix.
type Definiteness struct {
	Verdict Verdict
	// Min and Max are the extreme eigenvalues.
	Min, Max float64
	// NegativeMass is the negative eigenvalues' share of the sum of all magnitudes.
	NegativeMass float64
	// CenteredMin is the least eigenvalue after centring, which tells CPD from Indefinite.
	// It is 0 for PD.
	CenteredMin float64
}

// Check tests Mercer's condition, from all eigenvalues of a copy of the matrix.
// Its time is cubic in the number of items.
func Check(ctx context.Context, gram Rows, opts Options) (Definiteness, error) {
	values, _, err := spectrum(ctx, gram, false, false, opts)
	if err != nil {
		return Definiteness{}, err
	}
	d := Definiteness{Verdict: PD, Min: values[len(values)-1], Max: values[0]}
	floor := roundingFloor(values)
	if d.Min >= floor {
		return d, nil
	}
	var total float64
	for _, v := range values {
		total += math.Abs(v)
		if v < floor {
			d.NegativeMass -= v
		}
	}
	d.NegativeMass /= total
	if values, _, err = spectrum(ctx, gram, true, false, opts); err != nil {
		return Definiteness{}, err
	}
	if d.Verdict, d.CenteredMin = CPD, values[len(values)-1]; d.CenteredMin < floor {
		d.Verdict = Indefinite
	}
	return d, nil
}

func roundingFloor(values []float64) float64 {
	return -roundingShare * max(values[0], -values[len(values)-1])
}

func spectrum(ctx context.Context, gram Rows, centered, wantVectors bool, opts Options) ([]float64, [][]float64, error) {
	n := len(gram.Diagonal())
	if n == 0 {
		return nil, nil, errNoItems
	}
	a, err := linalg.Copy(ctx, n, gram.Row, opts.Threads)
	if err != nil {
		return nil, nil, err
	}
	if centered {
		linalg.CenterMatrix(a)
	}
	values, vectors, err := linalg.Eigen(ctx, a, wantVectors, opts.Threads)
	if err != nil {
		return nil, nil, fmt.Errorf("kernel: %w", err)
	}
	return values, vectors, nil
}
