package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mercer/mercer/internal/metrics"
	"github.com/mercer/mercer/internal/report"
	"github.com/mercer/mercer/model"
	"github.com/mercer/mercer/svm"
)

// accuracy prints how the default settings do on each task's test split.
func accuracy(ctx context.Context, names []string) error {
	fmt.Println("task\tmetric\tvalue")
	for _, task := range []struct {
		name string
		run  func(context.Context, string) error
	}{{"remote", scop40}, {"random", scop40}, {"scop153", scop153}, {"ctcf", ctcf}, {"series", series}, {"landmarks", landmarks}} {
		if chosen(names, task.name) {
			if err := task.run(ctx, task.name); err != nil {
				return err
			}
		}
	}
	return nil
}

func show(task, metric string, value float64) { fmt.Printf("%s\t%s\t%.4f\n", task, metric, value) }

func showMetrics(task string, e report.Evaluation, wanted ...string) {
	for _, m := range e.Metrics() {
		if slices.Contains(wanted, m.Name) {
			show(task, m.Name, m.Value)
		}
	}
}

func train(ctx context.Context, name string, opts model.Options) (*model.Model, error) {
	d, err := load(name)
	if err != nil {
		return nil, err
	}
	return model.Train(ctx, d, opts)
}

func evaluate(ctx context.Context, m *model.Model, name string, opts model.PredictOptions) (report.Evaluation, error) {
	d, err := load(name)
	if err != nil {
		return report.Evaluation{}, err
	}
	predictions, err := m.Predict(ctx, d, opts)
	return report.Evaluation{Classes: m.Info().Classes, Predictions: predictions, Labels: d.Labels}, err
}

func trainAndTest(ctx context.Context, training, test string, opts model.Options) (*model.Model, report.Evaluation, error) {
	m, err := train(ctx, training, opts)
	if err != nil {
		return nil, report.Evaluation{}, err
	}
	e, err := evaluate(ctx, m, test, model.PredictOptions{})
	return m, e, err
}

func scop40(ctx context.Context, split string) error {
	test := "scop40/" + split + ".test.fa"
	m, e, err := trainAndTest(ctx, "scop40/"+split+".train.fa", test, model.Options{})
	if err != nil {
		return err
	}
	showMetrics(split, e, "accuracy", "calibration_error")
	strangers, err := evaluate(ctx, m, "scop40/strangers.fa", model.PredictOptions{})
	if err != nil {
		return err
	}
	e.Predictions, e.Labels = append(e.Predictions, strangers.Predictions...), append(e.Labels, strangers.Labels...)
	showMetrics(split+" + strangers", e, "recall_at_95_precision", "calibration_error")
	fast, err := evaluate(ctx, m, test, model.PredictOptions{Fast: true})
	if err == nil {
		showMetrics(split+", fast", fast, "accuracy")
	}
	return err
}

// landmarks shows what approximating the default kernel costs.
func landmarks(ctx context.Context, _ string) error {
	for _, count := range []int{250, 1000} {
		for _, learner := range []model.Learner{model.Ridge, model.SVM} {
			for _, split := range []string{"remote", "random"} {
				_, e, err := trainAndTest(ctx, "scop40/"+split+".train.fa", "scop40/"+split+".test.fa", model.Options{Landmarks: count, Learner: learner})
				if err != nil {
					return err
				}
				showMetrics(fmt.Sprintf("%s, %s, %d landmarks", split, learner, count), e, "accuracy")
			}
		}
	}
	return nil
}

func ctcf(ctx context.Context, name string) error {
	_, e, err := trainAndTest(ctx, "dna/ctcf.train.fa", "dna/ctcf.test.fa", model.Options{})
	if err == nil {
		showMetrics(name, e, "auc", "calibration_error")
	}
	return err
}

func series(ctx context.Context, _ string) error {
	const univariate = 5
	var mean float64
	for i, set := range []string{"GunPoint", "ArrowHead", "ItalyPowerDemand", "OSULeaf", "ACSF1", "JapaneseVowels", "BasicMotions"} {
		_, e, err := trainAndTest(ctx, "series/"+set+"_TRAIN.ts", "series/"+set+"_TEST.ts", model.Options{})
		if err != nil {
			return err
		}
		showMetrics(set, e, "accuracy")
		if mean += e.Metrics()[0].Value / univariate; i == univariate-1 {
			show("mean of these five", "accuracy", mean)
		}
	}
	return nil
}

// scop153 runs the 54 tasks of Liao and Noble on one matrix for each kernel.
func scop153(ctx context.Context, name string) error {
	d, err := load("scop153/sequences.fa")
	if err != nil {
		return err
	}
	text, err := os.ReadFile(dataPath("scop153/membership.txt"))
	if err != nil {
		return err
	}
	roles := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) > 0 {
			roles[fields[0]] = fields[1:]
		}
	}
	for _, setting := range []model.Options{{Kernel: "la", C: 10}, {Kernel: "mismatch(k=5,m=1)", C: 1}} {
		roc, roc50, err := detectFamilies(ctx, d, roles, setting)
		if err != nil {
			return err
		}
		show(name+", "+setting.Kernel, "mean_roc", roc)
		show(name+", "+setting.Kernel, "mean_roc50", roc50)
	}
	return nil
}

func detectFamilies(ctx context.Context, d model.Data, roles map[string][]string, opts model.Options) (roc, roc50 float64, err error) {
	space, err := model.NewSpace(ctx, d, opts)
	if err != nil {
		return 0, 0, err
	}
	rows, err := space.Rows(ctx)
	if err != nil {
		return 0, 0, err
	}
	tasks, n := len(roles["ID"]), len(d.Sequences)
	for task := range tasks {
		// Roles 1 and 2 are positive and negative for training, 3 and 4 for testing.
		labels, weights := make([]int, n), make([]float64, n)
		var tested []int
		for i, s := range d.Sequences {
			role := roles[s.Name()][task]
			if role == "1" || role == "3" {
				labels[i] = 1
			}
			if role == "1" || role == "2" {
				weights[i] = 1
			} else if role != "0" {
				tested = append(tested, i)
			}
		}
		classifier, err := svm.Classify(ctx, rows, labels, svm.Options{C: opts.C, Weights: weights})
		if err != nil {
			return 0, 0, err
		}
		scores, positive := make([]float64, len(tested)), make([]bool, len(tested))
		for t, i := range tested {
			row, err := rows.Row(ctx, i)
			if err != nil {
				return 0, 0, err
			}
			scores[t], positive[t] = classifier.Scores(row)[1], labels[i] == 1
		}
		curve := metrics.NewCurve(scores, positive)
		roc, roc50 = roc+curve.AUC()/float64(tasks), roc50+curve.ROC50()/float64(tasks)
	}
	return roc, roc50, nil
}
