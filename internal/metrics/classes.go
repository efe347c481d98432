// Package metrics measures predictions against the truth.
package metrics

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Class counts the outcomes for one label.
type Class struct {
	Label                    string
	Actual, Predicted, Right int
}

// Precision is the share of the class's predictions that were right, or 0.
func (c Class) Precision() float64 { return share(c.Right, c.Predicted) }

// Recall is the share of the class that was found, or 0.
func (c Class) Recall() float64 { return share(c.Right, c.Actual) }

// F1 is the harmonic mean of precision and recall.
func (c Class) F1() float64 { return share(2*c.Right, c.Actual+c.Predicted) }

func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Mistake counts how often one label was taken for another.
type Mistake struct {
	Actual, Predicted string
	Count             int
}

// Confusion tallies predicted labels. An empty prediction is wrong, and is no class.
type Confusion struct {
	Items, Right int
	Classes      []Class   // by label
	Mistakes     []Mistake // commonest first
}

// NewConfusion compares each prediction with the actual label.
func NewConfusion(actual, predicted []string) Confusion {
	c := Confusion{Items: len(actual)}
	classes, mistakes := map[string]*Class{}, map[Mistake]int{}
	class := func(label string) *Class {
		if classes[label] == nil {
			classes[label] = &Class{Label: label}
		}
		return classes[label]
	}
	for i, label := range actual {
		class(label).Actual++
		class(predicted[i]).Predicted++
		if label == predicted[i] {
			class(label).Right++
			c.Right++
		} else {
			mistakes[Mistake{Actual: label, Predicted: predicted[i]}]++
		}
	}
	delete(classes, "")
	for _, label := range slices.Sorted(maps.Keys(classes)) {
		c.Classes = append(c.Classes, *classes[label])
	}
	for m, count := range mistakes {
		c.Mistakes = append(c.Mistakes, Mistake{m.Actual, m.Predicted, count})
	}
	slices.SortFunc(c.Mistakes, func(a, b Mistake) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Actual, b.Actual), cmp.Compare(a.Predicted, b.Predicted))
	})
	return c
}

// Accuracy is the share of items labelled rightly.
func (c Confusion) Accuracy() float64 { return share(c.Right, c.Items) }

// BalancedAccuracy is the mean recall of the classes that have items.
func (c Confusion) BalancedAccuracy() float64 {
	var sum, count float64
	for _, class := range c.Classes {
		if class.Actual > 0 {
			sum, count = sum+class.Recall(), count+1
		}
	}
	return sum / max(1, count)
}

// MacroF1 is the mean F1 of the classes that have items or predictions.
func (c Confusion) MacroF1() float64 {
	var sum float64
	for _, class := range c.Classes {
		sum += class.F1()
	}
	return sum / float64(max(1, len(c.Classes)))
}

// MCC is Matthews' correlation coefficient for any number of classes, or 0 where
// it is undefined.
func (c Confusion) MCC() float64 {
	n := float64(c.Items)
	covariance, actual, predicted, unlabelled := float64(c.Right)*n, n*n, n*n, n
	for _, class := range c.Classes {
		a, p := float64(class.Actual), float64(class.Predicted)
		covariance, actual, predicted, unlabelled = covariance-a*p, actual-a*a, predicted-p*p, unlabelled-p
	}
	if predicted -= unlabelled * unlabelled; actual == 0 || predicted == 0 {
		return 0
	}
	return covariance / math.Sqrt(actual*predicted)
}
