package distkernel

import "slices"

// Nearest returns the positions of the count training items nearest to an item
// in feature space, nearest first; ties go to the earlier. row has the item's
// kernel values against the training items, and diagonal their self-values.
func Nearest(row, diagonal []float64, count int) []int {
	if count < 1 {
		return nil
	}
	// This is the squared distance less k(x,x), which is the same for all.
	far := func(j int) float64 { return diagonal[j] - 2*row[j] }
	var nearest []int
	for j := range min(len(row), len(diagonal)) {
		at := len(nearest)
		for at > 0 && far(j) < far(nearest[at-1]) {
			at--
		}
		if at < count {
			nearest = slices.Insert(nearest[:min(len(nearest), count-1)], at, j)
		}
	}
	return nearest
}

// Vote returns the commonest label among the neighbours that [Nearest] found,
// and its share of them. A tie goes to the label with the nearest item.
func Vote[L comparable](nearest []int, labels []L) (winner L, share float64) {
	votes := map[L]int{}
	for _, j := range nearest {
		votes[labels[j]]++
	}
	for _, j := range nearest {
		if s := float64(votes[labels[j]]) / float64(len(nearest)); s > share {
			winner, share = labels[j], s
		}
	}
	return winner, share
}
