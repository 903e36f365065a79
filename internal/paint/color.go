package paint

import "strconv"

// A Color is a CSS colour. Canvases use the page's own variables, so that both
// follow the theme; the same value works in a style.
type Color string

// The colours of the shell.
const (
	Ink        Color = "var(--ink)"
	Muted      Color = "var(--muted)"
	Background Color = "var(--background)"
	Surface    Color = "var(--surface)"
	Border     Color = "var(--border)"
	Grid       Color = "var(--grid)"
	Accent     Color = "var(--accent)"
)

// The colours of things that appear in several views.
const (
	CPU     Color = "var(--cpu)"
	Machine Color = "var(--machine)"
	Heap    Color = "var(--heap)"
	GC      Color = "var(--gc)"
	Samples Color = "var(--samples)"
)

var series = [...]Color{
	"var(--series-0)", "var(--series-1)", "var(--series-2)", "var(--series-3)",
	"var(--series-4)", "var(--series-5)", "var(--series-6)", "var(--series-7)",
}

// Series returns the colour of a chart's series by its place, from zero.
func Series(index int) Color { return series[index%len(series)] }

// Mix returns the colour that lies a fraction of the way from c to other, in steps of 2%.
func (c Color) Mix(other Color, fraction float64) Color {
	percent := 2 * int(min(max(fraction, 0), 1)*50+0.5)
	return "color-mix(in srgb," + c + "," + other + " " + Color(strconv.Itoa(percent)) + "%)"
}

// Faded returns c with an opacity from 0 to 1.
func (c Color) Faded(opacity float64) Color { return Color("transparent").Mix(c, opacity) }
