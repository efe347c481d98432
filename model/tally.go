package model

import "fmt"

// tally counts the items that share an oddity, for one warning about them all.
type tally struct {
	count int
	first string
}

func (t *tally) add(id string) {
	if t.count++; t.count == 1 {
		t.first = id
	}
}

func (t *tally) warn(r Runtime, what string) {
	if t.count > 0 {
		r.warn(fmt.Sprintf("%s: %d, such as %.60q", what, t.count, t.first))
	}
}
