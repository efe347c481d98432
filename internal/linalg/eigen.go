package linalg

// All eigenpairs of a symmetric matrix in O(n^3): Householder reduction to
// tridiagonal form, then the implicit QR iteration with Wilkinson's shift. The
// reduction reads the matrix once a step, and the rotations are applied in
// batches to strips that stay in cache.

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
)

var errNoConvergence = errors.New("the eigenvalues did not converge")

// Eigen returns the eigenvalues of a symmetric matrix, largest first, and if
// wanted their unit eigenvectors. It overwrites a.
func Eigen(ctx context.Context, a [][]float64, wantVectors bool, threads int) (values []float64, vectors [][]float64, err error) {
	n := len(a)
	scale := normalizeScale(a)
	values, off, err := tridiagonalize(ctx, a, threads)
	if err != nil {
		return nil, nil, err
	}
	r := rotator{threads: threads}
	if wantVectors {
		r.rows = NewRows(n, n)
		for i, row := range r.rows {
			row[i] = 1
		}
	}
	if err := diagonalize(ctx, values, off, &r); err != nil {
		return nil, nil, err
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
		values[i] *= scale
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	sorted := make([]float64, n)
	for rank, i := range order {
		sorted[rank] = values[i]
		if wantVectors {
			vectors = append(vectors, r.rows[i])
		}
	}
	return sorted, vectors, unreduce(ctx, a, vectors, threads)
}

// normalizeScale divides a by a power of two near its largest entry, so that no
// square overflows, and returns that power.
func normalizeScale(a [][]float64) float64 {
	var largest float64
	for i, row := range a {
		for _, v := range row[:i+1] {
			largest = max(largest, math.Abs(v))
		}
	}
	_, exponent := math.Frexp(largest)
	exponent = min(max(exponent, -1000), 1000)
	factor := math.Ldexp(1, -exponent)
	for i, row := range a {
		for j := range row[:i+1] {
			row[j] *= factor
		}
	}
	return 1 / factor
}

// tridiagonalize works up from the last row of the lower triangle. It leaves in
// a[i][:i] the vector u of the reflection I - uu' that cleared that row.
func tridiagonalize(ctx context.Context, a [][]float64, threads int) (diagonal, off []float64, err error) {
	const parts, minParallel = 16, 400
	n := len(a)
	diagonal, off = make([]float64, n), make([]float64, n)
	// The update a -= uw' + wu' of each step is put off until the next reads the row.
	u, w, partial := make([]float64, n), make([]float64, n), NewRows(parts, n)
	update := func(i int) []float64 {
		row := a[i][:i+1]
		simd.Axpy(row, -u[i], w)
		simd.Axpy(row, -w[i], u)
		return row
	}
	for i := n - 1; i >= 0; i-- {
		diagonal[i] = update(i)[i]
		if i == 0 {
			break
		}
		next := a[i][:i]
		off[i-1] = reflect(next)
		count := 1
		if i >= minParallel {
			count = parts
		}
		err := parallel.For(ctx, threads, count, func(part int) error {
			edge := func(p int) int { return int(float64(i) * math.Sqrt(float64(p)/float64(count))) }
			sums := partial[part][:i]
			clear(sums)
			for r := edge(part); r < edge(part+1); r++ {
				row := update(r)
				simd.Axpy(sums[:r], next[r], row)
				sums[r] += simd.Dot(row, next)
			}
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
		u, w = next, w[:i]
		clear(w)
		for _, sums := range partial[:count] {
			simd.Axpy(w, 1, sums)
		}
		simd.Axpy(w, -simd.Dot(w, u)/2, u)
	}
	return diagonal, off, nil
}

// reflect replaces x by the u for which (I - uu')x is zero but for its last
// entry, and returns that entry.
func reflect(x []float64) float64 {
	last := len(x) - 1
	norm := math.Sqrt(simd.Dot(x, x))
	if norm < 1e-100 {
		clear(x)
		return 0
	}
	image := -math.Copysign(norm, x[last])
	x[last] -= image
	factor := 1 / math.Sqrt(norm*math.Abs(x[last]))
	for j := range x {
		x[j] *= factor
	}
	return image
}

// unreduce turns eigenvectors of the tridiagonal matrix into those of the original.
func unreduce(ctx context.Context, reflections, vectors [][]float64, threads int) error {
	const group = 8
	return parallel.For(ctx, threads, (len(vectors)+group-1)/group, func(g int) error {
		for i := 1; i < len(reflections); i++ {
			u := reflections[i][:i]
			for _, v := range vectors[g*group : min(len(vectors), (g+1)*group)] {
				simd.Axpy(v[:i], -simd.Dot(u, v), u)
			}
		}
		return nil
	})
}

// diagonalize leaves the eigenvalues in d.
func diagonalize(ctx context.Context, d, e []float64, r *rotator) error {
	var norm float64
	for i := range d {
		norm = max(norm, math.Abs(d[i])+math.Abs(e[i]))
	}
	negligible := func(i int) bool { return math.Abs(e[i]) <= 0x1p-53*norm }
	for high, sweeps := len(d)-1, 0; high > 0; {
		if negligible(high - 1) {
			high--
			continue
		}
		if sweeps++; sweeps > 30*len(d) || math.IsNaN(norm) {
			return errNoConvergence
		}
		low := high - 1
		for low > 0 && !negligible(low-1) {
			low--
		}
		if err := r.add(ctx, sweep{low, chase(d[low:high+1], e[low:high])}); err != nil {
			return err
		}
	}
	return r.flush(ctx)
}

// chase makes one shifted QR step on an unreduced block and returns its rotations.
func chase(d, e []float64) [][2]float64 {
	m := len(e)
	half := (d[m-1] - d[m]) / 2
	shift := d[m] - e[m-1]*e[m-1]/(half+math.Copysign(math.Hypot(half, e[m-1]), half))
	x, bulge := d[0]-shift, e[0]
	rotations := make([][2]float64, m)
	for k := range m {
		c, s, radius := 1.0, 0.0, math.Hypot(x, bulge)
		if radius > 0 {
			c, s = x/radius, bulge/radius
		}
		if k > 0 {
			e[k-1] = radius
		}
		t := s*(d[k+1]-d[k]) + 2*c*e[k]
		d[k], d[k+1], e[k] = d[k]+s*t, d[k+1]-s*t, c*t-e[k]
		if x = e[k]; k+1 < m {
			bulge, e[k+1] = s*e[k+1], c*e[k+1]
		}
		rotations[k] = [2]float64{c, s}
	}
	return rotations
}

type sweep struct {
	first     int
	rotations [][2]float64
}

// rotator applies sweeps of rotations to rows, if it has any.
type rotator struct {
	rows    [][]float64
	pending []sweep
	threads int
}

func (r *rotator) add(ctx context.Context, s sweep) error {
	const batch = 128
	if r.pending = append(r.pending, s); len(r.pending) < batch {
		return nil
	}
	return r.flush(ctx)
}

func (r *rotator) flush(ctx context.Context) error {
	const width, stripsPerTask = simd.RotateWidth, 8
	n, height := len(r.rows), 0
	for _, s := range r.pending {
		height = max(height, s.first+len(s.rotations)+1)
	}
	err := parallel.For(ctx, r.threads, (n+width*stripsPerTask-1)/(width*stripsPerTask), func(task int) error {
		strip := make([][width]float64, height)
		for left := task * width * stripsPerTask; left < min(n, (task+1)*width*stripsPerTask); left += width {
			for i := range strip {
				copy(strip[i][:], r.rows[i][left:])
			}
			for _, s := range r.pending {
				simd.Rotate(strip[s.first:], s.rotations)
			}
			for i := range strip {
				copy(r.rows[i][left:], strip[i][:])
			}
		}
		return nil
	})
	r.pending = r.pending[:0]
	return err
}
