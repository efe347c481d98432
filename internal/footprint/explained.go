package footprint

import "fmt"

// ExplainedPairs bounds the table that explains an alignment, at 8 bytes a pair of letters.
const ExplainedPairs = 1 << 26

// CandidateWords is the most windows that are weighed to find the strongest.
const CandidateWords = 20_000

// CheckExplained refuses to explain an alignment of two such lengths if its table is too large.
func CheckExplained(length, other int) error {
	if float64(length)*float64(other) > ExplainedPairs {
		return fmt.Errorf("explaining %d letters against %d is over the limit of %d pairs; split the sequence", length, other, ExplainedPairs)
	}
	return nil
}
