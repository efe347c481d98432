package simd

// Transpose sets dst[j*stride+i] to src[i*stride+j], for so many rows i and columns j.
// The two blocks do not overlap.
func Transpose(dst, src []float64, stride, rows, columns int) {
	// Four columns at a time read half a cache line of each row.
	wide, done := columns&^3, 0
	if AVX2 && rows >= 4 && wide > 0 {
		done = rows &^ 3
		_, _ = dst[(wide-1)*stride+done-1], src[(done-1)*stride+wide-1]
		transpose(&dst[0], &src[0], stride, done, wide)
	}
	for j := 0; j < wide && done < rows; j += 4 {
		a, b, c, d := dst[j*stride:][:rows], dst[(j+1)*stride:][:rows], dst[(j+2)*stride:][:rows], dst[(j+3)*stride:][:rows]
		for i := done; i < rows; i++ {
			four := (*[4]float64)(src[i*stride+j:])
			a[i], b[i], c[i], d[i] = four[0], four[1], four[2], four[3]
		}
	}
	for j := wide; j < columns; j++ {
		for i := range rows {
			dst[j*stride+i] = src[i*stride+j]
		}
	}
}
