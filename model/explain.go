package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/seqkernel"
)

// Explanation splits one item's score among its residues.
type Explanation struct {
	ID string
	// Class is the one whose score is explained; it is empty for regression.
	Class string
	// Score is Bias plus the sum of the Contributions.
	Score, Bias float64
	// Residues is the sequence as the kernel read it, with a contribution for each.
	Residues      string
	Contributions []float64
}

// ExplainOptions control [Model.Explain]. The zero value is usable.
type ExplainOptions struct {
	// Class is the class whose score to explain. By default it is the one that
	// [Prediction.Score] belongs to: the positive of two, or the best of more.
	Class string

	Runtime
}

var errUnexplained = errors.New("only svm and ridge models can be explained, with la, spectrum, mismatch, gapped, gappypair or wd, or sums, products and powers of those")

// Explain returns each residue's contribution to each sequence's score.
func (m *Model) Explain(ctx context.Context, data Data, opts ExplainOptions) ([]Explanation, error) {
	c := &m.contents
	if c.Form.Kind != Sequences || c.Learner == KNN || c.Task == Project || !m.kernel.explainable(ctx) {
		return nil, errUnexplained
	}
	if opts.Class != "" && !slices.Contains(c.Classes, opts.Class) {
		return nil, badOption(suggest.Unknown("class", opts.Class, c.Classes))
	}
	var shape footprint.Shape
	for _, s := range data.Sequences {
		shape.Add(len(rawLetters(s)))
	}
	if err := m.checkExplainedLengths(data); err != nil {
		return nil, err
	}
	threads, err := m.threadsToExplain(shape, opts.Runtime)
	if err != nil {
		return nil, err
	}
	in := intake{form: c.Form}
	items, predictions, err := m.predict(ctx, &in, data, PredictOptions{Runtime: opts.Runtime})
	if err != nil {
		return nil, err
	}
	in.warn(opts.Runtime)
	scales, err := m.kernel.leafScales(ctx, c.Items, threads)
	if err != nil {
		return nil, err
	}
	explanations := make([]Explanation, len(items))
	meter := parallel.NewMeter(int64(len(items)), opts.stage("explaining").Progress)
	return explanations, parallel.For(ctx, threads, len(items), func(i int) error {
		class := slices.Index(c.Classes, opts.Class)
		if class < 0 && len(c.Classes) > 2 {
			class = floats.MaxIdx(predictions[i].Scores)
		}
		name, f := c.function(class)
		e := Explanation{ID: items[i].ID, Class: name, Score: f.Bias, Bias: f.Bias, Residues: string(items[i].Letters)}
		e.Contributions = make([]float64, len(e.Residues))
		a := attribution{items[i], pick(c.Items, f.Index), f.Index, scales, e.Contributions}
		if err := a.add(ctx, m.kernel.term, f.Coef); err != nil {
			return &ItemError{i, e.ID, err}
		}
		for _, v := range e.Contributions {
			e.Score += v
		}
		explanations[i] = e
		meter.Add(1)
		return nil
	})
}

// checkExplainedLengths refuses, before the work of predicting it, a sequence that is too long
// to be aligned with the items of any class.
func (m *Model) checkExplainedLengths(data Data) error {
	if m.kernel.needs.maxLength == 0 {
		return nil
	}
	c, against := &m.contents, math.Inf(1)
	for _, f := range c.Head.Functions {
		against = min(against, shapeOf(pick(c.Items, f.Index)).Longest)
	}
	for i, s := range data.Sequences {
		// Prediction reports a sequence that cannot be read.
		letters, _ := c.Form.Alphabet.clean(rawLetters(s))
		if err := footprint.CheckExplained(len(letters), int(against)); err != nil {
			return &ItemError{i, data.id(i, 0), err}
		}
	}
	return nil
}

// threadsToExplain returns how many threads fit, each preparing the held items for itself.
func (m *Model) threadsToExplain(rows footprint.Shape, r Runtime) (int, error) {
	const bytesPerLetter, bytesPerWord, mostWords = 12, 120, 1 << 18
	c := &m.contents
	held := shapeOf(c.Items)
	each := m.kernel.needs.cost(rows, held)
	scratch := each.Shared + each.Optional + each.Scratch + 8*footprint.BlockRows*held.Count + bytesPerWord*(rows.Longest+min(held.Total, mostWords))
	if m.kernel.needs.maxLength > 0 {
		scratch += 8 * min(rows.Longest*held.Longest, footprint.ExplainedPairs)
	}
	shared := c.weight() + each.Shared + each.Optional + c.Form.weight(rows, true) + bytesPerLetter*rows.Total
	l := ledger{Runtime: r}.with(footprint.Cost{Shared: shared, Scratch: scratch})
	return l.leaving(0).Threads, l.afford(0, "explaining", int(rows.Count), "")
}

// function returns the name and score of a class; of -1, the one function's.
func (c *contents) function(class int) (string, kernel.Expansion) {
	switch f := c.Head.Functions[0]; {
	case len(c.Classes) == 0:
		return "", f
	case len(c.Classes) > 2:
		return c.Classes[class], c.Head.Functions[class]
	case class == 0:
		return c.Classes[0], kernel.Expansion{Index: f.Index, Coef: floats.ScaleTo(make([]float64, len(f.Coef)), -1, f.Coef), Bias: -f.Bias}
	default:
		return c.Classes[1], f
	}
}

func (t term) explainable(ctx context.Context) bool {
	if t.node.Op == expr.Call {
		_, err := seqkernel.Contributions(ctx, t.raw, nil, nil, nil)
		return !errors.Is(err, errors.ErrUnsupported)
	}
	varying := t.varying()
	return len(varying) > 0 && (t.node.Op == expr.Product || len(varying) == len(t.parts)) &&
		!slices.ContainsFunc(varying, func(part term) bool { return !part.explainable(ctx) })
}

// varying returns the parts that are not numbers.
func (t term) varying() []term {
	return slices.DeleteFunc(slices.Clone(t.parts), func(part term) bool { return part.node.Op == expr.Number })
}

// leafScales returns the items' scales under each sequence kernel within t.
func (t term) leafScales(ctx context.Context, items []*item, threads int) (map[*expr.Node][]float64, error) {
	all := map[*expr.Node][]float64{}
	for pending := []term{t}; len(pending) > 0; pending = append(pending[1:], pending[0].parts...) {
		if leaf := pending[0]; leaf.raw != nil {
			var err error
			if _, all[leaf.node], err = leaf.scaled(ctx, items, threads); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// attribution shares out weighted sums of x's kernel values against the others.
type attribution struct {
	x      *item
	others []*item
	// index has the others' places in each slice of scales.
	index  []int
	scales map[*expr.Node][]float64
	shares []float64
}

func (a attribution) add(ctx context.Context, t term, weights []float64) error {
	if t.node.Op == expr.Call {
		return a.addLeaf(ctx, t, weights)
	}
	varying := t.varying()
	for _, part := range varying {
		scaled := weights
		if t.node.Op != expr.Sum && len(weights) > 0 {
			// A product's value is split equally among its factors, and each passes
			// its share on in the proportions of its own value.
			whole, err := kernel.Cross(ctx, t.itemKernel, []*item{a.x}, a.others, kernel.Options{Threads: 1})
			if err != nil {
				return err
			}
			own, err := kernel.Cross(ctx, part.itemKernel, []*item{a.x}, a.others, kernel.Options{Threads: 1})
			if err != nil {
				return err
			}
			scaled = make([]float64, len(weights))
			for s, v := range own.RawRowView(0) {
				if v != 0 {
					scaled[s] = weights[s] * whole.At(0, s) / v / float64(len(varying))
				}
			}
		}
		if err := a.add(ctx, part, scaled); err != nil {
			return err
		}
	}
	return nil
}

func (a attribution) addLeaf(ctx context.Context, leaf term, weights []float64) error {
	scaled := pick(a.scales[leaf.node], a.index)
	floats.Mul(scaled, weights)
	x := a.x.sequence()
	shares, err := seqkernel.Contributions(ctx, leaf.raw, x, sequencesOf(a.others), scaled)
	if err == nil {
		floats.AddScaled(a.shares, leaf.scale(x), shares)
	}
	return err
}

// ClassWords are the words that speak most for a class.
type ClassWords struct {
	// Class is empty for regression.
	Class string
	// Words are strongest first. A word's weight is what one occurrence adds to
	// the score, before that is divided by the sequence's norm.
	Words []seqkernel.Word
}

// Words returns up to count words for each class of a model whose kernel is
// spectrum, mismatch, gapped or gappypair.
func (m *Model) Words(ctx context.Context, count int, r Runtime) ([]ClassWords, error) {
	c, leaf := &m.contents, m.kernel.term
	if !leaf.countsWords || c.Learner == KNN || c.Task == Project {
		return nil, fmt.Errorf("only svm and ridge models with one spectrum, mismatch, gapped or gappypair kernel have words, and this has %s; explain its residues instead", c.Recipe.Expression)
	}
	var err error
	// The candidates are weighed as the windows of one sequence would be.
	var candidates footprint.Shape
	candidates.Add(min(footprint.CandidateWords, int(shapeOf(c.Items).Total)))
	if r.Threads, err = m.threadsToExplain(candidates, r); err != nil {
		return nil, err
	}
	seqs, scales, err := leaf.scaled(ctx, c.Items, r.Threads)
	if err != nil {
		return nil, err
	}
	all := make([]ClassWords, max(1, len(c.Classes)))
	meter := parallel.NewMeter(int64(len(all)), r.stage("words").Progress)
	return all, parallel.For(ctx, r.Threads, len(all), func(class int) (err error) {
		name, f := c.function(class)
		weights := pick(scales, f.Index)
		floats.Mul(weights, f.Coef)
		all[class].Class = name
		all[class].Words, err = seqkernel.StrongestWords(ctx, leaf.raw, pick(seqs, f.Index), weights, count)
		meter.Add(1)
		return err
	})
}
