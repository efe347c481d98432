package expr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxExpansions bounds a grid; each of its kernels costs a whole matrix.
const maxExpansions = 1000

// listPattern matches quoted text, so that it can be passed over, or a list.
var listPattern = regexp.MustCompile(`"[^"]*"|'[^']*'|\[[^\[\]]*\]`)

// Expand replaces each list, such as [3,4] in spectrum(k=[3,4]), by each of its
// values in turn. It returns every combination once, in order.
func Expand(lists []string) ([]string, error) {
	var all []string
	pending := slices.Clone(lists)
	for steps := 0; len(pending) > 0; steps++ {
		text := pending[0]
		if len(text) > maxLength || len(all)+len(pending) > maxExpansions || steps > 10*maxExpansions {
			return nil, fmt.Errorf("the lists make more than %d kernels, or one is too long", maxExpansions)
		}
		expanded := expandFirst(text)
		if pending = append(expanded, pending[1:]...); expanded == nil && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return all, nil
}

func expandFirst(text string) (expanded []string) {
	for _, span := range listPattern.FindAllStringIndex(text, -1) {
		if text[span[0]] != '[' {
			continue
		}
		depth, start := 0, span[0]+1
		for p := start; p < span[1]; p++ {
			switch {
			case text[p] == '(':
				depth++
			case text[p] == ')':
				depth--
			case text[p] == ']', text[p] == ',' && depth == 0:
				expanded = append(expanded, text[:span[0]]+strings.TrimSpace(text[start:p])+text[span[1]:])
				start = p + 1
			}
		}
		break
	}
	return expanded
}
