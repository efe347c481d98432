package simd

// Field is some bits of a packed word, with the factor that they take in its number.
type Field = [3]uint64

// NewField returns the field of width bits from shift up. Its value and the factor
// are below 2^32.
func NewField(shift, width int, factor uint64) Field {
	return Field{uint64(shift), 1<<width - 1, factor}
}

// Number sets each dst[w] to base plus the sum of the fields of words[w], each
// times its factor.
func Number(dst []uint32, words []uint64, fields []Field, base uint32) {
	dst = dst[:len(words)]
	if n := vectorPart(len(words), AVX2); n > 0 && len(fields) > 0 {
		number(dst, words[:n], fields, uint64(base))
		if last := len(words) - vectorBlock; n < len(words) {
			number(dst[last:], words[last:], fields, uint64(base))
		}
		return
	}
	for w := range dst {
		dst[w] = base
	}
	for _, f := range fields {
		shift, mask, factor := f[0]&63, f[1], f[2]
		for w, word := range words {
			dst[w] += uint32(word >> shift & mask * factor)
		}
	}
}
