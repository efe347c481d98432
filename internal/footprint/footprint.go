// Package footprint is how kernels say, before any work, what memory they will
// take. All figures are estimates in bytes, meant to err on the high side.
package footprint

// BlockRows is the most rows that a kernel is asked for at once.
const BlockRows = 64

// Shape is the size of a set of items, in letters or values.
type Shape struct{ Count, Total, Longest float64 }

// Add counts an item of some length.
func (s *Shape) Add(length int) {
	s.Count, s.Total, s.Longest = s.Count+1, s.Total+float64(length), max(s.Longest, float64(length))
}

// Of returns the shape of some slices.
func Of[T any](items [][]T) (s Shape) {
	for _, item := range items {
		s.Add(len(item))
	}
	return s
}

// Block returns the largest shape that a block of rows can have.
func (s Shape) Block() Shape {
	return Shape{min(s.Count, BlockRows), min(s.Total, BlockRows*s.Longest), s.Longest}
}

// Cost is the memory that some work takes.
type Cost struct {
	// Shared is held throughout, and Optional too where there is room, for speed.
	Shared, Optional float64
	// Scratch is taken by each thread.
	Scratch float64
}

// Plus returns the cost of two pieces of work that are under way together.
func (c Cost) Plus(other Cost) Cost {
	return Cost{c.Shared + other.Shared, c.Optional + other.Optional, c.Scratch + other.Scratch}
}

// Kernel knows the cost of comparing rows with prepared columns.
type Kernel interface {
	Footprint(rows, columns Shape) Cost
}

// Features is an explicit.Matrix that knows its cost, each thread having a sum.
type Features interface {
	Footprint() Cost
}

// Cache is a kernel.Rows that keeps only so many rows.
type Cache interface {
	Capacity() int
}
