package metrics

import (
	"cmp"
	"math"
	"slices"
)

// Point counts the items at or above a threshold.
type Point struct{ True, False float64 }

// Curve has a point for every distinct score, from the origin down the ranking.
type Curve []Point

// NewCurve ranks items by score. Tied items enter together, so they count half.
func NewCurve(scores []float64, positive []bool) Curve {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	curve := Curve{{}}
	for rank, i := range order {
		if rank == 0 || scores[i] != scores[order[rank-1]] {
			curve = append(curve, curve.Total())
		}
		if last := &curve[len(curve)-1]; positive[i] {
			last.True++
		} else {
			last.False++
		}
	}
	return curve
}

// Total counts all positives and negatives.
func (c Curve) Total() Point { return c[len(c)-1] }

// Defined reports whether there are items of both kinds.
func (c Curve) Defined() bool { return c.Total().True > 0 && c.Total().False > 0 }

// AUC is the area under the ROC curve.
func (c Curve) AUC() float64 { return c.area(c.Total().False) }

// ROC50 is the area up to the 50th false positive, or the last if there are fewer.
func (c Curve) ROC50() float64 { return c.area(min(50, c.Total().False)) }

func (c Curve) area(limit float64) float64 {
	var area float64
	for i, to := range c[1:] {
		from := c[i]
		if width := min(to.False, limit) - from.False; width > 0 {
			area += width * (from.True + (to.True-from.True)*width/(to.False-from.False)/2)
		}
	}
	return area / (limit * c.Total().True)
}

// AveragePrecision is the mean, over positives, of the precision at each.
func (c Curve) AveragePrecision() float64 {
	var sum float64
	for i, p := range c[1:] {
		sum += (p.True - c[i].True) * p.True / (p.True + p.False)
	}
	return sum / c.Total().True
}

// TrueAtPrecision is the most true positives that any threshold of at least that
// precision lets through.
func (c Curve) TrueAtPrecision(precision float64) (most float64) {
	for _, p := range c {
		if p.True >= precision*(p.True+p.False) {
			most = p.True
		}
	}
	return most
}

// Bin sums the items within a tenth of the range of confidence.
type Bin struct{ Items, Confidence, Right float64 }

// Reliability compares confidence with how often it was borne out.
type Reliability [10]Bin

// NewReliability bins confidences in 0..1.
func NewReliability(confidence []float64, right []bool) (r Reliability) {
	for i, c := range confidence {
		bin := &r[min(len(r)-1, int(c*float64(len(r))))]
		bin.Items++
		bin.Confidence += c
		if right[i] {
			bin.Right++
		}
	}
	return r
}

// CalibrationError is the mean distance between a bin's confidence and its
// accuracy, weighted by its items.
func (r Reliability) CalibrationError() float64 {
	var sum, items float64
	for _, bin := range r {
		sum, items = sum+math.Abs(bin.Confidence-bin.Right), items+bin.Items
	}
	return sum / max(1, items)
}
