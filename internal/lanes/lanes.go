// Package lanes packs items of unequal length into vector lanes.
package lanes

import (
	"cmp"
	"iter"
	"slices"
)

// Groups yields the positions of the items at least minLength long, up to width
// at a time. A group has items of like length, the longest first, so little of
// a lane is padding.
func Groups[T any](items [][]T, width, minLength int) iter.Seq[[]int] {
	order := make([]int, 0, len(items))
	for i, item := range items {
		if len(item) >= minLength {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(len(items[b]), len(items[a])) })
	return slices.Chunk(order, width)
}

// Filled returns buffer with length n, reallocated if need be, and every
// element set to value.
func Filled[T any](buffer []T, n int, value T) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	if n > 0 {
		buffer[0] = value
	}
	for done := 1; done < n; done *= 2 {
		copy(buffer[done:], buffer[:done])
	}
	return buffer
}
