package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/kernel"
)

// recipe is all that is needed to build a kernel again without its training
// data or any file. It is saved in model files.
type recipe struct {
	// Expression has every parameter spelled out, so no later default affects it.
	Expression string
	Raw        bool `cbor:",omitempty"`
	// Fitted holds what was learnt or read, and Anchors the items that origin needs.
	Fitted  map[string][]byte  `cbor:",omitempty"`
	Anchors map[string][]*item `cbor:",omitempty"`
}

// compiled is a kernel that is ready for use.
type compiled struct {
	term
	recipe
	needs needs
	// indefinite is false if the kernel is certain to be cpd.
	indefinite bool
	// metric is the distance in feature space.
	metric itemKernel
}

type builder struct {
	ctx context.Context
	// opts suit the parts built so far.
	opts   kernel.Options
	ledger ledger
	form   form
	// training is nil when a saved recipe is rebuilt.
	training []*item
	state    *compiled
}

// compile builds a recipe's kernel. Given training items, it first completes the
// recipe from them. A bare distance d stands for the kernel that induces it, -d^2/2.
func compile(ctx context.Context, r recipe, f form, training []*item, l ledger) (*compiled, error) {
	root, err := parse(r.Expression)
	if err != nil {
		return nil, badOption(err)
	}
	if f.Kind == Precomputed && (root.Op != expr.Call || root.Function.Name != "precomputed") {
		return nil, badOption(errors.New("a precomputed matrix is the kernel already; give no other"))
	}
	if training != nil {
		r.Fitted, r.Anchors = map[string][]byte{}, map[string][]*item{}
	}
	c := &compiled{recipe: r}
	b := builder{ctx, kernel.Options{Threads: l.Threads}, l, f, training, c}
	if c.term, err = b.build(root); err != nil {
		return nil, err
	}
	c.Expression, c.metric = root.String(), c.asDistance()
	if c.distance {
		c.itemKernel = kernel.Transform(c.metric, induce)
	}
	return c, nil
}

func induce(distance float64) float64 { return 0 - distance*distance/2 }

func (b *builder) distance(n *expr.Node) (itemKernel, error) {
	t, err := b.build(n)
	return t.asDistance(), err
}

func (b *builder) kernel(n *expr.Node) (term, error) {
	t, err := b.build(n)
	if err == nil && t.distance {
		err = badOption(fmt.Errorf("%s is a distance; make a kernel of it with cpd(%[1]s) or gaussian(%[1]s)", n.Function.Name))
	}
	return t, err
}

func (b *builder) build(n *expr.Node) (term, error) {
	if n.Op == expr.Call {
		return b.call(n)
	}
	t := term{node: n}
	var kernels []itemKernel
	for _, operand := range n.Operands {
		part, err := b.kernel(operand)
		if err != nil {
			return term{}, err
		}
		t.parts, kernels = append(t.parts, part), append(kernels, part.itemKernel)
	}
	if len(kernels) > 1 {
		b.state.needs.costs = append(b.state.needs.costs, tileCost)
	}
	switch n.Op {
	case expr.Sum:
		t.itemKernel = kernel.Sum(kernels[0], kernels[1:]...)
	case expr.Product:
		t.itemKernel = kernel.Product(kernels[0], kernels[1:]...)
	case expr.Power:
		t.itemKernel = kernel.Transform(kernels[0], func(v float64) float64 { return math.Pow(v, n.Value) })
	default:
		t.itemKernel = kernel.Func[*item](func(_, _ *item) float64 { return n.Value })
	}
	// Products keep positive definiteness, but not the conditional kind.
	if n.Op != expr.Sum && slices.ContainsFunc(t.parts, func(p term) bool { return p.node.Op == expr.Call && p.node.Function.Name == "cpd" }) {
		b.state.indefinite = true
	}
	return t, nil
}

func (b *builder) call(n *expr.Node) (term, error) {
	entries := catalog()
	e := entries[slices.IndexFunc(entries, func(e entry) bool { return e.Name == n.Function.Name })]
	if kind := b.form.Kind; e.takes != "" && !e.takes.accepts(kind) {
		return term{}, badOption(fmt.Errorf("%s works on %s, but the data are %s; choose another kernel", e.Name, e.takes.describe(), kind.describe()))
	}
	// Fitting a wrapper computes values, which must not meet an unfit item first.
	b.state.needs.add(e)
	for i, x := range b.training {
		if err := b.state.needs.check(x, &b.form); err != nil {
			return term{}, &ItemError{i, x.ID, err}
		}
	}
	if e.cost != nil {
		if err := b.charge(e.cost(n, b.form.Channels)); err != nil {
			return term{}, err
		}
	}
	k, err := e.build(b, n)
	if lifted, ok := k.(onSequences); ok && err == nil {
		err = b.charge(lifted.raw.(footprint.Kernel).Footprint)
	}
	if err != nil {
		return term{}, err
	}
	b.state.indefinite = b.state.indefinite || e.indefinite
	t := term{itemKernel: k, node: n, distance: e.distance, normalized: e.normalized && !b.state.Raw, countsWords: e.countsWords}
	if lifted, ok := k.(onSequences); ok {
		t.raw = lifted.raw
		b.state.needs.addLeaf(lifted, n, e.distance)
	}
	if t.normalized {
		t.itemKernel = kernel.Normalize(k)
	}
	return t, nil
}

// charge adds the cost of a part, and checks that there is room to fit the kernel to a
// sample of the training items.
func (b *builder) charge(cost costFunc) error {
	const mostSampled = 512
	b.state.needs.costs = append(b.state.needs.costs, cost)
	if b.training == nil {
		return nil
	}
	all := shapeOf(b.training)
	sample := footprint.Shape{Count: min(all.Count, mostSampled), Total: min(all.Total, mostSampled*all.Longest), Longest: all.Longest}
	l := b.ledger.with(b.state.needs.cost(sample, sample))
	b.opts = l.leaving(0).stage("")
	b.opts.Progress = nil
	return l.afford(0, "fitting the kernel", len(b.training), "")
}

// remember computes something while training, and recalls it from the recipe after.
func (b *builder) remember(key string, compute func() ([]byte, error)) ([]byte, error) {
	if saved, ok := b.state.Fitted[key]; ok {
		return saved, nil
	}
	if b.training == nil {
		return nil, fmt.Errorf("the model lacks %s", key)
	}
	data, err := compute()
	b.state.Fitted[key] = data
	return data, err
}
