package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/kernel"
)

// sigmaSample is the number of items whose distances choose a Gaussian's sigma.
const sigmaSample = 200

func gaussianEntry() entry {
	return entry{Function: wrapper("gaussian", "euclidean", parameter("sigma", expr.Float, expr.Auto)),
		summary: "exp(-d^2 / 2 sigma^2) around any distance or kernel; auto is the median distance",
		build: func(b *builder, n *expr.Node) (itemKernel, error) {
			d, err := b.distance(n.Operands[0])
			if err != nil {
				return nil, err
			}
			err = chooseSigma(n, func() (float64, error) {
				order := shuffled(b.training, 0)
				return distkernel.MedianDistance(b.ctx, d, pick(b.training, order[:min(len(order), sigmaSample)]), b.opts)
			})
			if err != nil {
				return nil, fmt.Errorf("gaussian: %w", err)
			}
			k, err := distkernel.Gaussian(d, n.Float("sigma"))
			return k, badOption(err)
		}}
}

func cpdEntry() entry {
	return entry{Function: wrapper("cpd", "euclidean", parameter("beta", expr.Float, "1")),
		summary: "-d^beta for any distance or kernel, 0 < beta <= 2",
		build: func(b *builder, n *expr.Node) (itemKernel, error) {
			d, err := b.distance(n.Operands[0])
			if err != nil {
				return nil, err
			}
			k, err := distkernel.CPD(d, n.Float("beta"))
			return k, badOption(err)
		}}
}

func originEntry() entry {
	return entry{Function: wrapper("origin", "", parameter("id", expr.Text, "")),
		summary: "a cpd kernel made pd about the training item with that id, or else their mean",
		build: func(b *builder, n *expr.Node) (itemKernel, error) {
			before := len(b.state.needs.costs)
			k, err := b.kernel(n.Operands[0])
			if err != nil {
				return nil, err
			}
			id := n.Text("id")
			anchors, err := b.anchors(id)
			if err != nil {
				return nil, err
			}
			if id != "" {
				return distkernel.Origin(k.itemKernel, anchors[0]), nil
			}
			// The anchors are prepared too, whatever the columns are.
			inner, shape := needs{costs: slices.Clone(b.state.needs.costs[before:])}, shapeOf(anchors)
			if err := b.charge(func(rows, _ footprint.Shape) footprint.Cost { return inner.cost(rows, shape) }); err != nil {
				return nil, err
			}
			return distkernel.MeanOrigin(b.ctx, k.itemKernel, anchors, b.opts)
		}}
}

// anchors returns the training item with an id, or all of them for none.
func (b *builder) anchors(id string) ([]*item, error) {
	if b.form.Kind == Precomputed {
		return nil, badOption(errors.New("origin: learners ignore the origin of a precomputed matrix; leave it out"))
	}
	if b.training != nil {
		b.state.Anchors[id] = nil
		for _, x := range b.training {
			if id == "" || x.ID == id {
				b.state.Anchors[id] = append(b.state.Anchors[id], x.detached())
			}
		}
	}
	anchors := b.state.Anchors[id]
	if len(anchors) == 0 || (id != "" && len(anchors) > 1) {
		return nil, fmt.Errorf("origin: %d training items have the id %.60q; name exactly one", len(anchors), id)
	}
	return anchors, nil
}

func expEntry() entry {
	return entry{Function: wrapper("exp", ""), summary: "the exponential of a kernel",
		build: func(b *builder, n *expr.Node) (itemKernel, error) {
			k, err := b.kernel(n.Operands[0])
			return kernel.Transform(k.itemKernel, math.Exp), err
		}}
}

func precomputedEntry() entry {
	return entry{Function: function("precomputed"), summary: "the values of a given matrix", takes: Precomputed, indefinite: true,
		build: func(*builder, *expr.Node) (itemKernel, error) {
			return kernel.Func[*item](precomputedValue), nil
		}}
}

func precomputedValue(x, z *item) float64 { return x.row[z.Column] }

func precomputedNode() *expr.Node {
	return &expr.Node{Op: expr.Call, Function: new(precomputedEntry().Function)}
}
