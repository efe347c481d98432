package model_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/model"
	"github.com/mercer/mercer/seqkernel"
	"github.com/mercer/mercer/tskernel"
)

func sequences(letters ...string) (seqs []seq.Sequence) {
	for _, s := range letters {
		seqs = append(seqs, testkit.Sequence(s, seqkernel.Text))
	}
	return seqs
}

func randomLetters(random *rand.Rand, letters string, n int) []byte {
	s := make([]byte, n)
	for i := range s {
		s[i] = letters[random.IntN(len(letters))]
	}
	return s
}

// families returns items of a kind, dealt in turn to classes that are noisy
// copies of one ancestor each.
func families(kind model.Kind, seed uint64, classes, n int) (d model.Data) {
	const aminoAcids, length = "ACDEFGHIKLMNPQRSTVWY", 40
	random := rand.New(rand.NewPCG(seed, 1))
	for i := range n {
		class := i % classes
		d.Labels, d.IDs = append(d.Labels, string(rune('a'+class))), append(d.IDs, fmt.Sprint("item", i))
		if kind == model.Sequences {
			s := randomLetters(rand.New(rand.NewPCG(uint64(class), 2)), aminoAcids, length)
			for range length / 12 {
				s[random.IntN(length)] = aminoAcids[random.IntN(20)]
			}
			d.Sequences = append(d.Sequences, sequences(string(s))...)
			continue
		}
		s := tskernel.Series(testkit.Points(random.Uint64(), 2, length))
		for p := range length {
			s[0][p], s[1][p] = s[0][p]/20+math.Sin(float64(p*(class+1))/8), s[1][p]/20+float64((class-1)*p)/length
		}
		d.Series = append(d.Series, s)
	}
	return d
}

func withValues(d model.Data) model.Data {
	for _, label := range d.Labels {
		d.Values = append(d.Values, float64(label[0]-'a'))
	}
	d.Labels = nil
	return d
}

func saved(m *model.Model) []byte {
	var b bytes.Buffer
	if err := m.Write(&b); err != nil {
		panic(err)
	}
	return b.Bytes()
}

func predict(m *model.Model, d model.Data) []model.Prediction {
	return testkit.Value(m.Predict(context.Background(), d, model.PredictOptions{Nearest: true}))
}

func part(d model.Data, places ...int) (p model.Data) {
	for _, i := range places {
		if p.IDs, p.Labels = append(p.IDs, d.IDs[i]), append(p.Labels, d.Labels[i]); d.Series != nil {
			p.Series = append(p.Series, d.Series[i])
		} else {
			p.Sequences = append(p.Sequences, d.Sequences[i])
		}
	}
	return p
}

// everyKernel lists each name of the catalog and some combinations, with the
// kind of data to try it on.
func everyKernel() map[string]model.Kind {
	all := map[string]model.Kind{
		"0.7*la + 0.3*spectrum(k=2)": model.Sequences, "(1 + mismatch(3,1,murphy10))^2": model.Sequences,
		"2*spectrum(k=2) + gappypair": model.Sequences, "gaussian(spectrum(k=2))": model.Sequences,
		"origin(cpd(edit),item3)": model.Sequences, "exp(la)": model.Sequences,
		"origin(cpd(dtw(band=3),beta=2))": model.Series, "gak*gaussian(msm)": model.Series, "rocket(features=300)": model.Series,
	}
	for _, k := range model.Kernels() {
		switch {
		case k.Takes == model.Sequences:
			all[k.Name] = k.Takes
		case !slices.Contains([]string{"origin", "exp", "precomputed", "rocket"}, k.Name):
			all[k.Name] = model.Series
		}
	}
	return all
}

func TestEveryKernelWithEveryLearner(t *testing.T) {
	for expression, kind := range everyKernel() {
		t.Run(expression, func(t *testing.T) {
			t.Parallel()
			training, test := families(kind, 1, 3, 18), families(kind, 2, 3, 6)
			for _, opts := range []model.Options{
				{}, {Learner: model.Ridge}, {Learner: model.KNN, Neighbors: 3}, {Repair: model.Clip}, {Repair: model.Shift},
				{Task: model.Regress, C: 100}, {Task: model.Regress, Learner: model.Ridge}, {Task: model.Regress, Learner: model.KNN},
				{Task: model.Novelty}, {Task: model.Project},
			} {
				opts.Kernel = expression
				m := fit(t, training, opts)
				got := predict(m, test)
				checkAnswers(t, m, got, test)
				opts.Threads = 3
				if !bytes.Equal(saved(fit(t, training, opts)), saved(m)) {
					t.Errorf("%+v: the model depends on the threads", opts)
				}
				loaded := testkit.Value(model.Read(t.Context(), bytes.NewReader(saved(m))))
				if !reflect.DeepEqual(predict(loaded, test), got) || !bytes.Equal(saved(loaded), saved(m)) {
					t.Errorf("%+v: the model changed on being saved", opts)
				}
				if !reflect.DeepEqual(predict(loaded, part(test, 4))[0], got[4]) {
					t.Errorf("%+v: an item alone differs from the same in a batch", opts)
				}
			}
		})
	}
}

func fit(t *testing.T, d model.Data, opts model.Options) *model.Model {
	t.Helper()
	if opts.Task == model.Regress {
		d = withValues(d)
	}
	if opts.Task == model.Novelty {
		d = part(d, 0, 3, 6, 9, 12, 15)
	}
	if opts.Task != model.Project {
		return testkit.Value(model.Train(t.Context(), d, opts))
	}
	opts.Task = ""
	m, coordinates, err := model.PCA(t.Context(), d, 2, opts)
	testkit.Must(t, err)
	again := predict(m, d)[5].Coordinates
	testkit.Absolute(t, testkit.Vector(again...), coordinates.Slice(5, 6, 0, 2), 1e-5*mat.Norm(coordinates, 2))
	return m
}

func checkAnswers(t *testing.T, m *model.Model, got []model.Prediction, test model.Data) {
	t.Helper()
	info := m.Info()
	for i, p := range got {
		right := true
		switch info.Task {
		case model.Classify:
			right = p.Label == test.Labels[i] && p.Confidence > 0.5
		case model.Regress:
			right = math.Abs(p.Value-float64(i%3)) < 0.7
		case model.Novelty:
			// The boundary of a kernel without bounds need not enclose the class.
			right = (p.Label == model.Known) == (p.Score > 0) && (!strings.HasPrefix(info.Kernel, "la") || i%3 == 0 || p.Score < got[0].Score)
		case model.Project:
			right = floats.Distance(p.Coordinates, got[(i+3)%6].Coordinates, 2) < floats.Distance(p.Coordinates, got[(i+1)%6].Coordinates, 2)
		}
		if !right {
			t.Errorf("%s by %s: item %d of class %s gave %+v", info.Task, info.Learner, i, test.Labels[i], p)
		}
	}
}

func scores(predictions []model.Prediction) *mat.Dense {
	all := mat.NewDense(len(predictions), len(predictions[0].Scores)+1, nil)
	for i, p := range predictions {
		all.SetRow(i, append(p.Scores, p.Confidence))
	}
	return all
}

func TestRoutesToTheSameModel(t *testing.T) {
	for _, kind := range []model.Kind{model.Sequences, model.Series} {
		for _, classes := range []int{2, 5} {
			training, test := families(kind, 1, classes, 30), families(kind, 2, classes, 10)
			opts := model.Options{Kernel: map[model.Kind]string{model.Sequences: "mismatch(k=3,m=1)", model.Series: "rocket(200) + gak"}[kind]}
			want := predict(fit(t, training, opts), test)
			testkit.Absolute(t, scores(predict(fit(t, part(training, rand.New(rand.NewPCG(1, 1)).Perm(30)...), opts), test)), scores(want), 5e-3)

			space := testkit.Value(model.NewSpace(t.Context(), training, opts))
			byMatrix := fit(t, model.Data{Precomputed: testkit.Value(space.Gram(t.Context())), Labels: training.Labels}, model.Options{})
			got := predict(byMatrix, model.Data{Precomputed: testkit.Value(space.Cross(t.Context(), test))})
			testkit.Absolute(t, scores(got).Slice(0, 10, 0, classes), scores(want).Slice(0, 10, 0, classes), 1e-9)
		}
	}
}

func TestModelIsSafeForConcurrentUse(t *testing.T) {
	d := families(model.Sequences, 1, 3, 12)
	m := fit(t, d, model.Options{Kernel: "spectrum"})
	results := make([][]model.Prediction, 4)
	var wg sync.WaitGroup
	for g := range results {
		wg.Go(func() { results[g], _ = m.Predict(t.Context(), d, model.PredictOptions{Nearest: g%2 == 0}) })
	}
	wg.Wait()
	if len(results[0]) != 12 || !reflect.DeepEqual(results[0], results[2]) || !reflect.DeepEqual(results[1], results[3]) {
		t.Error("concurrent predictions differ")
	}
}

func TestStrangersGetLittleConfidence(t *testing.T) {
	m := fit(t, families(model.Sequences, 1, 6, 60), model.Options{})
	predictions := testkit.Value(m.Predict(t.Context(), families(model.Sequences, 2, 12, 12), model.PredictOptions{MinConfidence: 0.5}))
	for i, p := range predictions {
		if p.Assigned != (i < 6) || (p.Label == model.Unassigned) == p.Assigned {
			t.Errorf("an item of class %d gave %+v", i, p)
		}
	}
}

func TestPositiveClass(t *testing.T) {
	for _, c := range []struct{ labels, flag, want string }{
		{"0 1 1", "", "1"}, {"no Yes Yes", "", "Yes"}, {"x x y", "", "y"}, {"unbound bound", "", "bound"}, {"0 1 1", "0", "0"},
	} {
		d := model.Data{Labels: strings.Fields(c.labels)}
		d.Sequences = families(model.Sequences, 1, 3, len(d.Labels)).Sequences
		if got := fit(t, d, model.Options{Positive: c.flag}).Info().Classes[1]; got != c.want {
			t.Errorf("of %s, %s is positive", c.labels, got)
		}
	}
}

func TestOdditiesGetOneWarningEach(t *testing.T) {
	var warnings []string
	run := model.Runtime{Warn: func(message string) { warnings = append(warnings, message) }}
	d := model.Data{
		Sequences: sequences("MKVLAW", "MKVLAW", "MKXBAWLL", "MK", "", "PPQEEF"),
		IDs:       strings.Fields("a a b c d e"), Labels: strings.Fields("x y x x y z"),
	}
	m := fit(t, d, model.Options{Kernel: "spectrum", Runtime: run})
	if p := predict(m, d); p[3].Scorable || p[4].Label != model.Unassigned || !p[2].Assigned {
		t.Errorf("short sequences gave %+v", p)
	}
	flat := model.Data{Series: []tskernel.Series{{{1, 1, 1}}, {{1, 2, 4}}, {{4, 2, 1}}}}
	_, _, err := model.PCA(t.Context(), flat, 5, model.Options{Kernel: "linear", ZNormalize: true, Runtime: run})
	testkit.Must(t, err)
	fit(t, model.Data{Precomputed: mat.NewDense(2, 2, []float64{0, 1, 1, 0}), Labels: []string{"x", "y"}}, model.Options{Runtime: run})
	want := []string{
		`repeated id: 1, such as "a"`, "outside the standard protein alphabet: 1", "cannot be scored: 2", "too small to calibrate", "different label: 1",
		"constant series", "the rank is 2", "like distances", "too small to calibrate", "indefinite",
	}
	if !slices.EqualFunc(warnings, want, strings.Contains) {
		t.Errorf("got %q", warnings)
	}
}

func TestRefusals(t *testing.T) {
	proteins, series := families(model.Sequences, 1, 2, 6), families(model.Series, 1, 2, 6)
	train := func(d model.Data, opts model.Options) error { return testkit.Err(model.Train(t.Context(), d, opts)) }
	apply := func(training, d model.Data) error {
		return testkit.Err(fit(t, training, model.Options{}).Predict(t.Context(), d, model.PredictOptions{}))
	}
	dna := model.Data{Sequences: sequences(strings.Repeat("ACGT", 9), strings.Repeat("GGAT", 9)), Labels: []string{"x", "y"}}
	two := func(d model.Data) model.Data { d.Labels = dna.Labels; return d }
	options := map[string]error{
		`did you mean "mismatch"`: train(proteins, model.Options{Kernel: "mismach"}),
		"less than k":             train(proteins, model.Options{Kernel: "mismatch(k=2,m=2)"}),
		"sigma must":              train(series, model.Options{Kernel: "gaussian(sigma=-1)"}),
		"beta must":               train(series, model.Options{Kernel: "cpd(dtw,beta=3)"}),
		"dtw is a distance":       train(series, model.Options{Kernel: "dtw + gak"}),
		"la works on sequences":   train(series, model.Options{Kernel: "la"}),
		"C must be":               train(proteins, model.Options{C: math.NaN()}),
		`did you mean "ridge"`:    train(proteins, model.Options{Learner: "rigde"}),
		"positive class":          train(proteins, model.Options{Positive: "q"}),
	}
	testkit.Refusals(t, options)
	for want, err := range options {
		if _, ok := errors.AsType[*model.OptionError](err); !ok {
			t.Errorf("%q is not an OptionError", want)
		}
	}
	testkit.Refusals(t, map[string]error{
		"no items":                  train(model.Data{}, model.Options{}),
		"only one class":            train(part(proteins, 0, 2), model.Options{}),
		`item "2": "?" after`:       train(two(model.Data{Sequences: sequences("MK", "M?")}), model.Options{}),
		"over the limit of 100000":  train(two(model.Data{Sequences: sequences("MK", strings.Repeat("L", 100_001))}), model.Options{}),
		"needs items of one length": train(two(model.Data{Sequences: sequences("MK", "M")}), model.Options{Kernel: "wd"}),
		"no spread":                 train(two(model.Data{Vectors: mat.NewDense(2, 1, nil)}), model.Options{}),
		"is +Inf":                   train(two(model.Data{Vectors: mat.NewDense(2, 1, []float64{1, 1e9})}), model.Options{Kernel: "poly(degree=60)"}),
		"not symmetric":             train(two(model.Data{Precomputed: mat.NewDense(2, 2, []float64{1, 0.2, 0.3, 1})}), model.Options{}),
		"look like DNA":             apply(proteins, dna),
		"look like protein":         apply(dna, proteins),
		"takes series":              apply(series, proteins),
		"has 1 channels":            apply(series, model.Data{Series: []tskernel.Series{{{1, 2}}}}),
	})
	if err := apply(proteins, model.Data{Sequences: sequences("GATTACA")}); err != nil {
		t.Errorf("one short peptide was refused: %v", err)
	}
}

func TestFastPredictionKeepsLabelsAndFindsFragments(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	var d model.Data
	for i := range 520 {
		class := i % 4
		s := randomLetters(rand.New(rand.NewPCG(uint64(class), 2)), "ACDEFGHIKLMNPQRSTVWY", []int{8, 12, 30, 70}[class])
		for range len(s) / 2 {
			s[random.IntN(len(s))] = randomLetters(random, "ACDEFGHIKLMNPQRSTVWY", 1)[0]
		}
		d.Sequences, d.Labels, d.IDs = append(d.Sequences, sequences(string(s))...), append(d.Labels, fmt.Sprint(class)), append(d.IDs, fmt.Sprint(i))
	}
	// Ridge holds every item, as a screen needs.
	m := fit(t, d, model.Options{Learner: model.Ridge, Penalty: 0.3})
	test := part(d, 0, 1, 2, 3, 3)
	test.Sequences[4] = sequences(fmt.Sprintf("%-s", d.Sequences[3])[:28])[0]
	fast := testkit.Value(m.Predict(t.Context(), test, model.PredictOptions{Fast: true, Nearest: true}))
	exact := predict(m, test)
	for i, p := range fast {
		if (i < 4 && p.Label != test.Labels[i]) || p.Nearest != test.IDs[i] || p.Score == exact[i].Score || math.Abs(p.Score-exact[i].Score) > 0.3 {
			t.Errorf("fast %+v, exact %+v", p, exact[i])
		}
	}
	if alone := testkit.Value(m.Predict(t.Context(), part(d, 2), model.PredictOptions{Fast: true, Nearest: true})); !reflect.DeepEqual(alone[0], fast[2]) {
		t.Error("an item alone differs from the same in a batch")
	}
}
