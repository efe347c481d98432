package model

// Fast prediction compares a sequence only with the held items of about its
// length and with a sample of the rest, from which it estimates the other
// values. It then computes the few that matter most: those that weigh most in the
// leading classes, and those of items that share most words with the sequence, as
// a fragment does with its whole.

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/biogo/biogo/seq"
	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/seqkernel"
)

const (
	// With fewer held items there is little to save and too small a sample.
	minScreened = 512
	lengthRatio = 1.7
	// Sequences in one bin of length share their columns, and so a block.
	binsPerOctave = 6
	// One item in probeStep is sampled, and an estimate reads probeReach on each side.
	probeStep, probeReach = 16, 2
	// The values computed last are for so many classes, heavy items and like items.
	leadingClasses, heavyItems, likeItems = 3, 96, 4
)

// screen holds a model's items in order of length. It works with the raw kernel
// and scales, so that any few items can be compared without preparing them anew.
type screen struct {
	leaf               term
	head               *head
	order, lengths     []int
	seqs               []seq.Sequence
	scales, means      []float64
	all, probes, words kernel.Columns[seq.Sequence]
}

// screenable reports whether estimates can stand in for some of the model's values.
func (m *Model) screenable() bool {
	c := &m.contents
	return c.Form.Alphabet == Protein && m.kernel.normalized && len(c.Witness.Means) >= minScreened && c.Learner != KNN
}

func newScreen(ctx context.Context, c *contents, leaf term, opts kernel.Options) (s *screen, err error) {
	order := upTo(len(c.Items))
	slices.SortStableFunc(order, func(i, j int) int { return len(c.Items[i].Letters) - len(c.Items[j].Letters) })
	s = &screen{leaf: leaf, head: &c.Head, order: order, means: pick(c.Witness.Means, order)}
	if s.seqs, s.scales, err = leaf.scaled(ctx, pick(c.Items, order), opts.Threads); err != nil {
		return nil, err
	}
	var probes []seq.Sequence
	for j, z := range s.seqs {
		if s.lengths = append(s.lengths, z.Len()); j%probeStep == 0 {
			probes = append(probes, z)
		}
	}
	words, err := seqkernel.Spectrum(c.Form.Alphabet.biogo(), 4)
	if err != nil {
		return nil, err
	}
	var errs [3]error
	s.all, errs[0] = kernel.Prepare(ctx, leaf.raw, s.seqs, opts)
	s.probes, errs[1] = kernel.Prepare(ctx, leaf.raw, probes, opts)
	s.words, errs[2] = kernel.Prepare(ctx, kernel.Normalize(words), s.seqs, opts)
	return s, cmp.Or(errs[:]...)
}

// fill is kernel.Fill with estimates. A row depends on its own item alone.
func (s *screen) fill(ctx context.Context, dst *mat.Dense, items []*item, opts kernel.Options) error {
	const blockRows = 32
	type task struct {
		bin  int
		rows []int
	}
	byBin := map[int][]int{}
	for i, x := range items {
		bin := int(math.Round(binsPerOctave * math.Log2(float64(max(1, len(x.Letters))))))
		byBin[bin] = append(byBin[bin], i)
	}
	var tasks []task
	for _, bin := range slices.Backward(slices.Sorted(maps.Keys(byBin))) {
		for rows := range slices.Chunk(byBin[bin], blockRows) {
			tasks = append(tasks, task{bin, rows})
		}
	}
	meter := parallel.NewMeter(int64(len(items)*len(s.order)), opts.Progress)
	return parallel.For(ctx, opts.Threads, len(tasks), func(t int) error {
		rows := make([][]float64, len(tasks[t].rows))
		for r, i := range tasks[t].rows {
			rows[r] = dst.RawRowView(i)
		}
		defer meter.Add(int64(len(rows) * len(s.order)))
		return s.block(ctx, rows, sequencesOf(pick(items, tasks[t].rows)), math.Exp2(float64(tasks[t].bin)/binsPerOctave))
	})
}

// block fills the rows of sequences of about one length.
func (s *screen) block(ctx context.Context, rows [][]float64, seqs []seq.Sequence, length float64) error {
	n := len(s.order)
	from, _ := slices.BinarySearch(s.lengths, int(length/lengthRatio))
	to, _ := slices.BinarySearch(s.lengths, int(length*lengthRatio)+1)
	probesBefore := func(j int) int { return (j + probeStep - 1) / probeStep }
	fill := func(columns kernel.Columns[seq.Sequence], dst *mat.Dense, from, to int) error {
		if from >= to {
			return nil
		}
		return columns.Fill(ctx, dst.Slice(0, len(seqs), from, to).(*mat.Dense), seqs, from)
	}
	values, probes, shared := mat.NewDense(len(seqs), n, nil), mat.NewDense(len(seqs), probesBefore(n), nil), mat.NewDense(len(seqs), n, nil)
	err := cmp.Or(fill(s.all, values, from, to), fill(s.words, shared, 0, n),
		fill(s.probes, probes, 0, probesBefore(from)), fill(s.probes, probes, probesBefore(to), probesBefore(n)))
	for i := 0; i < len(seqs) && err == nil; i++ {
		sorted, scale := values.RawRowView(i), s.leaf.scale(seqs[i])
		known := func(j int) bool { return (from <= j && j < to) || j%probeStep == 0 }
		for j := range sorted {
			if j%probeStep == 0 && (j < from || j >= to) {
				sorted[j] = probes.At(i, j/probeStep)
			}
			sorted[j] *= scale * s.scales[j]
		}
		for j, v := range sorted {
			if rows[i][s.order[j]] = v; !known(j) {
				rows[i][s.order[j]] = s.estimate(sorted, j)
			}
		}
		err = s.complete(ctx, rows[i], seqs[i], scale, s.wanted(rows[i], shared.RawRowView(i), known))
	}
	return err
}

// highest returns the places of the largest values, largest first.
func highest(values []float64, count int) []int {
	return distkernel.Nearest(values, make([]float64, len(values)), count)
}

// wanted returns the estimated items whose true values matter most.
func (s *screen) wanted(row, likeness []float64, known func(j int) bool) []int {
	weights := make([]float64, len(row))
	for _, class := range highest(s.head.outputs(row, 0), leadingClasses) {
		f := s.head.Functions[class]
		for c, j := range f.Index {
			weights[j] += math.Abs(f.Coef[c])
		}
	}
	var open []int
	for j := range row {
		if !known(j) {
			open = append(open, j)
		}
	}
	wanted := append(highest(pick(weights, pick(s.order, open)), heavyItems), highest(pick(likeness, open), likeItems)...)
	return pick(open, wanted)
}

// complete replaces some estimates by the true values.
func (s *screen) complete(ctx context.Context, row []float64, x seq.Sequence, scale float64, wanted []int) error {
	if len(wanted) == 0 {
		return nil
	}
	values, err := kernel.Cross(ctx, s.leaf.raw, []seq.Sequence{x}, pick(s.seqs, wanted), kernel.Options{Threads: 1})
	if err != nil {
		return err
	}
	for w, j := range wanted {
		row[s.order[j]] = values.At(0, w) * scale * s.scales[j]
	}
	return nil
}

// estimate returns item j's usual value, plus how far the nearby probes are above theirs.
func (s *screen) estimate(sorted []float64, j int) float64 {
	nearest := (j + probeStep/2) / probeStep
	var excess, count float64
	for p := max(0, nearest-probeReach); p <= nearest+probeReach && p*probeStep < len(sorted); p++ {
		excess, count = excess+sorted[p*probeStep]-s.means[p*probeStep], count+1
	}
	return s.means[j] + excess/count
}
