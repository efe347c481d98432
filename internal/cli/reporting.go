package cli

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/chart"
	"github.com/mercer/mercer/internal/report"
	"github.com/mercer/mercer/internal/tsv"
)

// reporting holds the flags that say how an evaluation is written.
type reporting struct {
	json bool
	page string
}

func (r *reporting) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&r.json, "json", false, "write the metrics as one JSON object")
	flags.StringVar(&r.page, "report", "", "also write a self-contained page to `FILE.html`")
}

// footprint returns the bytes that predictions and their report take.
func (r *reporting) footprint(items, classes int) float64 {
	perScore, page := 8.0, 0.0
	if r.page != "" {
		perScore, page = 80, chart.Footprint(0)
	}
	return page + float64(items)*(400+perScore*float64(classes))
}

func (r *reporting) write(a *app, e report.Evaluation, title, kernel string) error {
	for _, m := range e.Metrics() {
		if math.IsNaN(m.Value) || math.IsInf(m.Value, 0) {
			return a.blame(fmt.Errorf("%s overflows, as the labels and the predictions differ too much in scale; check the labels", m.Name))
		}
	}
	if r.page != "" {
		if err := a.write(r.page, func(w io.Writer) error { return e.WriteHTML(w, title, kernel) }); err != nil {
			return err
		}
	}
	if r.json {
		var members []string
		for _, m := range e.Metrics() {
			members = append(members, `"`+m.Name+`": `+tsv.Number(m.Value))
		}
		return a.print("{" + strings.Join(members, ", ") + "}\n")
	}
	return a.table(a.output, []string{"metric", "value"}, func(t tsv.Writer) error {
		for _, m := range e.Metrics() {
			t.Row(m.Name, tsv.Number(m.Value))
		}
		return nil
	})
}
