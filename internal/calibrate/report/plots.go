package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"tankd/hal"
	"tankd/internal/calibrate/measure"
)

// Blue and orange stay apart for most colour-blind readers.
var (
	blue   = color.RGBA{0x00, 0x72, 0xb2, 0xff}
	orange = color.RGBA{0xe6, 0x8f, 0x00, 0xff}
	grey   = color.Gray{0xcc}
)

type curve struct {
	name   string
	points plotter.XYs
	colour color.Color
	width  vg.Length
}

func newPlot(x, y string, curves ...curve) (*plot.Plot, error) {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = x, y
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks)
	p.Legend.Top, p.Legend.Left = true, true
	p.Legend.XOffs, p.Legend.Padding = 8, 2
	styles := []*draw.TextStyle{
		&p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &p.Legend.TextStyle,
	}
	for _, style := range styles {
		style.Font.Variant = "Sans"
	}
	for _, c := range curves {
		line, err := plotter.NewLine(c.points)
		if err != nil {
			return nil, err
		}
		line.Color, line.Width = c.colour, c.width
		p.Add(line)
		p.Legend.Add(c.name, line)
	}
	return p, nil
}

// roundTicks marks multiples of 1, 2 or 5 times a power of ten, where the library's own would label 2.50 and 12.50.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 9
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, factor := range [...]float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		label := strconv.FormatFloat(i*step+0, 'g', 4, 64) // adding 0 turns -0 into 0
		ticks = append(ticks, plot.Tick{Value: i * step, Label: label})
	}
	return ticks
}

// picture is a plot as a data URL, so that the page is one file.
func picture(p *plot.Plot, width, height vg.Length) (template.URL, error) {
	canvas := vgsvg.New(width, height)
	p.Draw(draw.Crop(draw.New(canvas), 0, -8, 0, 0)) // room for a label at the end of the axis
	var svg bytes.Buffer
	_, err := canvas.WriteTo(&svg)
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes())), err
}

func plotTrace(t measure.Trace) (template.URL, error) {
	against := func(values []float64) (points plotter.XYs) {
		for i, at := range t.At {
			points = append(points, plotter.XY{X: at.Seconds(), Y: values[i]})
		}
		return points
	}
	p, err := newPlot("time at set powers (s)", t.Name,
		curve{"measured", against(t.Measured), orange, 2.5},
		curve{"model", against(t.Fitted), blue, 0.9})
	if err != nil {
		return "", err
	}
	p.Y.Max += (p.Y.Max - p.Y.Min) / 4 // room for the legend
	return picture(p, 720, 240)
}

func plotCheck(c measure.Check) (template.URL, error) {
	seenFromAbove := func(path []hal.Pose) (points plotter.XYs) {
		for _, pose := range path {
			points = append(points, plotter.XY{X: float64(pose.X) * 100, Y: float64(pose.Y) * 100})
		}
		return points
	}
	p, err := newPlot("ahead (cm)", "left (cm)",
		curve{"planned", seenFromAbove(c.Corners), grey, 6},
		curve{"before: nominal model", seenFromAbove(c.Before), orange, 1.5},
		curve{"after: calibrated", seenFromAbove(c.After), blue, 1.5})
	if err != nil {
		return "", err
	}
	// Equal scales keep the square square, with room above it for the legend.
	side := 1.25 * max(p.X.Max-p.X.Min, p.Y.Max-p.Y.Min)
	p.X.Min = (p.X.Min + p.X.Max - side) / 2
	p.Y.Min -= side / 40
	p.X.Max, p.Y.Max = p.X.Min+side, p.Y.Min+side
	return picture(p, 400, 400)
}
