package tskernel

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
)

func drawSeries(t *rapid.T, channels, maxLength, maxCount int) []Series {
	all := make([]Series, rapid.IntRange(1, maxCount).Draw(t, "count"))
	for i := range all {
		all[i] = testkit.Points(rapid.Uint64().Draw(t, "seed"), channels, rapid.IntRange(1, maxLength).Draw(t, "length"))
	}
	return all
}

// grid fills a whole table: cell combines a cost with the three cells before.
func grid(x, z Series, band int, start, none float64, cell func(cost float64, before ...float64) float64) float64 {
	n, m := x.Len(), z.Len()
	above := slices.Repeat([]float64{none}, m+1)
	above[0] = start
	for i := range n {
		row := slices.Repeat([]float64{none}, m+1)
		for j := range m {
			if band != NoBand && (j-i > band+max(0, m-n) || i-j > band+max(0, n-m)) {
				continue
			}
			var cost float64
			for c := range x {
				cost += (x[c][i] - z[c][j]) * (x[c][i] - z[c][j])
			}
			row[j+1] = cell(cost, above[j], above[j+1], row[j])
		}
		above = row
	}
	return above[m]
}

func naiveLogGAK(sigma float64, band int) func(x, z Series) float64 {
	return func(x, z Series) float64 {
		return grid(x, z, band, 0, math.Inf(-1), func(cost float64, before ...float64) float64 {
			u := -cost / (2 * sigma * sigma)
			return u - math.Log(2-math.Exp(u)) + floats.LogSumExp(before)
		})
	}
}

// bothForms returns an elastic kernel and its portable twin.
func bothForms(k kernel.Kernel[Series]) []kernel.Kernel[Series] {
	portable := k.(elastic)
	portable.newRows = nil
	return []kernel.Kernel[Series]{k, portable}
}

func TestDTWAndGAKFollowTheirRecurrences(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		channels, band := rapid.IntRange(1, 3).Draw(t, "channels"), rapid.IntRange(NoBand, 4).Draw(t, "band")
		sigma := rapid.SampledFrom([]float64{0.1, 1, 7, 30}).Draw(t, "sigma")
		rows, columns := drawSeries(t, channels, 30, 3), drawSeries(t, channels, 30, 20)
		want := testkit.Pairwise(rows, columns, func(x, z Series) float64 {
			return math.Sqrt(grid(x, z, band, 0, math.Inf(1), func(cost float64, before ...float64) float64 { return cost + slices.Min(before) }))
		})
		for _, k := range bothForms(testkit.Value(DTW(band))) {
			testkit.Agree(t, k, rows, columns, want, 1e-13)
		}
		logs := naiveLogGAK(sigma, band)
		for _, k := range bothForms(testkit.Value(logGAK(sigma, band))) {
			testkit.Absolute(t, testkit.Value(kernel.Cross(t.Context(), k, rows, columns, kernel.Options{})), testkit.Pairwise(rows, columns, logs), 1e-7)
		}
		if sigma >= 1 {
			want = testkit.Pairwise(rows, columns, func(x, z Series) float64 { return math.Exp(logs(x, z) - logs(x, x)/2 - logs(z, z)/2) })
			testkit.Agree(t, testkit.Value(GAK(sigma, band)), rows, columns, want, 1e-7)
		}
	})
}

// A form that failed on every pair would otherwise hide behind the next.
func TestEachVectorFormOfGAKAlone(t *testing.T) {
	k := testkit.Value(logGAK(30, NoBand)).(elastic)
	if k.newRows == nil {
		t.Skip("no vector routines")
	}
	x, z := Series(testkit.Points(1, 2, 25)), Series(testkit.Points(2, 2, 31))
	for _, form := range k.newRows() {
		k.newRows = func() []laneRows { return []laneRows{form} }
		testkit.Absolute(t, testkit.Vector(k.Eval(x, z)), testkit.Vector(naiveLogGAK(30, NoBand)(x, z)), 1e-7)
	}
}

func TestNearVectorFormOfGAKInAnyUnit(t *testing.T) {
	// Every pair of points is at the edge of the form's range, or else at 0.
	edge := math.Sqrt(0.3749 * 2 * math.Ln2)
	for _, sigma := range []float64{1e-140, 1e-15, 1, 8e14, 1e90} {
		x, z := Series{slices.Repeat([]float64{0}, 399)}, Series{slices.Repeat([]float64{edge * sigma, edge * sigma, 0}, 133)}
		got := testkit.Value(logGAK(sigma, NoBand)).Eval(x, z)
		testkit.Absolute(t, testkit.Vector(got), testkit.Vector(naiveLogGAK(sigma, NoBand)(x, z)), 1e-7)
	}
}

func TestGAKOfLongSeries(t *testing.T) {
	x, z := Series(testkit.Points(1, 1, 1500)), Series(testkit.Points(2, 1, 1400))
	want := testkit.Vector(naiveLogGAK(20, NoBand)(x, z))
	for _, k := range bothForms(testkit.Value(logGAK(20, NoBand))) {
		testkit.Absolute(t, testkit.Vector(k.Eval(x, z)), want, 5e-7)
	}
	long := Series(testkit.Points(3, 1, 5000))
	if got := testkit.Value(GAK(50, 500)).Eval(long, long); got != 1 {
		t.Errorf("5,000 points against themselves: %v", got)
	}
}

func TestMSMFollowsItsRecurrence(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		c := rapid.Float64Range(0.01, 3).Draw(t, "c")
		cost := func(v, a, b float64) float64 {
			if min(a, b) <= v && v <= max(a, b) {
				return c
			}
			return c + min(math.Abs(v-a), math.Abs(v-b))
		}
		var msm func(x, z []float64) float64
		msm = func(x, z []float64) float64 {
			i, j := len(x)-1, len(z)-1
			if i == 0 && j == 0 {
				return math.Abs(x[0] - z[0])
			}
			best := math.Inf(1)
			if i > 0 && j > 0 {
				best = msm(x[:i], z[:j]) + math.Abs(x[i]-z[j])
			}
			if i > 0 {
				best = min(best, msm(x[:i], z)+cost(x[i], x[i-1], z[j]))
			}
			if j > 0 {
				best = min(best, msm(x, z[:j])+cost(z[j], z[j-1], x[i]))
			}
			return best
		}
		rows, columns := drawSeries(t, 2, 6, 2), drawSeries(t, 2, 6, 10)
		want := testkit.Pairwise(rows, columns, func(x, z Series) float64 { return msm(x[0], z[0]) + msm(x[1], z[1]) })
		testkit.Agree(t, testkit.Value(MSM(c)), rows, columns, want, 1e-12)
	})
}

// iterated is the integral of a word's letters in order along straight steps.
func iterated(steps [][]float64, word []int) float64 {
	if len(steps) == 0 {
		return float64(1 - min(1, len(word)))
	}
	sum, share := iterated(steps[1:], word), 1.0
	for taken, letter := range word {
		share *= steps[0][letter] / float64(taken+1)
		sum += share * iterated(steps[1:], word[taken+1:])
	}
	return sum
}

func TestSignatureIsIteratedIntegrals(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		level, augment := rapid.IntRange(1, 4).Draw(t, "level"), rapid.Bool().Draw(t, "augment")
		steps := func(s Series) (all [][]float64) {
			if augment {
				all = append(all, []float64{s[0][0], s[1][0], 0})
			}
			for p := 1; p < s.Len(); p++ {
				all = append(all, []float64{s[0][p] - s[0][p-1], s[1][p] - s[1][p-1], 0})
				if augment {
					all[len(all)-1][2] = 1 / float64(s.Len()-1)
				}
			}
			return all
		}
		var dot func(x, z [][]float64, word []int) float64
		dot = func(x, z [][]float64, word []int) float64 {
			sum := iterated(x, word) * iterated(z, word)
			for letter := 0; letter < 3 && len(word) < level; letter++ {
				sum += dot(x, z, append(word, letter))
			}
			return sum
		}
		rows, columns := drawSeries(t, 2, 5, 2), drawSeries(t, 2, 5, 3)
		want := testkit.Pairwise(rows, columns, func(x, z Series) float64 { return dot(steps(x), steps(z), nil) })
		testkit.Agree(t, testkit.Value(Signature(level, augment)), rows, columns, want, 1e-9)
	})
}

func naiveFeatures(r *Rocket, s Series) (features []float64) {
	for _, f := range r.filters {
		var outputs []float64
		reach := 4 * f.Dilation
		for p := range s.Len() {
			if !f.Padded && s.Len() > 2*reach && (p < reach || p >= s.Len()-reach) {
				continue
			}
			var sum float64
			for tap := range taps {
				q, weight := p-reach+tap*f.Dilation, -1.0
				if f.Peaks&(1<<tap) != 0 {
					weight = 2
				}
				for m, c := range f.Channels {
					if f.Difference && q >= 0 && q+1 < s.Len() {
						sum += weight * f.Gains[m] * (s[c][q+1] - s[c][q])
					} else if !f.Difference && q >= 0 && q < s.Len() {
						sum += weight * f.Gains[m] * s[c][q]
					}
				}
			}
			outputs = append(outputs, sum)
		}
		for i, threshold := range f.Thresholds {
			above := floats.Count(func(v float64) bool { return v > threshold }, outputs)
			features = append(features, (float64(above)/float64(len(outputs))-f.Means[i])*f.Scales[i])
		}
	}
	return features
}

func TestRocket(t *testing.T) {
	var training, others []Series
	for i := range 12 {
		training, others = append(training, testkit.Points(uint64(i), 3, 60+i)), append(others, testkit.Points(uint64(99+i), 3, 1+9*i))
	}
	r := testkit.Value(NewRocket(t.Context(), training, 700, 5, kernel.Options{}))
	want := testkit.Pairwise(others[:3], others, func(x, z Series) float64 { return floats.Dot(naiveFeatures(r, x), naiveFeatures(r, z)) })
	testkit.Agree(t, r.Kernel(), others[:3], others, want, 1e-9)
	self := testkit.Value(kernel.Diagonal(t.Context(), r.Kernel(), training, kernel.Options{}))
	if mean := floats.Sum(self) / 12; mean < 0.9 || mean > 1.001 || len(r.features(others[0])) != 700 {
		t.Errorf("mean self-value %v from %d features", mean, len(r.features(others[0])))
	}

	slices.Reverse(training)
	var restored Rocket
	testkit.Must(t, restored.UnmarshalBinary(testkit.Value(testkit.Value(NewRocket(t.Context(), training, 700, 5, kernel.Options{Threads: 1})).MarshalBinary())))
	if !slices.Equal(restored.features(others[7]), r.features(others[7])) {
		t.Error("features changed with the order of training, or on being saved")
	}
}

func TestReferenceMatrices(t *testing.T) {
	var all []Series
	for line := range strings.Lines(string(testkit.Value(os.ReadFile(testkit.Data(t, "reference/series.tsv"))))) {
		var values []float64
		for _, cell := range strings.Fields(line)[1:] {
			values = append(values, testkit.Value(strconv.ParseFloat(cell, 64)))
		}
		all = append(all, Series{values})
	}
	for name, k := range map[string]kernel.Kernel[Series]{"gak-sigma2": testkit.Value(GAK(2, NoBand)), "dtw-band5": testkit.Value(DTW(5))} {
		_, got := testkit.Rows(k, all)
		testkit.Relative(t, got, testkit.Table(t, testkit.Data(t, "reference/series."+name+".tsv")), 1e-7)
	}
}

func TestZNormalize(t *testing.T) {
	got, constant := ZNormalize(Series{{1, 3, 2}, {0.1, 0.1, 0.1}})
	testkit.Absolute(t, testkit.Vector(slices.Concat(got...)...), testkit.Vector(-math.Sqrt(1.5), math.Sqrt(1.5), 0, 0, 0, 0), 1e-15)
	if !constant {
		t.Error("the constant channel was not reported")
	}
}

func TestRefusals(t *testing.T) {
	gram := func(k kernel.Kernel[Series], all ...Series) error {
		return testkit.Err(kernel.Gram(t.Context(), k, all, kernel.Options{}))
	}
	dtw := testkit.Value(DTW(NoBand))
	testkit.Refusals(t, map[string]error{
		"band must":       testkit.Err(DTW(-2)),
		"sigma must":      testkit.Err(GAK(0, 1)),
		"c must":          testkit.Err(MSM(math.NaN())),
		"level must":      testkit.Err(Signature(0, true)),
		"features must":   testkit.Err(NewRocket(t.Context(), nil, 0, 0, kernel.Options{})),
		"no spread":       testkit.Err(GAKSigma([]Series{{{2, 2}}, {{2}}})),
		"is empty":        gram(dtw, nil),
		"one length":      gram(dtw, Series{{1}, {1, 2}}),
		"is NaN":          gram(dtw, Series{{1, math.NaN()}}),
		"2 channels":      gram(dtw, Series{{1}}, Series{{1}, {2}}),
		"at most 100000":  gram(dtw, Series{make([]float64, MaxLength+1)}),
		"lower the level": gram(testkit.Value(Signature(16, true)), Series{{1}, {2}}),
	})
}
