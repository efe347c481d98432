// Package suggest words the error for a name that is not among those known.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns an error that names the nearest known name, or lists them all
// when none is near. what says what kind of name it is.
func Unknown(what, name string, known []string) error {
	const longest, mostListed = 40, 25
	name = fmt.Sprintf("%.*s", longest, name)
	nearest, least := "", min(1+max(1, len(name)/2), len(name))
	for _, k := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(k))
		if len(name) > 2 && strings.HasPrefix(k, name) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = k, distance
		}
	}
	switch {
	case nearest != "":
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, nearest)
	case len(known) == 0:
		return fmt.Errorf("unknown %s %q; there are none", what, name)
	case len(known) > mostListed:
		known = append(known[:mostListed:mostListed], "...")
	}
	return fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.Join(known, ", "))
}
