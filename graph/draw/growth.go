package draw

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	vgdraw "gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// Growth draws, as SVG, how the number of states grows with a parameter, on a
// log scale. Program j at values[i] is rows[i][j]. The size of an incomplete
// graph is drawn as a lower bound.
func Growth(w io.Writer, parameter string, values []int, rows [][]graph.Summary) error {
	sizes, view := make([][]graph.Size, len(rows)), ""
	for i, row := range rows {
		for _, s := range row {
			sizes[i] = append(sizes[i], graph.Size{Program: s.Program, States: big.NewInt(int64(s.States)), Complete: s.Complete})
		}
	}
	if len(rows) > 0 && len(rows[0]) > 0 && rows[0][0].FullStates > 0 {
		view = " (" + text.Clip(cmp.Or(rows[0][0].View, "tasks"), maxLabel) + " view)"
	}
	return growth(w, parameter, view, values, sizes)
}

// SizeGrowth is [Growth] for the sizes from symbolic searches, which may have thousands of digits.
func SizeGrowth(w io.Writer, parameter string, values []int, rows [][]graph.Size) error {
	return growth(w, parameter, "", values, rows)
}

// growth plots the logarithms of the sizes on a linear axis, as the sizes may not fit in a float64.
func growth(w io.Writer, parameter, view string, values []int, rows [][]graph.Size) error {
	if len(rows) == 0 || len(rows) != len(values) || len(rows[0]) == 0 ||
		slices.ContainsFunc(rows, func(row []graph.Size) bool { return len(row) != len(rows[0]) }) {
		return errors.New("a growth chart needs a row for each value, and the same programs in each row")
	}
	p := newChart(text.Clip(parameter, maxLabel), values)
	if view != "" {
		p.Title.Text, p.Y.Label.Text = "Groups as "+p.X.Label.Text+" grows"+view, "groups (log scale)"
	}
	bounded := false
	for j := range rows[0] {
		column := make([]graph.Size, len(rows))
		for i, row := range rows {
			column[i], bounded = row[j], bounded || !row[j].Complete
		}
		addSeries(p, without(parameter, column[0].Program), rgb(palette.Nth(j)), values, column)
	}
	if err := addFigures(p, values[len(values)-1], rows[len(rows)-1]); err != nil {
		return err
	}
	if bounded {
		p.Legend.Add("at least: sampled, or cut by a limit", &plotter.Scatter{GlyphStyle: marker(rgb(muted), false)})
	}
	span := max(p.X.Max-p.X.Min, 1)
	p.X.Min, p.X.Max = p.X.Min-span/20, p.X.Max+span/20
	p.Y.Min, p.Y.Max = 0, math.Ceil((p.Y.Max+0.18)/tickStep(p.Y.Max))*tickStep(p.Y.Max)
	canvas := vgsvg.New(720, 450)
	whole := vgdraw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	p.Draw(vgdraw.Crop(whole, 16, -24, 12, -16))
	var chart strings.Builder
	if _, err := canvas.WriteTo(&chart); err != nil {
		return err
	}
	// Few systems have the font that plot measures with, but all have one like it.
	_, err := io.WriteString(w, strings.ReplaceAll(chart.String(), `style="font-family:Liberation Sans;`, `style="font-family:`+svg.Font+";"))
	return err
}

// without drops a parameter from a program's title: "fib2:n=4" becomes "fib2".
func without(parameter, title string) string {
	colon := strings.LastIndex(title, ":")
	if colon < 0 {
		return title
	}
	args := slices.DeleteFunc(strings.Split(title[colon+1:], ","), func(arg string) bool {
		return strings.HasPrefix(strings.ToLower(arg), strings.ToLower(parameter)+"=")
	})
	return strings.TrimSuffix(title[:colon+1]+strings.Join(args, ","), ":")
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func rgb(hex string) color.Color {
	n, _ := strconv.ParseUint(hex[1:], 16, 32)
	return color.RGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 0xff}
}

func newChart(parameter string, values []int) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.TextStyle.Font, p.Title.Padding = "States as "+parameter+" grows", sans(18), 14
	p.X.Label.Text, p.Y.Label.Text = parameter, "states (log scale)"
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Label.Padding = sans(12), sans(11), 6
		axis.Color, axis.Tick.Color, axis.Tick.Label.Color, axis.Padding = rgb(faint), rgb(faint), rgb(muted), 0
	}
	var ticks plot.ConstantTicks
	for i := 0; i < len(values); i += len(values)/20 + 1 {
		ticks = append(ticks, plot.Tick{Value: float64(values[i]), Label: fmt.Sprint(values[i])})
	}
	p.X.Tick.Marker = ticks
	p.Y.Tick.Marker = plot.TickerFunc(func(_, top float64) (ticks []plot.Tick) {
		for power := 0.0; power <= top; power += tickStep(top) {
			label := fmt.Sprintf("1e+%.0f", power)
			if top <= maxSpelledPower || power == 0 {
				label = humanize.Commaf(math.Pow(10, power))
			}
			ticks = append(ticks, plot.Tick{Value: power, Label: label})
		}
		return ticks
	})
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs, p.Legend.YOffs, p.Legend.Padding = true, true, 12, -24, 4
	p.Legend.TextStyle.Font = sans(12)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, rgb(pale)
	p.Add(grid)
	return p
}

// maxSpelledPower is the highest power of ten on an axis whose labels have all their digits.
const maxSpelledPower = 12

// tickStep returns how many powers of ten lie between the ticks of an axis: 1, 2, 5, 10 and so on.
func tickStep(top float64) float64 {
	for scale := 1.0; ; scale *= 10 {
		for _, step := range []float64{scale, 2 * scale, 5 * scale} {
			if top <= maxSpelledPower*step {
				return step
			}
		}
	}
}

// log10 takes a count below 1 for 1.
func log10(n *big.Int) float64 {
	if n == nil || n.Sign() <= 0 {
		return 0
	}
	var mantissa big.Float
	exponent := new(big.Float).SetInt(n).MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return max(math.Log10(fraction)+float64(exponent)*math.Log10(2), 0)
}

// marker is a dot for an exact size, and a triangle that points up for a lower bound.
func marker(colour color.Color, exact bool) vgdraw.GlyphStyle {
	if exact {
		return vgdraw.GlyphStyle{Color: colour, Radius: 3.5, Shape: vgdraw.CircleGlyph{}}
	}
	return vgdraw.GlyphStyle{Color: colour, Radius: 6, Shape: vgdraw.PyramidGlyph{}}
}

// addSeries adds one program's sizes.
func addSeries(p *plot.Plot, name string, colour color.Color, values []int, sizes []graph.Size) {
	points := make(plotter.XYs, len(values))
	for i, size := range sizes {
		points[i] = plotter.XY{X: float64(values[i]), Y: log10(size.States)}
	}
	solid := vgdraw.LineStyle{Color: colour, Width: 1.8}
	for i := range points {
		if i > 0 {
			line := &plotter.Line{XYs: points[i-1 : i+1], LineStyle: solid}
			if !sizes[i-1].Complete || !sizes[i].Complete {
				line.Dashes = []vg.Length{3, 4}
			}
			p.Add(line)
		}
		p.Add(&plotter.Scatter{XYs: points[i : i+1], GlyphStyle: marker(colour, sizes[i].Complete)})
	}
	p.Legend.Add(text.Clip(name, maxTitle), &plotter.Line{LineStyle: solid})
}

// addFigures writes the last sizes beside their points, but for one that would cover another.
func addFigures(p *plot.Plot, value int, sizes []graph.Size) error {
	var written []float64
	for j, size := range sizes {
		y := log10(size.States)
		if size.States == nil || slices.ContainsFunc(written, func(other float64) bool { return math.Abs(y-other) <= (p.Y.Max+1)/30 }) {
			continue
		}
		figure := words.Number(size.States)
		if !size.Complete {
			figure = "≥ " + figure
		}
		labels, err := plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{{X: float64(value), Y: y}}, Labels: []string{figure}})
		if err != nil {
			return err
		}
		labels.TextStyle[0].Font, labels.TextStyle[0].Color, labels.Offset = sans(11), rgb(palette.Nth(j)), vg.Point{X: 9, Y: -3}
		p.Add(labels)
		written = append(written, y)
	}
	return nil
}
