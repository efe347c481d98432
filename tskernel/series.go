// Package tskernel provides kernels and elastic distances for time series of
// any length and number of channels.
//
// [GAK], [Signature] and [Rocket] are kernels. [DTW] and [MSM] are distances,
// which have a kernel's shape; package distkernel makes kernels of them. Two
// series have a value only if they have the same number of channels.
package tskernel

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/linalg"
)

// MaxLength is the most points in a series that [GAK], [DTW] and [MSM] accept.
// Their cost grows with the product of two lengths.
const MaxLength = 100_000

// Series has a slice of values for each channel, all of one positive length.
type Series [][]float64

// Len returns the number of points.
func (s Series) Len() int {
	if len(s) == 0 {
		return 0
	}
	return len(s[0])
}

// Validate reports an empty or ragged series, or a value that is not a number
// within 1e100 of zero.
func (s Series) Validate() error {
	if s.Len() == 0 {
		return errors.New("the series is empty")
	}
	for c, channel := range s {
		if len(channel) != s.Len() {
			return fmt.Errorf("channel %d has %d points and channel 1 has %d; all channels need one length", c+1, len(channel), s.Len())
		}
		for p, v := range channel {
			if !(math.Abs(v) <= 1e100) {
				return fmt.Errorf("point %d of channel %d is %v; fill in or cut out missing values, and keep values within 1e100", p+1, c+1, v)
			}
		}
	}
	return nil
}

// ZNormalize returns s with mean 0 and standard deviation 1 in each channel. A
// constant channel becomes zeros, and is reported.
func ZNormalize(s Series) (normalized Series, constant bool) {
	normalized = make(Series, len(s))
	for c, channel := range s {
		values := slices.Clone(channel)
		linalg.Center(values)
		var squares float64
		for _, v := range values {
			squares += v * v
		}
		deviation := math.Sqrt(squares / float64(len(values)))
		for p := range values {
			values[p] /= deviation
		}
		if deviation == 0 || !slices.ContainsFunc(channel, func(v float64) bool { return v != channel[0] }) {
			clear(values)
			constant = true
		}
		normalized[c] = values
	}
	return normalized, constant
}

// validateAll checks that every series is valid and has the given channels.
func validateAll(all []Series, channels int) error {
	for _, s := range all {
		if err := s.Validate(); err != nil {
			return err
		}
		if len(s) != channels {
			return fmt.Errorf("a series of %d channels cannot be compared with one of %d", len(s), channels)
		}
	}
	return nil
}

// canonical validates a training set and sorts a copy of it, so that what is
// drawn from it does not depend on its order.
func canonical(training []Series) ([]Series, error) {
	if len(training) == 0 {
		return nil, errors.New("no series given")
	}
	if err := validateAll(training, len(training[0])); err != nil {
		return nil, err
	}
	return slices.SortedFunc(slices.Values(training), func(a, b Series) int {
		return slices.CompareFunc(a, b, slices.Compare)
	}), nil
}

func medianLength(all []Series) int {
	lengths := make([]int, len(all))
	for i, s := range all {
		lengths[i] = s.Len()
	}
	slices.Sort(lengths)
	return lengths[len(lengths)/2]
}
