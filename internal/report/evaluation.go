// Package report compares a model's predictions with the truth, as a list of
// metrics or as a page of HTML.
package report

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/metrics"
	"github.com/mercer/mercer/model"
)

// Evaluation is predictions with the truth about each item.
type Evaluation struct {
	// Classes are the model's; there are none for regression.
	Classes     []string
	Predictions []model.Prediction
	Labels      []string
	Values      []float64
}

// Metric is one figure.
type Metric struct {
	Name  string
	Value float64
}

// Metrics returns the figures that are defined for these items.
func (e Evaluation) Metrics() []Metric {
	if len(e.Classes) == 0 {
		predicted := make([]float64, len(e.Values))
		for i, p := range e.Predictions {
			predicted[i] = p.Value
		}
		rmse, r2 := metrics.Regression(e.Values, predicted)
		return []Metric{{"rmse", rmse}, {"r2", r2}}
	}
	c := e.confusion()
	all := []Metric{{"accuracy", c.Accuracy()}, {"balanced_accuracy", c.BalancedAccuracy()}, {"macro_f1", c.MacroF1()}, {"mcc", c.MCC()}}
	if curve := e.ranking(1); len(e.Classes) == 2 && curve.Defined() {
		all = append(all, Metric{"auc", curve.AUC()}, Metric{"roc50", curve.ROC50()}, Metric{"average_precision", curve.AveragePrecision()})
	}
	confidence, right := e.outcomes()
	if known := len(e.Labels) - e.Strangers(); known > 0 {
		all = append(all, Metric{"recall_at_95_precision", metrics.NewCurve(confidence, right).TrueAtPrecision(0.95) / float64(known)})
	}
	return append(all, Metric{"calibration_error", metrics.NewReliability(confidence, right).CalibrationError()})
}

// Strangers counts the items whose label is none of the classes.
func (e Evaluation) Strangers() (count int) {
	for _, label := range e.Labels {
		if !slices.Contains(e.Classes, label) {
			count++
		}
	}
	return count
}

func (e Evaluation) confusion() metrics.Confusion {
	predicted := make([]string, len(e.Labels))
	for i, p := range e.Predictions {
		if p.Assigned {
			predicted[i] = p.Label
		}
	}
	return metrics.NewConfusion(e.Labels, predicted)
}

// outcomes returns, for each item that has scores, its confidence and whether
// the best class is its own.
func (e Evaluation) outcomes() (confidence []float64, right []bool) {
	for i, p := range e.Predictions {
		if p.Scorable {
			confidence, right = append(confidence, p.Confidence), append(right, e.Classes[floats.MaxIdx(p.Scores)] == e.Labels[i])
		}
	}
	return confidence, right
}

// ranking pools the scores of some classes, each against the rest.
func (e Evaluation) ranking(classes ...int) metrics.Curve {
	var (
		scores   []float64
		positive []bool
	)
	for i, p := range e.Predictions {
		for _, c := range classes {
			scores, positive = append(scores, p.Scores[c]), append(positive, e.Classes[c] == e.Labels[i])
		}
	}
	return metrics.NewCurve(scores, positive)
}
