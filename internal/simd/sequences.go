package simd

// LocalAlignment32 advances the local alignment recurrence in 8 lanes by
// len(rows) rows, a positive multiple of StripRows. state has two vectors for
// each of at least one column and starts as zeros. In each lane it equals
//
//	for _, row := range rows {
//		diagonal, across := one, 0
//		for j := range columns {
//			match := profile[row+8*j] * diagonal
//			diagonal = state[j].above + one
//			sum += match
//			closed := match + open*state[j].down
//			state[j].down = match + extend*state[j].down
//			state[j].above = closed + open*across
//			across = closed + extend*across
//		}
//	}
func LocalAlignment32(sums, state, profile []float32, rows []int, open, extend, one float32) {
	localAlignment32(sums[:8], state, profile, rows, open, extend, one)
}

// LocalAlignment32x16 is [LocalAlignment32] in 16 lanes. It needs [AVX512].
func LocalAlignment32x16(sums, state, profile []float32, rows []int, open, extend, one float32) {
	localAlignment32x16(sums[:16], state, profile, rows, open, extend, one)
}

// LocalAlignment64 is [LocalAlignment32] in 4 lanes.
func LocalAlignment64(sums, state, profile []float64, rows []int, open, extend, one float64) {
	localAlignment64(sums[:4], state, profile, rows, open, extend, one)
}

// SubsequenceStrip advances the subsequence recurrence in 4 lanes by StripRows
// rows. x holds their first letters and k-1 more. work has StripRows vectors a
// column and starts as ones; above has a vector a column for each level but the
// last and starts as zeros. In each lane it equals
//
//	for level := range k {
//		for r := range StripRows {
//			across := 0
//			for j := range columns {
//				matched := work[j][r] if x[r+level] == z[j+level], else 0
//				if level == k-1 {
//					sum += matched
//					work[j][r] = 1
//					continue
//				}
//				across = matched + lambda*across
//				above[level][j] = across + lambda*above[level][j]
//				work[j][r] = above[level][j]
//			}
//		}
//	}
func SubsequenceStrip(sums *[4]float64, work, above []float64, x, z []int64, lambda float64) {
	subsequenceStrip(sums, work, above, x, z, lambda, 1)
}

// Limits of HammingTile.
const (
	HammingLanes      = 32
	HammingMaxRows    = 1 << 12
	HammingMaxColumns = 256
	// HammingBias is added to every distance, so that one of 16 or more has its
	// high bit set and weighs nothing.
	HammingBias = 0x70
)

// HammingTile slides windows along the diagonals of a tile in 32 lanes and adds
// their weights to sums, times 1<<shift. distances has a vector for each
// diagonal, from the bottom left; skip has one for each column, 0x80 where no
// window ends. A row is its entering letter, its leaving letter, and 0xFF if a
// window ends there. In each lane it equals
//
//	for i, row := range rows {
//		for j := range columns {
//			d := &distances[len(rows)-1-i+j]
//			if row[0] == entering[j] { *d-- }
//			if row[1] == leaving[j] { *d++ }
//			if row[2] != 0 && (*d|skip[j]) < 0x80 {
//				sum += weights[*d-HammingBias] << shift
//			}
//		}
//	}
func HammingTile(sums *[HammingLanes]uint64, distances []byte, rows [][4]byte, entering, leaving, skip []byte, weights *[16]byte, shift int) {
	var tile [HammingLanes]uint32
	first := distances[(len(rows)-1)*HammingLanes:][:len(skip)]
	hammingTile(&tile, &first[0], rows, entering[:len(skip)], leaving[:len(skip)], skip, weights)
	for lane := range sums {
		sums[lane] += uint64(tile[tilePlace(lane)]) << shift
	}
}
