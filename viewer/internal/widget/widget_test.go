package widget_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

type view struct {
	app    *app.App
	render func(*app.App) *ui.Node
}

func (v view) Render() *ui.Node { return v.render(v.app) }

func show(t *testing.T, render func(*app.App) *ui.Node) *viewtest.Page {
	t.Helper()
	entry := app.Entry{ID: "test", Title: "Test", New: func(a *app.App) app.View { return view{a, render} }}
	return viewtest.Show(t, viewtest.Fake(protocol.Recording{Duration: 10e9}), entry)
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTableReachesEveryOneOfFiftyMillionRows(t *testing.T) {
	const count = 50_000_000
	var table widget.Table
	page := show(t, func(a *app.App) *ui.Node {
		first, fetched := table.Window()
		return table.Render(a, widget.Rows{
			Label: "Rows", Columns: []widget.Column{{Label: "N"}}, Count: count,
			Row: func(row int) []protocol.Value {
				if row < first || row >= first+fetched {
					t.Errorf("row %d is shown, but the window is %d rows from %d", row, fetched, first)
				}
				return []protocol.Value{protocol.IntValue(int64(row))}
			},
		})
	})
	grid := page.Find("Rows")
	top := func() int {
		row, _ := strconv.Atoi(page.Find(".row").Text())
		return row
	}
	grid.Press("End")
	grid.Find("49999999").Click()
	expect(t, table.Selected(), count-1)
	expect(t, len(page.All(".row")) < 50, true)

	grid.ScrollTo(2 << 20)
	middle := top()
	expect(t, math.Abs(float64(middle)/count-0.5) < 0.001, true)
	grid.Send(ui.Event{Kind: ui.Wheel, DeltaY: 3 * widget.RowHeight})
	expect(t, top(), middle+3)
	grid.Press("Home")
	expect(t, top(), 0)
}

func TestLocalTableSortsSearchesAndCopies(t *testing.T) {
	text, number := protocol.TextValue, protocol.IntValue
	rows := [][]protocol.Value{
		{text("=cmd()"), number(1<<62 + 1)}, {text("none"), {}}, {text("Big"), number(1<<62 + 2)}, {text("big\tdeal"), number(2048)},
	}
	var table widget.Table
	var search string
	page := show(t, func(a *app.App) *ui.Node {
		return table.RenderLocal(a, widget.Rows{Label: "Files", Columns: []widget.Column{{Label: "Name"}, {Label: "Size", Unit: protocol.Bytes}}}, rows, search)
	})
	names := func() (all string) {
		for _, row := range page.All(".row") {
			all += row.Find(".cell").Text() + ";"
		}
		return all
	}
	page.Find("Big").Click()
	page.Find("Size").Click()
	expect(t, names(), "Big;=cmd();big deal;none;")
	page.Find("Size").Click()
	expect(t, names(), "big deal;=cmd();Big;none;")
	expect(t, table.Selected(), 2)
	expect(t, page.Find("2.00 KiB").Attr("title"), "2,048 B")

	page.Do(func() { rows = [][]protocol.Value{{text("Big"), number(7)}, rows[0], rows[3]} })
	expect(t, table.Selected(), 0)
	page.Find("Big").Send(ui.Event{Kind: ui.ContextMenu})
	page.Choose("Copy table")
	expect(t, page.Clipboard, "Name\tSize (bytes)\nBig\t7\nbig deal\t2048\n'=cmd()\t4611686018427387905\n")
	page.Do(func() { search = "BIG" })
	expect(t, names(), "Big;big deal;")
	page.Do(func() { search, rows = "", rows[1:] })
	expect(t, table.Selected(), -1)
}

func TestChartsShareTheHoveredMomentAndSelectByDrag(t *testing.T) {
	var charts [2]widget.Chart
	nan := math.NaN()
	page := show(t, func(a *app.App) *ui.Node {
		whole := a.Recording.Span()
		return ui.Div("",
			charts[0].Render(a, widget.Plot{Title: "CPU", Unit: protocol.Fraction, Span: whole, Series: []widget.Series{
				{Label: "User", Shape: widget.Area, Stacked: true, Values: []float64{0.25, nan, 0.5, 0.125}},
				{Label: "System", Shape: widget.Area, Stacked: true, Values: []float64{0.25, nan, 0.4, 0}},
				{Label: "Never recorded", Values: []float64{nan, nan, nan, nan}},
			}}),
			charts[1].Render(a, widget.Plot{Title: "Heap", Unit: protocol.Bytes, Span: whole, Series: []widget.Series{
				{Label: "Used", At: []protocol.Nanos{1e9, 6e9}, Values: []float64{1 << 20, 3 << 20}},
			}}))
	})
	page.Do(func() { page.Width = 1068 }) // a plot of 1,000 pixels, from 64
	cpu := page.Find("CPU over time")
	expect(t, page.Find(".legend").Text(), "User System")
	expect(t, strings.Contains(cpu.Text(), "90%"), true)
	cpu.Send(ui.Event{Kind: ui.PointerMove, X: 64 + 600})
	expect(t, page.Find(".tooltip").Text(), "6.00 s User 50.0% System 40.0%")
	expect(t, strings.HasSuffix(page.Find("Heap over time").Text(), "3.00 MiB"), true)
	expect(t, page.All("<tr>")[6].Text(), "6.25–7.50 s 50.0% 40.0%")

	cpu.Drag(64+750, 64+250, 10)
	expect(t, page.App.Selection.Range, protocol.Range{From: 2.5e9, To: 7.5e9})
	page.Do(func() { widget.Pan(page.App, 1) })
	expect(t, page.App.Selection.Range, protocol.Range{From: 5e9, To: 10e9})
	page.Do(func() { widget.Zoom(page.App, 2, 0) })
	expect(t, page.App.Selection.Range, protocol.Range{})
	page.Find("System").Click()
	expect(t, strings.Contains(cpu.Text(), "90%"), false)
}

func TestNameDimsWhatComesBeforeTheClass(t *testing.T) {
	for name, dimmed := range map[string]string{
		"java.util.HashMap.put(java.lang.Object)": "java.util.", "/var/log/app.log": "/var/log/", "byte[]": "",
		"shop.Shop$$Lambda/0x0123.run": "shop.", "Main.main": "", "": "",
	} {
		page := show(t, func(*app.App) *ui.Node { return widget.Name(name) })
		expect(t, page.Text(), name)
		expect(t, page.Find(".name-rest").Text(), strings.TrimPrefix(name, dimmed))
	}
}

func TestAChartShowsNothingWhereNothingWasRecorded(t *testing.T) {
	var chart widget.Chart
	entry := app.Entry{ID: "test", Title: "Test", New: func(a *app.App) app.View {
		return view{a, func(a *app.App) *ui.Node {
			return chart.Render(a, widget.Plot{Title: "Rate", Unit: protocol.Count, Span: a.Recording.Span(), Series: []widget.Series{
				{Label: "Calls", Values: []float64{5, 0, 0, 0, 0, 0, 0, 0, 7, 9}},
			}})
		}}
	}}
	jvm := protocol.JVM{Span: protocol.Range{To: 10e9}, Gaps: []protocol.Range{{From: 2e9, To: 8e9}}}
	page := viewtest.Show(t, viewtest.Fake(protocol.Recording{Duration: 10e9, JVMs: []protocol.JVM{jvm}}), entry)
	page.Do(func() { page.Width = 1068 })
	canvas := page.Find("Rate over time")
	expect(t, strings.Contains(canvas.Text(), "Not recorded"), true)
	for x, want := range map[float64]string{150: "1.50 s Calls 0", 500: "5.00 s Calls –", 850: "8.50 s Calls 7"} {
		canvas.Send(ui.Event{Kind: ui.PointerMove, X: 64 + x})
		expect(t, page.Find(".tooltip").Text(), want)
	}
}

func TestNoLineCrossesAGap(t *testing.T) {
	nan, span := math.NaN(), protocol.Range{To: 100}
	lines := func(gaps ...protocol.Range) int {
		series := widget.Series{Color: "red", Values: []float64{1, 2, nan, 2, 3, nan, nan, nan, 4, 5}}
		series.BreakAt(gaps, span)
		var list paint.List
		list.Reset(100, 100, 1, nil)
		series.Draw(&list, widget.TimeAxis{Span: span, Width: 100}, widget.Scale{Top: 5, Bottom: 100, Height: 100})
		return strings.Count(string(list.SVG(func(_, value string) string { return value })), "<path")
	}
	expect(t, lines(), 1)
	expect(t, lines(protocol.Range{From: 8, To: 12}), 1) // too short to see
	expect(t, lines(protocol.Range{From: 48, To: 82}), 2)
}

func TestAWideTableHasCellsOnlyNearTheColumnsInView(t *testing.T) {
	const count, width = 200, 100
	columns, values := make([]widget.Column, count), make([]protocol.Value, count)
	for i := range columns {
		columns[i], values[i] = widget.Column{Label: "C" + strconv.Itoa(i), Width: width}, protocol.IntValue(int64(i))
	}
	var table widget.Table
	page := show(t, func(a *app.App) *ui.Node {
		return table.Render(a, widget.Rows{Label: "Rows", Columns: columns, Count: 1, Row: func(int) []protocol.Value { return values }})
	})
	expect(t, len(page.All(".cell")) < 30, true)
	page.Find("Rows").ScrollRight(150 * width)
	expect(t, len(page.All(".cell")) < 30, true)
	expect(t, page.Find(".row").Find("150").Style("grid-column"), "151")
}
