package model

import (
	"fmt"
	"slices"

	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/footprint"
)

// needs is what the parts of a kernel ask of an item.
type needs struct {
	// maxLength is the least limit, which limited sets.
	maxLength int
	limited   string
	// sameLength names a part that needs items of one length.
	sameLength string
	// leaves are the sequence kernels. Each has a positive self-value for any
	// sequence with window standard letters in a row.
	leaves []itemKernel
	window int
	// lopsided says that k(x,z) and k(z,x) may round differently.
	lopsided bool
	costs    []costFunc
}

// costFunc is the memory that one part takes to compare rows with prepared columns.
type costFunc func(rows, columns footprint.Shape) footprint.Cost

// cost is that of the whole kernel.
func (n *needs) cost(rows, columns footprint.Shape) footprint.Cost {
	// Each part has its own view of a column, and its self-value.
	const viewBytes = 170
	total := tileCost(rows, columns)
	for _, part := range n.costs {
		total = total.Plus(part(rows, columns)).Plus(footprint.Cost{Shared: viewBytes * columns.Count})
	}
	return total
}

func (n *needs) add(e entry) {
	if e.maxLength > 0 && (n.maxLength == 0 || e.maxLength < n.maxLength) {
		n.maxLength, n.limited = e.maxLength, e.Name
	}
	n.lopsided = n.lopsided || (e.takes != "" && !e.countsWords)
	if e.sameLength {
		n.sameLength = e.Name
	}
}

func (n *needs) addLeaf(k itemKernel, call *expr.Node, distance bool) {
	if distance {
		return
	}
	n.leaves = append(n.leaves, k)
	for _, p := range call.Function.Parameters {
		if p.Type == expr.Int {
			n.window = max(n.window, 2*call.Int(p.Name))
		}
	}
}

// check holds an item to the limits. The first item sets the length, if f has none.
func (n *needs) check(x *item, f *form) error {
	length := len(x.Letters) + x.Series.Len()
	if n.maxLength > 0 && length > n.maxLength {
		return fmt.Errorf("its length of %d is over the limit of %d for %s; split it, or choose another kernel", length, n.maxLength, n.limited)
	}
	if n.sameLength == "" || length == 0 {
		return nil
	}
	if f.Length == 0 {
		f.Length = length
	}
	if length != f.Length {
		return fmt.Errorf("its length is %d, not %d; %s needs items of one length, so trim them or choose another kernel", length, f.Length, n.sameLength)
	}
	return nil
}

// scorable reports whether some part of the kernel sees anything in a sequence.
func (n *needs) scorable(x *item, standard *[256]bool) bool {
	run := 0
	for _, l := range x.Letters {
		if run++; !standard[l] {
			run = 0
		} else if run >= n.window {
			return true
		}
	}
	sees := func(k itemKernel) bool { return k.Eval(x, x) != 0 }
	return len(x.Letters) > 0 && (len(n.leaves) == 0 || slices.ContainsFunc(n.leaves, sees))
}
