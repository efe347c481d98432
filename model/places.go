package model

// upTo returns the places 0 to n-1.
func upTo(n int) []int {
	places := make([]int, n)
	for i := range places {
		places[i] = i
	}
	return places
}

// pick returns the elements at the given places.
func pick[T any](all []T, places []int) []T {
	picked := make([]T, len(places))
	for p, i := range places {
		picked[p] = all[i]
	}
	return picked
}

// split returns the items that are held out, and the rest.
func split(n int, out func(i int) bool) (held, included []int) {
	for i := range n {
		if out(i) {
			held = append(held, i)
		} else {
			included = append(included, i)
		}
	}
	return held, included
}
