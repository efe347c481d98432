package tsv

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// Number writes a value so that it reads back exactly.
func Number(v float64) string { return string(AppendNumber(nil, v)) }

// Numbers appends values to some cells.
func Numbers(cells []string, values ...float64) []string {
	for _, v := range values {
		cells = append(cells, Number(v))
	}
	return cells
}

// AppendNumber is Number for a buffer. Counts are written as whole numbers.
func AppendNumber(dst []byte, v float64) []byte {
	switch whole := int64(v); {
	case 1e-4 <= v && v < 1:
		return appendFraction(dst, v)
	case float64(whole) == v && -1e15 < v && v < 1e15:
		return strconv.AppendInt(dst, whole, 10)
	}
	return strconv.AppendFloat(dst, v, 'g', -1, 64)
}

// appendFraction writes the shortest decimal of a value in [1e-4, 1), where
// nearly all of a normalised matrix lies, several times as fast as strconv.
func appendFraction(dst []byte, v float64) []byte {
	const fivePower17 = 762939453125
	zeros, fives := 0, uint64(fivePower17)
	for _, limit := range [...]float64{0.1, 0.01, 0.001} {
		if v < limit {
			zeros, fives = zeros+1, 5*fives
		}
	}
	// v x 10^(17+zeros) is digits + rest / 2^shift exactly, and the next float is
	// fives / 2^shift away.
	raw := math.Float64bits(v)
	shift := (1075 - uint(raw>>52) - uint(17+zeros)) & 63
	high, low := bits.Mul64(raw&(1<<52-1)|1<<52, fives)
	digits, rest := high<<(64-shift)|low>>shift, low&(1<<shift-1)
	nearest := func(unit uint64) (rounded uint64, readsBack bool) {
		below := digits%unit<<shift | rest
		distance := min(below, unit<<shift-below)
		return (digits/unit + (unit<<shift-2*below)>>63) * unit, 2*distance < fives
	}
	chosen, _ := nearest(1)
	if rounded, ok := nearest(10); ok {
		chosen = rounded
	}
	if rounded, ok := nearest(100); ok {
		chosen = rounded
	}
	dst = append(append(dst, "0.000"[:2+zeros]...), byte('0'+chosen/1e16))
	dst = binary.LittleEndian.AppendUint64(dst, eightDigits(chosen/1e8%1e8))
	dst = binary.LittleEndian.AppendUint64(dst, eightDigits(chosen%1e8))
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// eightDigits spells n, first digit lowest, by halving all its parts at once.
func eightDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x7F_0000007F
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0xF_000F_000F_000F
	return tens | (twos-10*tens)<<8 | 0x3030_3030_3030_3030
}
