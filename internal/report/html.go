package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/mercer/mercer/internal/chart"
	"github.com/mercer/mercer/internal/metrics"
)

//go:embed report.html
var pageTemplate string

const mistakesShown = 15

type page struct {
	Title, Kernel    string
	Items, Strangers int
	Classes          []string
	Metrics          []Metric
	Figures          []figure
	Rows             []classRow
	Mistakes         []metrics.Mistake
}

type figure struct {
	Caption string
	curve   chart.Curve
	SVG     template.HTML
}

type classRow struct {
	metrics.Class
	AUC string
}

// WriteHTML writes a page that needs no other file and runs no script.
func (e Evaluation) WriteHTML(w io.Writer, title, kernel string) error {
	p := page{Title: title, Kernel: kernel, Items: len(e.Predictions), Classes: e.Classes, Metrics: e.Metrics()}
	if len(e.Classes) > 0 {
		c := e.confusion()
		p.Strangers, p.Figures, p.Rows, p.Mistakes = e.Strangers(), e.figures(), e.rows(c), c.Mistakes[:min(len(c.Mistakes), mistakesShown)]
	}
	for f := range p.Figures {
		svg, err := p.Figures[f].curve.SVG()
		if err != nil {
			return err
		}
		// A chart holds only numbers and text of our own.
		p.Figures[f].SVG = template.HTML(svg)
	}
	t, err := template.New("").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// rows lists the model's classes that have items or predictions, weakest first.
func (e Evaluation) rows(c metrics.Confusion) (rows []classRow) {
	for _, class := range c.Classes {
		if at := slices.Index(e.Classes, class.Label); at >= 0 {
			row := classRow{class, "–"}
			if curve := e.ranking(at); curve.Defined() {
				row.AUC = fmt.Sprintf("%.3f", curve.AUC())
			}
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b classRow) int { return cmp.Or(cmp.Compare(a.F1(), b.F1()), b.Actual-a.Actual) })
	return rows
}

func (e Evaluation) figures() (figures []figure) {
	pooled, of := []int{1}, ", for "+e.Classes[1]
	if len(e.Classes) > 2 {
		pooled, of = nil, ", each class against the rest, pooled"
		for c := range e.Classes {
			pooled = append(pooled, c)
		}
	}
	if ranking := e.ranking(pooled...); ranking.Defined() {
		all := ranking.Total()
		roc := trace(ranking, "false positive rate", "true positive rate", func(p metrics.Point) (x, y float64) { return p.False / all.False, p.True / all.True })
		roc.Diagonal = true
		figures = append(figures, figure{Caption: "ROC" + of, curve: roc}, figure{
			Caption: "Precision and recall" + of,
			curve:   trace(ranking[1:], "recall", "precision", func(p metrics.Point) (x, y float64) { return p.True / all.True, p.True / (p.True + p.False) }),
		})
	}
	confidence, right := e.outcomes()
	if len(right) == 0 {
		return figures
	}
	calibration := chart.Curve{XLabel: "confidence", YLabel: "share right", Diagonal: true, Dots: true}
	for _, bin := range metrics.NewReliability(confidence, right) {
		if bin.Items > 0 {
			calibration.X, calibration.Y = append(calibration.X, bin.Confidence/bin.Items), append(calibration.Y, bin.Right/bin.Items)
		}
	}
	kept := trace(metrics.NewCurve(confidence, right)[1:], "share of items labelled", "share right", func(p metrics.Point) (x, y float64) {
		return (p.True + p.False) / float64(len(e.Labels)), p.True / (p.True + p.False)
	})
	return append(figures,
		figure{Caption: "Calibration, in tenths of confidence", curve: calibration},
		figure{Caption: "Labelling only the most confident items", curve: kept})
}

func trace(points metrics.Curve, xLabel, yLabel string, at func(metrics.Point) (x, y float64)) chart.Curve {
	c := chart.Curve{XLabel: xLabel, YLabel: yLabel}
	for _, p := range points {
		x, y := at(p)
		c.X, c.Y = append(c.X, x), append(c.Y, y)
	}
	return c
}
