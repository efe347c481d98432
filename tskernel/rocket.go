package tskernel

// Random convolution features after MiniRocket (Dempster, Schmidt and Webb
// 2021): 84 fixed filters of nine taps at several dilations, each feature being
// the share of a filter's outputs above a threshold drawn from the training
// set. As in MultiRocket (Tan et al. 2022), half of the features read the
// differences between points. A series costs its length times the features.

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

const (
	taps         = 9
	maxDilations = 32
	maxFeatures  = 1_000_000
	// maxMixed is the most channels that one filter reads.
	maxMixed = 9
)

// Rocket is a set of random convolution features fitted to training series.
type Rocket struct {
	channels int
	filters  []filter
}

// filter is a convolution with its features. Its fields are saved in models.
type filter struct {
	// Peaks marks the three taps of weight 2; the other six weigh -1.
	Peaks      uint16
	Dilation   int
	Difference bool
	// Padded keeps the outputs that reach past the ends of the series.
	Padded   bool
	Channels []int
	Gains    []float64
	// Feature f is the share of outputs above Thresholds[f], less Means[f], times Scales[f].
	Thresholds, Means, Scales []float64
}

// NewRocket draws features and fits their thresholds, means and scales to the
// training series, whose order does not matter. On those, the kernel's mean
// self-value is about 1.
func NewRocket(ctx context.Context, training []Series, features int, seed uint64, opts kernel.Options) (*Rocket, error) {
	if features < 1 || features > maxFeatures {
		return nil, fmt.Errorf("rocket: features must be 1 to %d, not %d", maxFeatures, features)
	}
	all, err := canonical(training)
	if err != nil {
		return nil, fmt.Errorf("rocket: %w", err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	r := &Rocket{channels: len(all[0]), filters: drawFilters(random, all, features)}
	if err := r.fitThresholds(ctx, random, all, opts.Threads); err != nil {
		return nil, err
	}
	return r, r.standardize(ctx, random, all, opts.Threads)
}

// drawFilters deals the features evenly to filters. Dilations are spread
// exponentially up to the one that spans a series of median length.
func drawFilters(random *rand.Rand, all []Series, features int) []filter {
	var shapes []uint16
	for peaks := range uint16(1 << taps) {
		if bits.OnesCount16(peaks) == 3 {
			shapes = append(shapes, peaks)
		}
	}
	steps := min(maxDilations, max(1, features/(2*len(shapes))))
	widest := max(1, float64(medianLength(all)-1)/(taps-1))
	gains := channelGains(all)
	var filters []filter
	for step := range steps {
		dilation := int(math.Pow(widest, float64(step)/float64(max(1, steps-1))))
		for s := range 2 * len(shapes) {
			f := filter{Peaks: shapes[s/2], Dilation: dilation, Difference: s%2 == 1, Padded: (step+s/2)%2 == 0}
			mixed := int(math.Exp2(random.Float64() * math.Log2(float64(min(len(gains), maxMixed)+1))))
			f.Channels = slices.Clone(random.Perm(len(gains))[:min(mixed, len(gains))])
			for _, c := range f.Channels {
				f.Gains = append(f.Gains, gains[c])
			}
			filters = append(filters, f)
		}
	}
	order := random.Perm(len(filters))
	for n := range features {
		f := &filters[order[n%len(order)]]
		f.Thresholds, f.Means, f.Scales = append(f.Thresholds, 0), append(f.Means, 0), append(f.Scales, 1)
	}
	return slices.DeleteFunc(filters, func(f filter) bool { return f.Thresholds == nil })
}

// channelGains bring channels in different units to one spread before they are mixed.
func channelGains(all []Series) []float64 {
	gains := make([]float64, len(all[0]))
	for c := range gains {
		var variance float64
		for _, s := range all {
			values := slices.Clone(s[c])
			linalg.Center(values)
			variance += simd.Dot(values, values) / float64(len(values)*len(all))
		}
		if gains[c] = 1; variance > 1e-200 && len(gains) > 1 {
			gains[c] = 1 / math.Sqrt(variance)
		}
	}
	return gains
}

// fitThresholds takes each filter's thresholds from its outputs on one series,
// at quantiles that step by the golden ratio and so cover (0, 1) evenly.
func (r *Rocket) fitThresholds(ctx context.Context, random *rand.Rand, all []Series, threads int) error {
	examples, quantile := make([]int, len(r.filters)), 0.0
	for i, f := range r.filters {
		examples[i] = random.IntN(len(all))
		for t := range f.Thresholds {
			_, quantile = math.Modf(quantile + math.Phi)
			f.Thresholds[t] = quantile
		}
	}
	return parallel.For(ctx, threads, len(r.filters), func(i int) error {
		f := &r.filters[i]
		outputs := new(convolver).outputs(f, all[examples[i]])
		slices.Sort(outputs)
		for t, q := range f.Thresholds {
			// Between two outputs, no threshold rests on the rounding of either.
			at := int(q * float64(len(outputs)-1))
			f.Thresholds[t] = (outputs[at] + outputs[min(at+1, len(outputs)-1)]) / 2
		}
		return nil
	})
}

// standardize gives each feature mean 0 and the same variance on a sample.
func (r *Rocket) standardize(ctx context.Context, random *rand.Rand, all []Series, threads int) error {
	const maxSample = 512
	picks := random.Perm(len(all))[:min(len(all), maxSample)]
	sample := make([][]float64, len(picks))
	err := parallel.For(ctx, threads, len(picks), func(i int) error {
		sample[i] = r.features(all[picks[i]])
		return nil
	})
	if err != nil {
		return err
	}
	values, next := make([]float64, len(sample)), 0
	for _, f := range r.filters {
		for t := range f.Thresholds {
			for i, features := range sample {
				values[i] = features[next]
			}
			next++
			f.Means[t], f.Scales[t] = linalg.Mean(values), 0
			linalg.Center(values)
			if variance := simd.Dot(values, values) / float64(len(values)); variance > 1e-20 {
				f.Scales[t] = 1 / math.Sqrt(variance*float64(len(sample[0])))
			}
		}
	}
	return nil
}

// Kernel returns the dot product of the features.
func (r *Rocket) Kernel() kernel.Kernel[Series] {
	return newExplicit(r.features, func(s Series) error {
		if len(s) != r.channels {
			return fmt.Errorf("rocket: a series has %d channels; the features were fitted to %d", len(s), r.channels)
		}
		return nil
	})
}

func (r *Rocket) features(s Series) []float64 {
	var (
		c        convolver
		features []float64
	)
	for i := range r.filters {
		f := &r.filters[i]
		outputs := c.outputs(f, s)
		for t, threshold := range f.Thresholds {
			share := float64(simd.CountAbove(outputs, threshold)) / float64(len(outputs))
			features = append(features, (share-f.Means[t])*f.Scales[t])
		}
	}
	return features
}

// convolver is reusable space for a filter's input and output.
type convolver struct{ input, output []float64 }

// outputs returns f's outputs on s, valid until the next call.
func (c *convolver) outputs(f *filter, s Series) []float64 {
	n := s.Len()
	c.input = slices.Grow(c.input[:0], n)[:n]
	clear(c.input)
	for m, channel := range f.Channels {
		if !f.Difference {
			simd.Axpy(c.input, f.Gains[m], s[channel])
			continue
		}
		simd.Axpy(c.input[:n-1], f.Gains[m], s[channel][1:])
		simd.Axpy(c.input[:n-1], -f.Gains[m], s[channel])
	}
	c.output = slices.Grow(c.output[:0], n)[:n]
	clear(c.output)
	for tap := range taps {
		weight, shift := float64(3*(f.Peaks>>tap&1))-1, (tap-taps/2)*f.Dilation
		if from, to := max(0, -shift), min(n, n-shift); from < to {
			simd.Axpy(c.output[from:to], weight, c.input[from+shift:])
		}
	}
	if reach := taps / 2 * f.Dilation; !f.Padded && n > 2*reach {
		return c.output[reach : n-reach]
	}
	return c.output
}
