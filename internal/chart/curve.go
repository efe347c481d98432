package chart

import (
	"math"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Curve is a line within the unit square.
type Curve struct {
	XLabel, YLabel string
	X, Y           []float64
	// Diagonal adds the line y = x, and Dots marks each point.
	Diagonal, Dots bool
}

// SVG returns an svg element to put in a page.
func (c Curve) SVG() (string, error) {
	// Points closer than this would not show, and there can be millions.
	const visible = 0.002
	var points plotter.XYs
	for i, x := range c.X {
		if last := len(points) - 1; last < 0 || i == len(c.X)-1 || math.Hypot(x-points[last].X, c.Y[i]-points[last].Y) > visible {
			points = append(points, plotter.XY{X: x, Y: c.Y[i]})
		}
	}
	line, dots, err := plotter.NewLinePoints(points)
	if err != nil {
		return "", err
	}
	p := newPlot("", c.XLabel, c.YLabel)
	if c.Diagonal {
		diagonal := plotter.NewFunction(func(x float64) float64 { return x })
		diagonal.Color, diagonal.Dashes = grey, []vg.Length{4, 3}
		p.Add(diagonal)
	}
	line.Color, line.Width = palette[0], 1.5
	dots.Color, dots.Shape = palette[0], draw.CircleGlyph{}
	if p.Add(line); c.Dots {
		p.Add(dots)
	}
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 1.005
	canvas := vgsvg.New(240, 230)
	p.Draw(draw.Crop(draw.New(canvas), 4, -6, 4, -4))
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(svg.String(), "<svg")
	return "<svg" + element, nil
}
