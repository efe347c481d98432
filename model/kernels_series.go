package model

import (
	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/tskernel"
)

func liftSeries(k kernel.Kernel[tskernel.Series], err error) (itemKernel, error) {
	if err != nil {
		return nil, badOption(err)
	}
	return kernel.Map(k, (*item).series), nil
}

func liftVectors(k kernel.Kernel[[]float64], err error) (itemKernel, error) {
	if err != nil {
		return nil, badOption(err)
	}
	return kernel.Map(k, (*item).vector), nil
}

func (b *builder) trainingSeries() []tskernel.Series {
	all := make([]tskernel.Series, len(b.training))
	for i, x := range b.training {
		all[i] = x.Series
	}
	return all
}

func rocketEntry() entry {
	return entry{Function: function("rocket", parameter("features", expr.Int, "10000"), parameter("seed", expr.Int, "0")),
		summary: "random convolution features, fitted to the training series", takes: Series,
		build: func(b *builder, n *expr.Node) (itemKernel, error) {
			saved, err := b.remember(n.String(), func() ([]byte, error) {
				fitted, err := tskernel.NewRocket(b.ctx, b.trainingSeries(), n.Int("features"), uint64(n.Int("seed")), b.opts)
				if err != nil {
					return nil, badOption(err)
				}
				return fitted.MarshalBinary()
			})
			if err != nil {
				return nil, err
			}
			var rocket tskernel.Rocket
			if err := rocket.UnmarshalBinary(saved); err != nil {
				return nil, err
			}
			return liftSeries(rocket.Kernel(), nil)
		}}
}

func gakEntry() entry {
	return entry{Function: function("gak", parameter("sigma", expr.Float, expr.Auto), parameter("band", expr.Int, "-1")),
		summary: "sum over all global alignments; band is a radius, or -1 for none",
		takes:   Series, indefinite: true, maxLength: tskernel.MaxLength,
		build: func(b *builder, n *expr.Node) (itemKernel, error) {
			if err := chooseSigma(n, func() (float64, error) { return tskernel.GAKSigma(b.trainingSeries()) }); err != nil {
				return nil, err
			}
			return liftSeries(tskernel.GAK(n.Float("sigma"), n.Int("band")))
		}}
}

// chooseSigma writes a measured sigma into the expression, if none was given.
func chooseSigma(n *expr.Node, measure func() (float64, error)) error {
	if n.Text("sigma") != expr.Auto {
		return nil
	}
	sigma, err := measure()
	n.Set("sigma", expr.FormatFloat(rounded(sigma)))
	return err
}

func signatureEntry() entry {
	return entry{Function: function("signature", parameter("level", expr.Int, "3"), parameter("augment", expr.Bool, "true")),
		summary: "truncated path signatures; augment adds time and a start at the origin", takes: Series, normalized: true,
		build: func(_ *builder, n *expr.Node) (itemKernel, error) {
			return liftSeries(tskernel.Signature(n.Int("level"), n.Bool("augment")))
		}}
}

func dtwEntry() entry {
	return entry{Function: function("dtw", parameter("band", expr.Int, "-1")),
		summary: "dynamic time warping; band is a radius, or -1 for none",
		takes:   Series, distance: true, indefinite: true, maxLength: tskernel.MaxLength,
		build: func(_ *builder, n *expr.Node) (itemKernel, error) { return liftSeries(tskernel.DTW(n.Int("band"))) }}
}

func msmEntry() entry {
	return entry{Function: function("msm", parameter("c", expr.Float, "1")),
		summary: "move-split-merge; c is the cost of a split or merge",
		takes:   Series, distance: true, indefinite: true, maxLength: tskernel.MaxLength,
		build: func(_ *builder, n *expr.Node) (itemKernel, error) { return liftSeries(tskernel.MSM(n.Float("c"))) }}
}

func linearEntry() entry {
	return entry{Function: function("linear"), summary: "dot product", takes: Vectors, sameLength: true,
		build: func(*builder, *expr.Node) (itemKernel, error) { return liftVectors(kernel.Linear(), nil) }}
}

func polyEntry() entry {
	return entry{Function: function("poly", parameter("degree", expr.Int, "2"), parameter("c", expr.Float, "1")),
		summary: "(dot product + c)^degree", takes: Vectors, sameLength: true,
		build: func(_ *builder, n *expr.Node) (itemKernel, error) {
			return liftVectors(kernel.Polynomial(n.Int("degree"), n.Float("c")))
		}}
}

func euclideanEntry() entry {
	return entry{Function: function("euclidean"), summary: "straight-line distance", takes: Vectors, distance: true, sameLength: true,
		build: func(*builder, *expr.Node) (itemKernel, error) { return liftVectors(distkernel.Euclidean(), nil) }}
}
