package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"
	"github.com/biogo/biogo/seq/linear"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/mercer/mercer/internal/matrixfile"
	"github.com/mercer/mercer/internal/records"
	"github.com/mercer/mercer/model"
	"github.com/mercer/mercer/seqkernel"
)

// dataset is items as the library takes them, beside the records they came from.
type dataset struct {
	model.Data
	records []record
	// matrix has the items' rows against a model's training items, if they were given.
	matrix *matrixfile.Matrix
}

// newDataset makes the records the data in hand. skipped items came before them.
func (a *app) newDataset(all []record, skipped int) dataset {
	d := dataset{records: all}
	a.origins, a.skipped = make([]origin, len(all)), skipped
	for i, r := range all {
		if r.ID == "" {
			r.ID = strconv.Itoa(skipped + i + 1)
		}
		a.origins[i], d.IDs = r.origin(), append(d.IDs, r.ID)
		if r.format == records.Sequences {
			d.Sequences = append(d.Sequences, &linear.Seq{Annotation: seq.Annotation{Alpha: seqkernel.Text}, Seq: alphabet.BytesToLetters(r.Letters)})
		} else {
			d.Series = append(d.Series, r.Channels)
		}
	}
	return d
}

// slice returns the items from to to, exclusive, of which there is at least one.
func (d dataset) slice(from, to int) model.Data {
	part := model.Data{IDs: d.IDs[from:to]}
	switch vectors, ok := d.Vectors.(*mat.Dense); {
	case ok:
		part.Vectors = vectors.Slice(from, to, 0, vectors.RawMatrix().Cols)
	case d.Series != nil:
		part.Series = d.Series[from:to]
	default:
		part.Sequences = d.Sequences[from:to]
	}
	return part
}

// load reads all of the data. columns are the training ids that a precomputed
// matrix must have, or nil if it is the training matrix itself.
func (j *job) load(args, columns []string) (d dataset, err error) {
	if j.precomputed != "" && len(args) == 0 {
		return j.withMatrix(d, columns)
	}
	paths, err := j.dataPaths(args)
	if err != nil {
		return d, err
	}
	all, err := j.readAll(paths)
	if err != nil {
		return d, err
	}
	if d = j.newDataset(all, 0); all[0].format == records.Table {
		for _, r := range all {
			j.budget.spend(8 * float64(len(r.Channels[0])))
		}
		if err := j.budget.check("just holding the table"); err != nil {
			return d, err
		}
		if vectors := d.asVectors(); vectors != nil {
			d.Series, d.Vectors = nil, vectors
		}
	}
	if j.precomputed != "" {
		return j.withMatrix(d, columns)
	}
	return d, nil
}

// asVectors returns the rows of a table as plain vectors, unless they look like
// series: of unequal lengths, or long, with columns that resemble their
// neighbours more than they do distant ones, or very long and resembling them much.
func (d dataset) asVectors() *mat.Dense {
	const minSeries, veryLong, maxSample, margin = 16, 100, 200, 0.05
	if slices.ContainsFunc(d.records, func(r record) bool { return r.format != records.Table || len(r.Channels[0]) != d.Series[0].Len() }) {
		return nil
	}
	vectors := mat.NewDense(len(d.Series), d.Series[0].Len(), nil)
	for i, s := range d.Series {
		vectors.SetRow(i, s[0])
	}
	_, width := vectors.Dims()
	if width < minSeries {
		return vectors
	}
	likeness := func(lag int) (sum float64) {
		step := max(1, width/maxSample) | 1
		for c := 0; c < width; c += step {
			if r := stat.Correlation(mat.Col(nil, c, vectors), mat.Col(nil, (c+lag)%width, vectors), nil); !math.IsNaN(r) {
				sum += math.Abs(r) * float64(step) / float64(width)
			}
		}
		return sum
	}
	near, far := max(likeness(1), likeness(2)), (likeness(width/2)+likeness(width/3)+likeness(width/5))/3
	if near > far+margin || (width >= veryLong && near > 0.5) {
		return nil
	}
	return vectors
}

// loadLabelled reads data with the labels, values and groups that the task needs.
func (j *job) loadLabelled(args, columns []string) (dataset, error) {
	d, err := j.load(args, columns)
	if err != nil {
		return d, err
	}
	if j.opts.Task == "" && d.records[0].targets {
		j.opts.Task = model.Regress
	}
	if j.opts.Task == model.Novelty && columns == nil {
		return d, nil
	}
	if d.Labels, err = j.labels.apply(j.app, d); err != nil {
		return d, err
	}
	if d.Labels == nil {
		return d, usage("the data have no labels; give --label-field, --label-regex or --labels, or one file for each class")
	}
	if j.groupField > 0 {
		if d.Groups, err = d.headerWords(j.groupField, "--group-field"); err != nil {
			return d, err
		}
	}
	if j.opts.Task == model.Regress {
		err = d.labelsToValues()
		return d, err
	}
	j.warnOfLookalikes(d.Labels)
	return d, nil
}

func (d *dataset) labelsToValues() error {
	for i, label := range d.Labels {
		v, err := records.ParseNumber(label, true)
		if err != nil {
			return d.records[i].origin().wrap(fmt.Errorf("item %.60q: regression needs a number for a label, and %w", d.IDs[i], err))
		}
		d.Values = append(d.Values, v)
	}
	d.Labels = nil
	return nil
}

// inputs lists every file that the job reads.
func (j *job) inputs(args []string, more ...string) []string {
	all := slices.Concat(args, more, []string{j.precomputed, j.labels.table})
	if len(args) == 0 {
		all = append(all, "-")
	}
	return all
}
