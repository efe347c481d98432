package model

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/internal/calibrate"
)

// Prediction is a model's answer for one item.
type Prediction struct {
	ID string
	// Scorable is false for a sequence that is empty or too short for the kernel.
	// It then has no class and zero scores, and the value or coordinates of a zero row.
	Scorable bool
	// Label is the class with the best score. It is [Unassigned], and Assigned is
	// false, if the item is not scorable or the confidence is below the minimum.
	Label    string
	Assigned bool
	// Confidence is the probability that the class with the best score is right.
	Confidence float64
	// Score is, of two classes, the positive one's; of more, the best.
	Score float64
	// Scores has a score for each of [Info.Classes].
	Scores []float64
	// Value is the result of regression, and Coordinates that of kernel PCA.
	Value       float64
	Coordinates []float64
	// Nearest is the id of the item, among those the model holds, that is nearest
	// in feature space. It is set only on request.
	Nearest string
}

// PredictOptions control prediction. The zero value is usable.
type PredictOptions struct {
	// MinConfidence is the least confidence at which an item gets a class.
	MinConfidence float64
	// Fast lets a protein model of three or more classes and over 500 items estimate
	// its values against most items of very different length, which saves about a
	// third of the time. It serves one normalised kernel such as la, and changes nothing
	// for other models.
	Fast bool
	// Nearest asks for [Prediction.Nearest].
	Nearest bool

	Runtime
}

// Predict returns a prediction for each item. None depends on the other items.
func (m *Model) Predict(ctx context.Context, data Data, opts PredictOptions) (all []Prediction, err error) {
	for predictions, err := range m.Stream(ctx, func(yield func(Data, error) bool) { yield(data, nil) }, opts) {
		if err != nil {
			return nil, err
		}
		all = predictions
	}
	return all, nil
}

// Stream predicts batch by batch, in memory that does not grow with their number.
// It ends at the first error, its own or that of a batch. Items without ids are
// numbered, the alphabet is judged and warnings are summed over all batches.
func (m *Model) Stream(ctx context.Context, batches iter.Seq2[Data, error], opts PredictOptions) iter.Seq2[[]Prediction, error] {
	return func(yield func([]Prediction, error) bool) {
		if !(opts.MinConfidence >= 0 && opts.MinConfidence <= 1) {
			yield(nil, badOption(fmt.Errorf("the minimum confidence must be from 0 to 1, not %v", opts.MinConfidence)))
			return
		}
		m, opts, in := m, opts, intake{form: m.contents.Form}
		opts.Runtime = opts.withoutRepeats()
		for data, err := range batches {
			var predictions []Prediction
			if in.seen == 0 && data.Precomputed != nil && in.Kind != Precomputed && len(m.contents.Columns) > 0 {
				m = m.byRows()
				in.form = m.contents.Form
			}
			if err == nil {
				_, predictions, err = m.predict(ctx, &in, data, opts)
			}
			if !yield(predictions, err) || err != nil {
				return
			}
		}
		in.warn(opts.Runtime)
	}
}

func (m *Model) predict(ctx context.Context, in *intake, data Data, opts PredictOptions) ([]*item, []Prediction, error) {
	offset := in.seen
	items, err := in.readNew(data)
	if err != nil {
		return nil, nil, err
	}
	scorable, err := in.admit(items, m.kernel)
	if err != nil {
		return nil, nil, err
	}
	s, err := m.prepared(ctx, shapeOf(items), opts)
	if err != nil {
		return nil, nil, err
	}
	c, predictions := &m.contents, make([]Prediction, len(items))
	err = s.score(ctx, items, offset, opts, func(i int, outputs, row []float64) error {
		if slices.ContainsFunc(outputs, func(v float64) bool { return !(math.Abs(v) < math.MaxFloat64/2) }) {
			return &ItemError{offset + i, items[i].ID, errors.New("its score overflows; rescale it like the training items")}
		}
		p := &predictions[i]
		*p = newPrediction(items[i].ID, scorable[i], c.Witness.observe(items[i], outputs, row), c.Task, c.Classes, c.Curve)
		if p.Assigned && p.Confidence < opts.MinConfidence {
			p.Label, p.Assigned = Unassigned, false
		}
		if opts.Nearest && p.Scorable {
			p.Nearest = c.Items[distkernel.Nearest(row, c.Head.Diagonal, 1)[0]].ID
		}
		return nil
	})
	return items, predictions, err
}

func newPrediction(id string, scorable bool, c calibrate.Case, task Task, classes []string, curve calibrate.Curve) Prediction {
	p, outputs := Prediction{ID: id, Scorable: scorable}, c.Scores
	switch {
	case task == Regress:
		p.Value = outputs[0]
	case task == Project:
		p.Coordinates = outputs
	case !scorable:
		p.Label, p.Scores = Unassigned, make([]float64, len(classes))
	default:
		best := floats.MaxIdx(outputs)
		p.Label, p.Assigned, p.Confidence = classes[best], true, curve.Confidence(c)
		if p.Scores, p.Score = outputs, outputs[best]; len(classes) == 2 {
			p.Score = outputs[1]
		}
	}
	return p
}
