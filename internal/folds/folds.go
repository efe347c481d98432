// Package folds splits items for cross-validation.
package folds

import (
	"cmp"
	"slices"
)

// Assign returns each item's fold. Items of one group share a fold, and each
// class is spread as evenly as the groups allow. order lists the items in a
// shuffled order, which settles every tie.
func Assign(count int, order, class, group []int) []int {
	var groups [][]int
	place := map[int]int{}
	for _, i := range order {
		if _, seen := place[group[i]]; !seen {
			place[group[i]] = len(groups)
			groups = append(groups, nil)
		}
		groups[place[group[i]]] = append(groups[place[group[i]]], i)
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })

	fold, sizes := make([]int, len(order)), make([]int, count)
	byClass := map[[2]int]int{}
	for _, members := range groups {
		best, least := 0, -1
		for f := range count {
			crowding := 0
			for _, i := range members {
				crowding += byClass[[2]int{f, class[i]}]
			}
			if least < 0 || cmp.Or(crowding-least, sizes[f]-sizes[best]) < 0 {
				best, least = f, crowding
			}
		}
		for _, i := range members {
			fold[i] = best
			byClass[[2]int{best, class[i]}]++
		}
		sizes[best] += len(members)
	}
	return fold
}

// Groups joins items into sets. It starts with every item alone.
type Groups []int

// NewGroups returns n groups of one item.
func NewGroups(n int) Groups {
	g := make(Groups, n)
	for i := range g {
		g[i] = i
	}
	return g
}

// Join puts two items in one group.
func (g Groups) Join(i, j int) { g[g.root(i)] = g.root(j) }

func (g Groups) root(i int) int {
	for g[i] != i {
		g[i] = g[g[i]]
		i = g[i]
	}
	return i
}

// Numbers returns a number for each item's group, and how many groups there are.
func (g Groups) Numbers() (numbers []int, count int) {
	numbers = make([]int, len(g))
	for i := range g {
		if numbers[i] = g.root(i); numbers[i] == i {
			count++
		}
	}
	return numbers, count
}
