package simd

// BitRow has one bit for each of BitColumns columns.
type BitRow = [BitColumns / 64]uint64

// Limits of AddBitCounts.
const (
	BitColumns  = 512
	BitRowBlock = 16
	bitPlanes   = 12
	maxBitRows  = 1<<bitPlanes - BitRowBlock
)

// spreadBits has, for each byte, its bits in the low bits of eight bytes.
var spreadBits = func() (table [256]uint64) {
	for b := range table {
		for bit := range 8 {
			table[b] |= uint64(b>>bit&1) << (8 * bit)
		}
	}
	return table
}()

// AddBitCounts adds to each column's count how many of the listed rows have its
// bit set. The rows come in multiples of BitRowBlock and lie within the table.
// They are summed by carry-save adders, each count spread over bit planes.
func AddBitCounts(counts *[BitColumns]uint64, table []BitRow, rows []uint32) {
	for ; len(rows) > 0; rows = rows[min(len(rows), maxBitRows):] {
		var planes [bitPlanes]BitRow
		if part := rows[:min(len(rows), maxBitRows)]; AVX2 {
			countBits(&planes, table, part)
		} else {
			countBitsPortable(&planes, table, part)
		}
		for w := range planes[0] {
			addPlanes((*[64]uint64)(counts[64*w:]), planes[:8], w, 0)
			if planes[8][w]|planes[9][w]|planes[10][w]|planes[11][w] != 0 {
				addPlanes((*[64]uint64)(counts[64*w:]), planes[8:], w, 8)
			}
		}
	}
}

func addPlanes(counts *[64]uint64, planes []BitRow, word int, shift uint) {
	var bytes [8]uint64
	for p := len(planes) - 1; p >= 0; p-- {
		for b, bits := 0, planes[p][word]; b < 8; b, bits = b+1, bits>>8 {
			bytes[b] = 2*bytes[b] + spreadBits[byte(bits)]
		}
	}
	for c := range counts {
		counts[c] += uint64(byte(bytes[c>>3]>>(c&7*8))) << (shift & 63)
	}
}

func countBitsPortable(planes *[bitPlanes]BitRow, table []BitRow, rows []uint32) {
	add := func(plane *uint64, a, b uint64) (carry uint64) {
		either := a ^ b
		carry, *plane = a&b|either&*plane, either^*plane
		return carry
	}
	for ; len(rows) > 0; rows = rows[8:] {
		r0, r1, r2, r3 := &table[rows[0]], &table[rows[1]], &table[rows[2]], &table[rows[3]]
		r4, r5, r6, r7 := &table[rows[4]], &table[rows[5]], &table[rows[6]], &table[rows[7]]
		for w := range r0 {
			ones, twos := planes[0][w], planes[1][w]
			first := add(&twos, add(&ones, r0[w], r1[w]), add(&ones, r2[w], r3[w]))
			second := add(&twos, add(&ones, r4[w], r5[w]), add(&ones, r6[w], r7[w]))
			planes[0][w], planes[1][w] = ones, twos
			for p, carry := 3, add(&planes[2][w], first, second); carry != 0; p++ {
				carry, planes[p][w] = carry&planes[p][w], carry^planes[p][w]
			}
		}
	}
}
