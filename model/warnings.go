package model

// The warnings of a result that stands, but is probably not what was wanted.

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/mercer/mercer/internal/calibrate"
	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/kernel"
)

func (p *problem) warnOfLabels(s *Space, sizes map[string]int) {
	const minToCalibrate = 3
	var small, clashing tally
	for _, class := range p.classes {
		if sizes[class] < minToCalibrate {
			small.add(class)
		}
	}
	first := map[uint64]int{}
	for i, x := range s.items {
		key := x.fingerprint()
		if j, seen := first[key]; !seen {
			first[key] = i
		} else if x.row == nil && p.class[j] != p.class[i] && bytes.Equal(x.Letters, s.items[j].Letters) {
			clashing.add(x.ID)
		}
	}
	small.warn(p.Runtime, "classes too small to calibrate, with fewer than 3 items")
	clashing.warn(p.Runtime, "items identical to an earlier one with a different label")
	isWord := func(label string) bool { _, err := strconv.ParseFloat(label, 64); return err != nil }
	if len(p.classes) > 10 && 2*len(p.classes) > len(s.items) && !slices.ContainsFunc(p.classes, isWord) {
		p.warn(fmt.Sprintf("the labels are %d different numbers, each taken for a class; if they are quantities, make the task regress", len(p.classes)))
	}
	negative := func(class int) bool { return strings.Contains(strings.ToLower(p.classes[class]), "neg") }
	if len(p.classes) == 2 && p.Positive == "" && negative(1) && !negative(0) {
		p.warn(fmt.Sprintf("scores are positive for %.60q; name %.60q as the positive class if it should be", p.classes[1], p.classes[0]))
	}
	if sizes[Unassigned] > 0 {
		p.warn(`a class is named "unassigned", which also stands for no class`)
	}
}

func (p *problem) warnUnconverged(machines int) {
	if machines > 0 {
		p.warn(fmt.Sprintf("the solver reached its iteration cap in %d machines; lower C, or normalise the kernel", machines))
	}
}

// warnIfFlat tells of an SVM that has learnt only constants. Where no item is likelier in a
// class than out of it, that is the best that its loss allows.
func (p *problem) warnIfFlat(held []calibrate.Case) {
	const enough, flat = 30, 0.02
	differs := func(c calibrate.Case) bool { return !floats.EqualApprox(c.Scores, held[0].Scores, flat) }
	if p.Learner == SVM && len(held) >= enough && !slices.ContainsFunc(held, differs) {
		p.warn("the SVM gives all held-out items nearly the same scores; try the ridge learner, a larger C, or another kernel")
	}
}

// The default protein kernel's negative eigenvalues are well within notableShare.
const notableShare, repairAdvice = 0.01, "the result stands, and repair by clip or shift may improve it"

// warnIfIndefinite is stricter with a bare distance, whose few large eigenvalues can
// dwarf negative ones that ruin a learner.
func (p *problem) warnIfIndefinite(ctx context.Context, s *Space, rows kernel.Rows) error {
	switch {
	case p.Learner == KNN:
		return nil
	case s.kernel.distance:
		return s.warnIfIndefinite(ctx, rows, notableShare/100, "the "+string(p.Learner)+" learner can do worse than chance on such a bare distance, so use the knn learner, wrap it in cpd(), or repair by clip")
	}
	return s.warnIfIndefinite(ctx, rows, notableShare, repairAdvice)
}

// warnIfIndefinite looks for a negative eigenvalue large enough to matter, in a
// sample of the items: one past a notable share of the largest.
func (s *Space) warnIfIndefinite(ctx context.Context, rows kernel.Rows, notable float64, advice string) error {
	const sampleSize = 300
	if !s.kernel.indefinite || s.opts.Repair != "" || s.approximation != nil {
		return nil
	}
	sample := shuffled(s.items, 0)[:min(len(s.items), sampleSize)]
	a, err := linalg.Copy(ctx, len(sample), restrict(rows, sample).Row, s.spending.Threads)
	if err != nil {
		return err
	}
	linalg.CenterMatrix(a)
	values, _, err := linalg.Eigen(ctx, a, false, s.spending.Threads)
	if err != nil {
		return err
	}
	if lowest := values[len(values)-1]; lowest < -max(notable*values[0], 1e-9) {
		s.opts.warn(fmt.Sprintf("the kernel is indefinite on these items, with centred eigenvalues from %.3g to %.3g; %s", lowest, values[0], advice))
	}
	return nil
}

// warnOfKernel tells of a kernel that is a number, and of distances given as a matrix of kernel values.
func (s *Space) warnOfKernel(ctx context.Context) error {
	if s.kernel.node.Op == expr.Number {
		s.opts.warn("the kernel is the constant " + s.Kernel() + ", under which all items are alike; name a kernel, such as spectrum(k=3)")
	}
	if s.given == nil || slices.ContainsFunc(s.given.Diagonal(), func(self float64) bool { return self != 0 }) {
		return nil
	}
	row, err := s.given.Row(ctx, 0)
	if err == nil && floats.Min(row) == 0 && floats.Max(row) > 0 {
		s.opts.warn("the matrix looks like distances, but is taken for kernel values; name the distance d that made it as the kernel, or give the matrix of -d^2/2")
	}
	return err
}
