package model_test

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/model"
)

func trainingWarnings(t *testing.T, d model.Data, opts model.Options) string {
	t.Helper()
	var warnings []string
	opts.Warn = func(message string) { warnings = append(warnings, message) }
	fit(t, d, opts)
	return strings.Join(warnings, "\n")
}

func TestAnSVMOfConstantsWarns(t *testing.T) {
	const n = 300
	noise := model.Data{Vectors: mat.NewDense(n, 2, testkit.Points(1, 1, 2*n)[0]), Labels: slices.Repeat([]string{"a", "b", "c"}, n/3)}
	for kernel, want := range map[string]bool{"linear": true, "gaussian(sigma=0.1)": false} {
		if got := trainingWarnings(t, noise, model.Options{Kernel: kernel}); strings.Contains(got, "nearly the same scores") != want {
			t.Errorf("%s gave the warnings %q", kernel, got)
		}
	}
}

func TestTheIterationCapWarns(t *testing.T) {
	if testing.Short() {
		t.Skip("ten million iterations")
	}
	// No line fits these, so the coefficients creep towards a bound that is far away.
	d := model.Data{Vectors: mat.NewDense(3, 1, []float64{0, 1, 2}), Values: []float64{0, 1, 0}}
	if got := trainingWarnings(t, d, model.Options{Kernel: "linear", C: 1e12}); strings.Count(got, "iteration cap") != 1 {
		t.Errorf("the warnings are %q", got)
	}
}
