package model

import (
	"math"

	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/footprint"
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

// featureCost is that of a kernel that turns each series into so many numbers.
func featureCost(features float64) costFunc {
	return func(rows, columns footprint.Shape) footprint.Cost {
		return footprint.Cost{Shared: 9 * features * columns.Count, Scratch: 9*features*(rows.Block().Count+3) + 128*max(rows.Longest, columns.Longest)}
	}
}

func rocketCost(n *expr.Node, _ int) costFunc {
	return featureCost(min(float64(n.Int("features")), 1e6))
}

func signatureCost(n *expr.Node, channels int) costFunc {
	// Past this the kernel refuses the series.
	const mostTerms = 1 << 19
	return featureCost(min(2*math.Pow(float64(channels+1), float64(n.Int("level"))), mostTerms))
}

func elasticCost(_ *expr.Node, channels int) costFunc {
	return func(rows, columns footprint.Shape) footprint.Cost {
		const laneBytes, buffers = 64, 10
		return footprint.Cost{Scratch: laneBytes*(1+buffers/float64(max(1, channels)))*max(rows.Longest, columns.Longest) + float64(80+16*channels)*min(columns.Count, 1<<13)}
	}
}

// vectorCost is that of joining channels.
func vectorCost(_ *expr.Node, channels int) costFunc {
	return func(rows, columns footprint.Shape) footprint.Cost {
		if channels == 1 {
			return footprint.Cost{}
		}
		return featureCost(rows.Longest)(rows, columns)
	}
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
		summary: "random convolution features, fitted to the training series", takes: Series, cost: rocketCost,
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
		takes:   Series, indefinite: true, maxLength: tskernel.MaxLength, cost: elasticCost,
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
		summary: "truncated path signatures; augment adds time and a start at the origin", takes: Series, normalized: true, cost: signatureCost,
		build: func(_ *builder, n *expr.Node) (itemKernel, error) {
			return liftSeries(tskernel.Signature(n.Int("level"), n.Bool("augment")))
		}}
}

func dtwEntry() entry {
	return entry{Function: function("dtw", parameter("band", expr.Int, "-1")),
		summary: "dynamic time warping; band is a radius, or -1 for none",
		takes:   Series, distance: true, indefinite: true, maxLength: tskernel.MaxLength, cost: elasticCost,
		build: func(_ *builder, n *expr.Node) (itemKernel, error) { return liftSeries(tskernel.DTW(n.Int("band"))) }}
}

func msmEntry() entry {
	return entry{Function: function("msm", parameter("c", expr.Float, "1")),
		summary: "move-split-merge; c is the cost of a split or merge",
		takes:   Series, distance: true, indefinite: true, maxLength: tskernel.MaxLength, cost: elasticCost,
		build: func(_ *builder, n *expr.Node) (itemKernel, error) { return liftSeries(tskernel.MSM(n.Float("c"))) }}
}

func linearEntry() entry {
	return entry{Function: function("linear"), summary: "dot product", takes: Vectors, sameLength: true, cost: vectorCost,
		build: func(*builder, *expr.Node) (itemKernel, error) { return liftVectors(kernel.Linear(), nil) }}
}

func polyEntry() entry {
	return entry{Function: function("poly", parameter("degree", expr.Int, "2"), parameter("c", expr.Float, "1")),
		summary: "(dot product + c)^degree", takes: Vectors, sameLength: true, cost: vectorCost,
		build: func(_ *builder, n *expr.Node) (itemKernel, error) {
			return liftVectors(kernel.Polynomial(n.Int("degree"), n.Float("c")))
		}}
}

func euclideanEntry() entry {
	return entry{Function: function("euclidean"), summary: "straight-line distance", takes: Vectors, distance: true, sameLength: true, cost: vectorCost,
		build: func(*builder, *expr.Node) (itemKernel, error) { return liftVectors(distkernel.Euclidean(), nil) }}
}
