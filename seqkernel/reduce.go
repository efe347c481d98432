package seqkernel

import (
	"errors"
	"fmt"
	"strings"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/feat"
)

// Reduced returns a protein alphabet in which each group of amino acids counts
// as one letter, such as Reduced("AGPST", "C", "DENQ", "FWY", "HKR", "ILMV").
// Each of the 20 must be in exactly one group.
func Reduced(groups ...string) (alphabet.Alphabet, error) {
	s := newLetterSet(feat.Protein, false)
	left := aminoAcids
	for _, group := range groups {
		group = strings.ToUpper(group)
		for _, l := range group {
			if !strings.ContainsRune(left, l) {
				return nil, fmt.Errorf("%q is in two groups or is not one of the 20 amino acids", l)
			}
			left = strings.Replace(left, string(l), "", 1)
		}
		if group != "" {
			s.add([]byte(group + strings.ToLower(group))...)
		}
	}
	if left != "" {
		return nil, fmt.Errorf("the amino acids %s are in no group", left)
	}
	if s.Len() < 2 {
		return nil, errors.New("a reduced alphabet needs at least two groups")
	}
	return s, nil
}
