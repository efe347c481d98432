package tskernel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

type savedRocket struct {
	Channels int
	Filters  []filter
}

// MarshalBinary saves the fitted features.
func (r *Rocket) MarshalBinary() ([]byte, error) {
	return cbor.Marshal(savedRocket{r.channels, r.filters})
}

// UnmarshalBinary restores what [Rocket.MarshalBinary] saved.
func (r *Rocket) UnmarshalBinary(data []byte) error {
	var saved savedRocket
	if err := cbor.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("rocket: %w", err)
	}
	for _, f := range saved.Filters {
		absent := func(c int) bool { return c < 0 || c >= saved.Channels }
		if f.Dilation < 1 || f.Dilation > 1<<27 || len(f.Gains) != len(f.Channels) || slices.ContainsFunc(f.Channels, absent) ||
			len(f.Means) != len(f.Thresholds) || len(f.Scales) != len(f.Thresholds) {
			return errors.New("rocket: the saved features are damaged")
		}
	}
	r.channels, r.filters = saved.Channels, saved.Filters
	return nil
}
