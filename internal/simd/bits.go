package simd

import "slices"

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

// AddBitCounts adds weight to the sums, which are of the columns from first on,
// for each of the listed rows that has the column's bit set. The rows come in
// multiples of BitRowBlock and lie within the table. They are summed by
// carry-save adders, each count spread over bit planes.
func AddBitCounts(sums []uint64, first int, table []BitRow, rows []uint32, weight uint64) {
	for part := range slices.Chunk(rows, maxBitRows) {
		var planes [bitPlanes]BitRow
		if AVX2 {
			countBits(&planes, table, part)
		} else {
			countBitsPortable(&planes, table, part)
		}
		used := bitPlanes
		for used > 1 && planes[used-1] == (BitRow{}) {
			used--
		}
		for low := 0; low < used; low += 8 {
			addWeighted(sums, first, planes[low:min(used, low+8)], weight<<low)
		}
	}
}

// addWeighted adds weight times the counts in up to eight planes.
func addWeighted(sums []uint64, first int, planes []BitRow, weight uint64) {
	if AVX2 && len(sums) == BitColumns && weight < 1<<32 {
		addPlanes(sums, &planes[0], len(planes), weight)
		return
	}
	for column := first; len(sums) > 0; {
		var counts uint64
		for p := range planes {
			counts += spreadBits[byte(planes[p][column/64]>>(column&56))] << (p & 7)
		}
		counts >>= column & 7 * 8
		n := min(len(sums), 8-column&7)
		for j := range sums[:n] {
			sums[j], counts = sums[j]+weight*(counts&0xFF), counts>>8
		}
		sums, column = sums[n:], column+n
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
