package seqkernel

import (
	"math"

	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/simd"
)

// Footprint estimates the memory of preparing the columns and filling rows against them.
func (c coded) Footprint(rows, columns footprint.Shape) footprint.Cost {
	const sliceBytes = 32
	block := rows.Block()
	cost := footprint.Cost{Shared: columns.Total + sliceBytes*columns.Count, Scratch: block.Total + sliceBytes*math.Min(columns.Count, segmentColumns)}
	longest := max(rows.Longest, columns.Longest)
	switch m := c.method.(type) {
	case *hamming:
		return cost.Plus(m.footprint(block, columns))
	case gappyPair:
		return cost.Plus(indexCost(m.vocabularies(), block, columns)).Plus(footprint.Cost{Scratch: indexCost(m.vocabularies(), block, one(longest)).Shared})
	case *local:
		// Short sequences may go in vectors of twice the size.
		cost.Scratch += float64(32*(m.size+4)) * max(longest, 2*min(longest, float64(singleTier.maxLength)))
	case *subsequence:
		cost.Scratch += 8*block.Total + float64(32*(m.k+simd.StripRows))*longest
	case edit:
		cost.Scratch += float64(c.size+32) / 8 * longest
	}
	return cost
}

func one(length float64) footprint.Shape {
	return footprint.Shape{Count: 1, Total: length, Longest: length}
}

func (h *hamming) footprint(block, columns footprint.Shape) footprint.Cost {
	if h.bothStrands {
		block.Total *= 2
	}
	// Normalising compares each sequence with itself, in a way of its own.
	longest := max(block.Longest, columns.Longest)
	self, selfRoute := h.routeCost(one(2*longest), one(longest)), h.selfRoute(longest)
	if selfRoute == bySpreading || selfRoute == byCounting {
		self = footprint.Cost{Scratch: 4*min(maxCountedWords, h.countedPlaces) + 14*h.rowLength(longest)}
	}
	cost := h.routeCost(block, columns)
	_, letterCycles := h.choose(columns, 1)
	if selfRoute == bySpreading || h.spreads(h.rowLength(longest), columns.Total, letterCycles) {
		cost.Scratch += h.spreader.tableBytes() + 10*h.rowLength(longest)
	}
	cost.Scratch += self.Shared + self.Optional + self.Scratch
	return cost
}

func (h *hamming) routeCost(block, columns footprint.Shape) footprint.Cost {
	if columns.Count == 0 {
		// Rows are only spelled, for a table or a solver.
		return footprint.Cost{Scratch: 9 * block.Longest}
	}
	sliding := footprint.Cost{Scratch: 6*block.Total + simd.HammingLanes*(block.Longest+3*columns.Longest)}
	if r, _ := h.choose(columns, 0); r != byIndex {
		return sliding
	}
	index := indexCost([]vocabulary{*h.words}, block, columns)
	if r, _ := h.choose(columns, 1); r == byIndex {
		return index
	}
	return footprint.Cost{Optional: index.Shared, Scratch: max(index.Scratch, sliding.Scratch)}
}

// indexCost includes the words that an index is built from.
func indexCost(vocabularies []vocabulary, block, columns footprint.Shape) footprint.Cost {
	cost := footprint.Cost{Shared: 8*columns.Total + 24*columns.Count}
	var building float64
	count := float64(segments(int(columns.Count)))
	for _, v := range vocabularies {
		for _, m := range v.masks {
			possible := v.possible(m)
			entries := math.Min(columns.Total, 2*possible*columns.Count)
			together := 1.0
			switch v.layout(m, columns.Total, int(columns.Count)) {
			case dense:
				// A mask is listed along with those that it is a shift of.
				_, offset := v.pattern(m)
				together += float64(offset)
				_, repeated := v.holders(m, columns)
				entries = math.Min(entries, 2*repeated*possible)
				cost.Shared += possible * (columns.Count + simd.BitColumns) / 8
				fallthrough
			case listed:
				cost.Shared += 4 * (count*possible + entries)
				building = max(building, 10*together*entries/count+20*columns.Longest+4*min(possible, 8*columns.Longest))
			case hashed:
				cost.Shared += bytesPerPosting * entries
				building = max(building, 2*bytesPerPosting*entries)
			}
		}
	}
	cost.Scratch = max(building, 9*block.Total+workspaceBytes+2*bytesPerWord*min(block.Longest, maxTallied))
	return cost
}

// holders estimates how many columns hold a given word under a mask, and how many
// hold it twice or more.
func (v vocabulary) holders(m mask, columns footprint.Shape) (present, repeated float64) {
	// Real sequences are skewed, as if they had fewer letters.
	occurrences := columns.Total / math.Pow(0.85*float64(min(v.size, 20)), float64(m.letters))
	present = columns.Count * -math.Expm1(-occurrences/columns.Count)
	return present, present - occurrences*math.Exp(-occurrences/columns.Count)
}
