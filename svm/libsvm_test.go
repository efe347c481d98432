package svm_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/svm"
)

// libsvm trains with svm-train on a precomputed matrix and reads its model.
func libsvm(t *testing.T, gram *mat.Dense, targets []float64, flags string) svm.Machine {
	t.Helper()
	var input strings.Builder
	for i, target := range targets {
		fmt.Fprintf(&input, "%v 0:%d", target, i+1)
		for j, v := range gram.RawRowView(i) {
			fmt.Fprintf(&input, " %d:%v", j+1, v)
		}
		input.WriteByte('\n')
	}
	data, model := filepath.Join(t.TempDir(), "data"), filepath.Join(t.TempDir(), "model")
	testkit.Must(t, os.WriteFile(data, []byte(input.String()), 0o600))
	report := testkit.Value(exec.CommandContext(t.Context(), "svm-train", append(strings.Fields("-t 4 -e 1e-7 "+flags), data, model)...).Output())
	text := string(report) + string(testkit.Value(os.ReadFile(model)))
	number := func(s string) float64 { return testkit.Value(strconv.ParseFloat(s, 64)) }

	var m svm.Machine
	m.Objective = number(regexp.MustCompile(`obj = (\S+),`).FindStringSubmatch(text)[1])
	m.Bias = -number(regexp.MustCompile(`\nrho (\S+)`).FindStringSubmatch(text)[1])
	for _, line := range regexp.MustCompile(`(\S+) 0:(\d+)`).FindAllStringSubmatch(text, -1) {
		m.Index, m.Coef = append(m.Index, int(number(line[2]))-1), append(m.Coef, number(line[1]))
	}
	return m
}

func TestAgreesWithLIBSVM(t *testing.T) {
	if _, err := exec.LookPath("svm-train"); err != nil {
		t.Skip("svm-train is not installed")
	}
	ctx, points := t.Context(), testkit.Points(7, 300, 4)
	rows, gram := testkit.Rows(gaussian, points)
	cross := testkit.Value(kernel.Cross(ctx, gaussian, testkit.Points(8, 50, 4), points, kernel.Options{}))
	labels := noisyLabels(points)
	opts := svm.Options{C: 5, Tolerance: 1e-7}
	weighted := opts
	weighted.Weights = svm.ClassWeights(labels, map[float64]float64{1: 3})
	for flags, got := range map[string]svm.Machine{
		"-c 5":             testkit.Value(svm.Classify(ctx, rows, labels, opts)).Machines[0],
		"-c 5 -w1 3":       testkit.Value(svm.Classify(ctx, rows, labels, weighted)).Machines[0],
		"-s 3 -c 5 -p 0.2": testkit.Value(svm.Regress(ctx, rows, labels, 0.2, opts)),
		"-s 2 -n 0.123":    testkit.Value(svm.OneClass(ctx, rows, 0.123, opts)),
	} {
		t.Run(flags, func(t *testing.T) {
			want := libsvm(t, gram, labels, flags)
			testkit.Relative(t, testkit.Vector(got.Objective), testkit.Vector(want.Objective), 1e-6)
			for i := range 50 {
				// LIBSVM caches its kernel in float32.
				testkit.Absolute(t, testkit.Vector(got.Value(cross.RawRowView(i))), testkit.Vector(want.Value(cross.RawRowView(i))), 1e-4)
			}
		})
	}
}
