package simd

// The routines in this file run everywhere. Unlike gonum's, their rounding does
// not depend on where a slice lies in memory.

// vectorBlock is the number of elements that the assembly takes at a time.
const vectorBlock = 16

// vectorPart returns how many of n elements go to a routine, which may be absent.
func vectorPart(n int, present bool) int {
	if !present {
		return 0
	}
	return n - n%vectorBlock
}

// Axpy adds a times x to dst.
func Axpy(dst []float64, a float64, x []float64) {
	x = x[:len(dst)]
	n := vectorPart(len(dst), Lanes)
	if n > 0 {
		axpy(dst[:n], a, x)
	}
	dst, x = dst[n:], x[n:]
	for i, v := range x {
		dst[i] += a * v
	}
}

// Butterfly replaces each a and b by a + b and a - b.
func Butterfly(a, b []float64) {
	b = b[:len(a)]
	i := vectorPart(len(a), Lanes)
	if i > 0 {
		butterfly(a[:i], b)
	}
	for ; i < len(a); i++ {
		a[i], b[i] = a[i]+b[i], a[i]-b[i]
	}
}

// Dot returns the inner product of x and z.
func Dot(x, z []float64) float64 {
	var even, odd float64
	z = z[:len(x)]
	i := vectorPart(len(x), Lanes)
	if i > 0 {
		even = dot(x[:i], z)
	}
	for ; i+1 < len(x); i += 2 {
		even += x[i] * z[i]
		odd += x[i+1] * z[i+1]
	}
	if i < len(x) {
		even += x[i] * z[i]
	}
	return even + odd
}

// SquaredDistance returns the squared Euclidean distance between x and z.
func SquaredDistance(x, z []float64) float64 {
	var sum float64
	z = z[:len(x)]
	i := vectorPart(len(x), Lanes)
	if i > 0 {
		sum = squaredDistance(x[:i], z)
	}
	for ; i < len(x); i++ {
		d := x[i] - z[i]
		sum += d * d
	}
	return sum
}

// CountAbove returns how many values exceed the threshold.
func CountAbove(x []float64, threshold float64) int {
	var counts [4]int64
	n := vectorPart(len(x), Lanes)
	if n > 0 {
		countAbove(&counts, x[:n], threshold)
	}
	count := int(counts[0] + counts[1] + counts[2] + counts[3])
	for _, v := range x[n:] {
		if v > threshold {
			count++
		}
	}
	return count
}

// The shape of MulPanel's result.
const (
	PanelRows  = 4
	PanelWidth = 12
)

// MulPanel multiplies rows of one positive length by a matrix of PanelWidth
// columns, stored row by row.
func MulPanel(dst *[PanelRows][PanelWidth]float64, rows *[PanelRows][]float64, panel []float64) {
	n := len(rows[0])
	if Lanes {
		mulPanel(dst, rows[0], rows[1][:n], rows[2][:n], rows[3][:n], panel[:n*PanelWidth])
		return
	}
	for r := 0; r < PanelRows; r += 2 {
		for c := 0; c < PanelWidth; c += 4 {
			var a0, a1, a2, a3, b0, b1, b2, b3 float64
			second := rows[r+1][:n]
			for i, a := range rows[r] {
				b, p := second[i], (*[4]float64)(panel[i*PanelWidth+c:])
				a0, a1, a2, a3 = a0+a*p[0], a1+a*p[1], a2+a*p[2], a3+a*p[3]
				b0, b1, b2, b3 = b0+b*p[0], b1+b*p[1], b2+b*p[2], b3+b*p[3]
			}
			*(*[4]float64)(dst[r][c:]) = [4]float64{a0, a1, a2, a3}
			*(*[4]float64)(dst[r+1][c:]) = [4]float64{b0, b1, b2, b3}
		}
	}
}

// RotateWidth is the number of columns that Rotate takes.
const RotateWidth = 16

// Rotate applies plane rotation i, a cosine and a sine, to rows i and i+1 of
// the strip, for each i in turn.
func Rotate(strip [][RotateWidth]float64, rotations [][2]float64) {
	if Lanes && len(rotations) > 0 {
		rotate(strip[:len(rotations)+1], rotations)
		return
	}
	for i, r := range rotations {
		upper, lower := &strip[i], &strip[i+1]
		for j, a := range upper {
			upper[j], lower[j] = r[0]*a+r[1]*lower[j], r[0]*lower[j]-r[1]*a
		}
	}
}
