// Package chart draws the pictures of the commands.
package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// palette is that of Okabe and Ito, which colour-blind readers can tell apart,
// without its yellow.
var palette = []color.Color{
	color.RGBA{0, 114, 178, 255}, color.RGBA{230, 159, 0, 255}, color.RGBA{0, 158, 115, 255}, color.RGBA{213, 94, 0, 255},
	color.RGBA{204, 121, 167, 255}, color.RGBA{86, 180, 233, 255}, color.RGBA{0, 0, 0, 255},
}

var (
	shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.SquareGlyph{}}
	grey   = color.Gray{Y: 200}
)

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = printable(title, 80), x, y
	for _, f := range []*font.Font{
		&p.Title.TextStyle.Font, &p.X.Label.TextStyle.Font, &p.Y.Label.TextStyle.Font,
		&p.X.Tick.Label.Font, &p.Y.Tick.Label.Font, &p.Legend.TextStyle.Font,
	} {
		f.Variant = "Sans"
	}
	return p
}

// printable shortens a user's text and replaces what XML cannot hold.
func printable(text string, limit int) string {
	runes := []rune(strings.ToValidUTF8(text, "?"))
	for i, r := range runes {
		if !unicode.IsGraphic(r) {
			runes[i] = '?'
		}
	}
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}

// Scatter is a picture of points.
type Scatter struct {
	Title, XLabel, YLabel string
	X, Y                  []float64
	// Labels, if set, colour the points. The 21 largest classes are told apart.
	Labels []string
}

// Write draws the picture as PNG, or else as SVG.
func (s Scatter) Write(w io.Writer, png bool) error {
	const width, height, margin = 600, 420, 10
	p := newPlot(s.Title, s.XLabel, s.YLabel)
	legend := p.Legend
	legend.Top, legend.Left, legend.Padding = true, true, 3
	groups := s.groups()
	layers := make([]plot.Plotter, len(groups))
	var legendWidth vg.Length
	for g, group := range groups {
		points, err := plotter.NewScatter(group.points)
		if err != nil {
			return err
		}
		points.GlyphStyle = draw.GlyphStyle{Color: grey, Radius: 2, Shape: shapes[0]}
		if g < len(palette)*len(shapes) {
			points.GlyphStyle = draw.GlyphStyle{Color: palette[g%len(palette)], Radius: 2.5, Shape: shapes[g/len(palette)]}
		}
		if layers[(g+1)%len(groups)] = points; s.Labels != nil {
			legend.Add(group.name, points)
			legendWidth = max(legendWidth, legend.TextStyle.Width(group.name)+legend.ThumbnailWidth+2*margin)
		}
	}
	// The last group, which may be the grey one, lies beneath the others.
	p.Add(layers...)

	var canvas vg.CanvasWriterTo = vgsvg.New(width+legendWidth, height)
	if png {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width+legendWidth, height), vgimg.UseDPI(120))}
	}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	p.Draw(draw.Crop(whole, margin, -legendWidth-margin, margin, -margin))
	legend.Draw(draw.Crop(whole, width, 0, 0, -3*margin))
	_, err := canvas.WriteTo(w)
	return err
}

type group struct {
	name   string
	points plotter.XYs
}

// groups returns the largest classes by name, then all others as one.
func (s Scatter) groups() []group {
	byLabel := map[string]plotter.XYs{}
	for i, x := range s.X {
		label := ""
		if s.Labels != nil {
			label = s.Labels[i]
		}
		byLabel[label] = append(byLabel[label], plotter.XY{X: x, Y: s.Y[i]})
	}
	labels := slices.SortedFunc(maps.Keys(byLabel), func(a, b string) int { return cmp.Or(len(byLabel[b])-len(byLabel[a]), cmp.Compare(a, b)) })
	shown := min(len(labels), len(palette)*len(shapes))
	slices.Sort(labels[:shown])
	var groups []group
	for l, label := range labels {
		switch {
		case l < shown:
			groups = append(groups, group{printable(label, 30), byLabel[label]})
		case l == shown:
			groups = append(groups, group{fmt.Sprintf("%d other classes", len(labels)-shown), byLabel[label]})
		default:
			groups[shown].points = append(groups[shown].points, byLabel[label]...)
		}
	}
	return groups
}

// Footprint returns the most bytes that drawing so many points takes.
func Footprint(points int) float64 { return 12<<20 + 1000*float64(points) }
