package kernel

// The Nyström method (Williams and Seeger 2001): each item is replaced by its
// projection on the span of a few landmarks. For n items and m landmarks it takes
// nm kernel values, time nm^2 + m^3, and 8nm bytes.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/explicit"
	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
)

// Approximation is a kernel matrix as seen through some landmarks.
type Approximation struct {
	// Rows is the approximate matrix. The packages svm, ridge and kpca learn from it
	// in time linear in the items.
	Rows Rows
	// Centered reports that the kernel is far from positive definite, so that the
	// origin was moved to the mean of the landmarks. Only svm.OneClass minds that.
	Centered bool

	landmarks []int
	// An item's features are its values against the landmarks, less origin, along axes.
	origin   []float64
	axes     [][]float64
	features [][]float64
}

// Nystrom approximates the matrix of the items from their values against the
// landmarks, which are places among them, best drawn at random. With every item a
// landmark, it is exact for a kernel that is at least conditionally positive definite.
func Nystrom[T any](ctx context.Context, k Kernel[T], items []T, landmarks []int, opts Options) (*Approximation, error) {
	chosen := make([]T, len(landmarks))
	for l, i := range landmarks {
		if i < 0 || i >= len(items) {
			return nil, fmt.Errorf("kernel: no landmark %d among %d items", i, len(items))
		}
		chosen[l] = items[i]
	}
	a := &Approximation{landmarks: slices.Clone(landmarks)}
	among, err := Gram(ctx, k, chosen, opts.quiet())
	if bad, ok := errors.AsType[*ValueError](err); ok {
		bad.Row, bad.Column = landmarks[bad.Row], landmarks[bad.Column]
	}
	if err != nil {
		return nil, err
	}
	variance, err := a.findAxes(ctx, among, opts)
	if err != nil {
		return nil, err
	}
	columns, err := Prepare(ctx, k, chosen, opts.quiet())
	if err != nil {
		return nil, err
	}
	const height = 1024
	a.features = linalg.NewRows(len(items), len(a.axes))
	block, meter := make([]float64, min(height, len(items))*len(chosen)), parallel.NewMeter(int64(len(items)), opts.Progress)
	for top := 0; top < len(items); top += height {
		rows := min(height, len(items)-top)
		err := Fill(ctx, columns, mat.NewDense(rows, len(chosen), block[:rows*len(chosen)]), items[top:top+rows], opts.quiet())
		if bad, ok := errors.AsType[*ValueError](err); ok {
			bad.Row, bad.Column = top+bad.Row, landmarks[bad.Column]
		}
		if err == nil {
			err = linalg.Project(ctx, a.features[top:], linalg.Split(block, rows, len(chosen)), a.origin, a.axes, opts.Threads)
		}
		if err != nil {
			return nil, err
		}
		meter.Add(int64(rows))
	}
	a.Rows = explicit.NewDense(a.features, variance)
	return a, nil
}

// findAxes makes an orthonormal basis of the landmarks, and returns their variance.
func (a *Approximation) findAxes(ctx context.Context, among *mat.Dense, opts Options) (variance float64, err error) {
	const notable = 0.01
	rows, err := Stored(among)
	if err != nil {
		return 0, err
	}
	centering, err := NewCentering(ctx, rows, opts.quiet())
	if err != nil {
		return 0, err
	}
	a.origin = make([]float64, len(a.landmarks))
	values, vectors, err := spectrum(ctx, rows, false, true, opts)
	if err == nil && values[len(values)-1] < -notable*values[0] {
		a.Centered, a.origin = true, centering.Means
		values, vectors, err = spectrum(ctx, rows, true, true, opts)
	}
	if err != nil {
		return 0, err
	}
	// A direction no larger than the most negative one is noise, which dividing by it would blow up.
	for e, value := range values {
		if value > max(-roundingFloor(values), -values[len(values)-1]) {
			floats.Scale(1/math.Sqrt(value), vectors[e])
			a.axes = append(a.axes, vectors[e])
		}
	}
	if len(a.axes) == 0 {
		return 0, errors.New("kernel: the landmarks span nothing in feature space; take more, or another kernel")
	}
	return linalg.Mean(rows.Diagonal()) - centering.Mean, nil
}

// Fold turns a function learnt on the approximate matrix into one that gives the
// same values from the true kernel, and reads only the landmarks.
func (a *Approximation) Fold(e Expansion) Expansion {
	direction, coef := make([]float64, len(a.axes)), make([]float64, len(a.landmarks))
	for s, i := range e.Index {
		simd.Axpy(direction, e.Coef[s], a.features[i])
	}
	for d, axis := range a.axes {
		simd.Axpy(coef, direction[d], axis)
	}
	return Expansion{slices.Clone(a.landmarks), coef, e.Bias - simd.Dot(coef, a.origin)}
}
