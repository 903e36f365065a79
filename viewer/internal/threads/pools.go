package threads

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// pools is the tab with a chart of the working and idle threads of each pool.
type pools struct {
	query  app.Query[protocol.PoolList]
	charts map[string]*widget.Chart
}

func (p *pools) render(v *view) *ui.Node {
	a := v.app
	a.Ignores(app.ThreadsChip | app.FilterChip | app.DuringChip)
	list := p.query.Ask(a, protocol.Pools{Selection: v.wholeJVM()})
	if list == nil {
		return p.query.Show(nil)
	}
	if len(list.Pools) == 0 {
		return p.query.Show(widget.Empty("No pool did any work in this range", "A pool is the threads whose names differ only in their numbers."))
	}
	a.Footer("Mean numbers of threads", "the room under the dashed line left no trace, idle or working", "pools that only idled are left out")
	page := ui.Div("scroll pools")
	for i := range list.Pools {
		page.Add(p.card(v, list, &list.Pools[i]))
	}
	return p.query.Show(page.Add(ui.If(list.More > 0, ui.Tag("p", "muted", units.Plural(int64(list.More), "less busy pool")+" not shown."))))
}

func (p *pools) card(v *view, list *protocol.PoolList, pool *protocol.PoolUse) *ui.Node {
	a := v.app
	if p.charts == nil {
		p.charts = map[string]*widget.Chart{}
	}
	if p.charts[pool.Name] == nil {
		p.charts[pool.Name] = &widget.Chart{}
	}
	row := &protocol.ThreadRow{Name: pool.Name, Threads: max(pool.Threads, 1)}
	links := widget.Actions(ui.Button("link", "Lanes", func() { v.Tab, v.Text = lanesTab, searchFor(pool) }))
	for _, to := range [...]struct {
		label string
		link  app.Link
	}{{"Requests", app.ShowView{ID: "requests"}}, {"Flame graph", app.ShowProfile{Kind: "time"}}} {
		links.Add(ui.Button("link", to.label, func() { v.goWith(row, to.link) }))
	}
	verdict := ui.Div("pool-verdict", widget.Prose("", poolSentence(pool, list.Recorded)))
	if len(pool.Full) > 0 {
		longest := slices.MaxFunc(pool.Full, func(a, b protocol.Range) int { return cmp.Compare(a.Length(), b.Length()) })
		verdict.Add(ui.If(longest != list.Span, ui.Button("link", "Select "+a.Clock.Range(longest), func() { a.SelectRange(longest) })))
	}
	plot := widget.Plot{
		Title: pool.Name, Unit: protocol.Count, Span: list.Span, JVM: a.MainJVM(), Series: poolSeries(pool), Controls: links,
		Height: 140, Bands: pool.Full, BandLabel: "All busy",
	}
	return ui.El("section", "pool-use", p.charts[pool.Name].Render(a, plot), verdict).Key(pool.Name)
}

// searchFor returns a text that the names of all a pool's threads hold.
func searchFor(pool *protocol.PoolUse) string {
	if pool.Virtual {
		return ""
	}
	return slices.MaxFunc(strings.Split(pool.Name, "*"), func(a, b string) int { return len(a) - len(b) })
}

func poolSeries(pool *protocol.PoolUse) (series []widget.Series) {
	for i := range pool.Parts {
		if part := &pool.Parts[i]; part.Time >= pool.Time/200 {
			series = append(series, widget.Series{Label: part.Name, Color: timebar.Color(&part.TimePart), Values: part.Threads})
		}
	}
	return append(timebar.Stacked(series, pool.Working),
		widget.Series{Label: "Idle", Color: looks[protocol.Idle].Color, Shape: widget.Bars, Stacked: true, Values: pool.Idle},
		widget.Series{Label: "All threads", Color: paint.Muted, Shape: widget.Limit, Values: pool.Alive})
}

func poolSentence(pool *protocol.PoolUse, recorded protocol.Nanos) string {
	if pool.FullWork > 0 {
		return "All " + units.Plural(int64(pool.FullThreads), "thread") + " were busy for " + units.Duration(pool.FullTime) + " of " +
			units.Duration(recorded) + ". They spent " + timebar.Share(pool.FullPart.Spent, pool.FullWork) + " of that time " +
			timebar.WithSite(pool.FullPart.Phrase, ", mostly at ", pool.FullSite) + "."
	}
	lead := &pool.Parts[timebar.Leading(pool.Parts, recorded)]
	text := timebar.Working(pool.Time, recorded) + ". They spent " + timebar.Share(lead.Spent, pool.Time) + " of that time " + lead.Phrase + "."
	if pool.Virtual {
		return "On average, " + text + " The JVM records no park of a virtual thread, so this is a lower bound."
	}
	text = "It had " + units.Plural(int64(pool.Threads), "thread") + ", and on average " + text
	switch {
	case pool.Threads < 2:
		return text
	case pool.SpareTime >= recorded-recorded/20:
		return text + " It nearly always had an idle thread."
	default:
		return text + " For " + units.Share(recorded-pool.SpareTime, recorded) + " of the time, the recording cannot tell whether it had one to spare."
	}
}
