package model_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/model"
)

func TestCrossValidationEqualsTrainingWithoutTheFold(t *testing.T) {
	d := families(model.Sequences, 1, 3, 30)
	for _, learner := range []model.Learner{model.SVM, model.Ridge, model.KNN} {
		opts := model.Options{Kernel: "spectrum(k=2)", Learner: learner}
		v := testkit.Value(model.CrossValidate(t.Context(), d, model.Folds{}, opts))
		var held, rest []int
		var got []model.Prediction
		for i, fold := range v.Fold {
			if fold == 2 {
				held, got = append(held, i), append(got, v.Predictions[i])
			} else {
				rest = append(rest, i)
			}
		}
		if labels := strings.Join(slices.Sorted(slices.Values(part(d, held...).Labels)), ""); labels != "aabbcc" {
			t.Fatalf("a fold holds %s", labels)
		}
		want := predict(fit(t, part(d, rest...), opts), part(d, held...))
		testkit.Absolute(t, scores(got).Slice(0, 6, 0, 3), scores(want).Slice(0, 6, 0, 3), 1e-9)
	}
}

func TestRelativesShareAFold(t *testing.T) {
	byName := families(model.Sequences, 1, 8, 40)
	byName.Groups = slices.Clone(byName.Labels)
	for i := range byName.Labels {
		byName.Labels[i] = fmt.Sprint(i % 2)
	}
	bySimilarity := byName
	bySimilarity.Groups = nil
	for _, v := range []*model.Validation{
		testkit.Value(model.CrossValidate(t.Context(), byName, model.Folds{Count: 4}, model.Options{})),
		testkit.Value(model.CrossValidate(t.Context(), bySimilarity, model.Folds{Count: 4, Similarity: 0.5}, model.Options{})),
	} {
		if !slices.Equal(v.Fold[:32], v.Fold[8:]) || !slices.Equal(slices.Sorted(slices.Values(v.Fold[:8])), []int{0, 0, 1, 1, 2, 2, 3, 3}) {
			t.Errorf("folds %v", v.Fold)
		}
	}
	testkit.Refusals(t, map[string]error{"there are 8": testkit.Err(model.CrossValidate(t.Context(), byName, model.Folds{Count: 9}, model.Options{}))})
}

// planted returns random sequences, of which the even ones hold the motif at
// their own number's place, modulo 30.
func planted(seed uint64, letters, motif string, n int) (d model.Data) {
	random := rand.New(rand.NewPCG(seed, 3))
	for i := range n {
		s := randomLetters(random, letters, 50)
		if i%2 == 0 {
			copy(s[i%30:], motif)
		}
		d.Sequences, d.Labels = append(d.Sequences, sequences(string(s))...), append(d.Labels, []string{"yes", "no"}[i%2])
	}
	return d
}

func TestTuneRanksAndCombines(t *testing.T) {
	d := planted(1, "ACGT", "GATTACAG", 80)
	grid := model.Grid{Kernels: []string{"spectrum(k=[1,7])", "wd(degree=1)"}, C: []float64{10, 0.1}, Combine: true}
	tuning := testkit.Value(model.Tune(t.Context(), d, grid, model.Options{}))
	best, worst := tuning.Trials[0], tuning.Trials[7]
	if !strings.Contains(best.Kernel, "spectrum(k=7)") || best.Score < 0.95 || worst.Score > 0.7 || tuning.Model.Info().Kernel != best.Kernel {
		t.Errorf("trials %+v", tuning.Trials)
	}
	combined := tuning.Trials[slices.IndexFunc(tuning.Trials, func(trial model.Trial) bool { return strings.Contains(trial.Kernel, "*") })]
	again := testkit.Value(model.Tune(t.Context(), d, model.Grid{Kernels: []string{combined.Kernel}, C: []float64{combined.C}}, model.Options{}))
	testkit.Absolute(t, testkit.Vector(again.Trials[0].Score), testkit.Vector(combined.Score), 0.002)
}

func TestExplanationsAddUpAndFindAPlantedMotif(t *testing.T) {
	const dna, protein = "ACGT", "ACDEFGHIKLMNPQRSTVWY"
	for _, c := range []struct{ kernel, letters, motif string }{
		{"spectrum(k=6)", dna, "GATTACAG"}, {"mismatch(k=7,m=1)", dna, "GATTACAG"}, {"gapped(l=8,k=6,rc=true)", dna, "GATTACAG"},
		{"gappypair", protein, "WHKDELFY"}, {"la", protein, "WHKDELFY"}, {"0.5*la^2 + la*spectrum(k=1)", protein, "WHKDELFY"},
	} {
		m, test := fit(t, planted(1, c.letters, c.motif, 120), model.Options{Kernel: c.kernel}), planted(2, c.letters, c.motif, 9)
		explanations := testkit.Value(m.Explain(t.Context(), test, model.ExplainOptions{}))
		for i, p := range predict(m, test) {
			e := explanations[i]
			testkit.Absolute(t, testkit.Vector(floats.Sum(e.Contributions)+e.Bias, e.Score), testkit.Vector(p.Score, p.Score), 1e-5)
			if peak := floats.MaxIdx(e.Contributions); i%2 == 0 && (peak < i || peak >= i+8) {
				t.Errorf("%s: the motif at %d was put at %d", c.kernel, i, peak)
			}
		}
		if against := testkit.Value(m.Explain(t.Context(), test, model.ExplainOptions{Class: "no"}))[0]; against.Score != -explanations[0].Score {
			t.Errorf("%s: the other class has score %v", c.kernel, against.Score)
		}
		if strings.Contains(c.kernel, "la") {
			continue
		}
		word := testkit.Value(m.Words(t.Context(), 1, model.Runtime{}))[1].Words[0].Letters
		if !regexp.MustCompile(word).MatchString(c.motif + " CTGTAATC") {
			t.Errorf("%s: the strongest word is %s", c.kernel, word)
		}
	}
}
