package model

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/kpca"
)

// PCA finds the leading components of the data, at most one for each item. It
// returns a model that projects new items, and the coordinates of these, one to a row.
func PCA(ctx context.Context, data Data, components int, opts Options) (*Model, *mat.Dense, error) {
	if components < 1 {
		return nil, nil, badOption(fmt.Errorf("the number of components must be at least 1, not %d", components))
	}
	s, err := NewSpace(ctx, data, opts)
	if err != nil {
		return nil, nil, err
	}
	rows, err := s.plan(ctx, pcaDemand(s, components))
	if err != nil {
		return nil, nil, err
	}
	pca, coordinates, err := kpca.Fit(ctx, rows, components, s.spending.stage("centring"))
	if err == nil {
		err = s.warnIfIndefinite(ctx, rows, notableShare, repairAdvice)
	}
	if err != nil {
		return nil, nil, err
	}
	if pca.Rank < components {
		opts.warn(fmt.Sprintf("%d components were asked for, but the rank is %d; any others are zero", components, pca.Rank))
	}
	if !pca.Converged {
		opts.warn("the eigensolver reached its iteration cap, so the last components may be inexact")
	}
	c := contents{Task: Project, Converged: pca.Converged, Explained: pca.Explained}
	m, err := s.newModel(ctx, c, head{Functions: pca.Components, Diagonal: rows.Diagonal()})
	if err != nil {
		return nil, nil, err
	}
	return m, coordinates, nil
}

func pcaDemand(s *Space, components int) demand {
	// The eigensolver keeps 26 blocks of vectors, each a little wider than the count.
	const vectorsPerComponent, blocks, widening = 7, 26, 12
	count := min(float64(components), s.shape.Count)
	vectors := vectorsPerComponent * count
	if s.opts.Landmarks == 0 {
		vectors += min(blocks*(count+widening), 10*s.shape.Count)
	}
	return demand{work: "kernel PCA", results: 8*vectors*s.shape.Count + s.modelBytes(), learner: true, linear: true}
}
