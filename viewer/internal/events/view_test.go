package events_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/events"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

// elsewhere stands in for the views that links lead to.
type elsewhere struct{ link app.Link }

func (e *elsewhere) Render() *ui.Node     { return ui.Div("elsewhere") }
func (e *elsewhere) Follow(link app.Link) { e.link = link }

type page struct {
	*viewtest.Page
	t     *testing.T
	other elsewhere
}

func show(t *testing.T, name string) *page {
	t.Helper()
	p := &page{t: t}
	other := func(*app.App) app.View { return &p.other }
	p.Page = viewtest.Show(t, viewtest.Open(t, name), events.Entry,
		app.Entry{ID: "profile", Title: "Profile", New: other}, app.Entry{ID: "threads", Title: "Threads", New: other})
	return p
}

func (p *page) rows() []*viewtest.Element { return p.Find(".events-main").All(".row") }

func (p *page) follow(link app.ShowEvents) { p.Do(func() { p.App.Go(link) }) }

func (p *page) filter(text string) {
	p.Find("Filter").Enter(text)
	p.Find("Filter").Press("Enter")
}

func (p *page) has(text, want string) {
	p.t.Helper()
	if !strings.Contains(text, want) {
		p.t.Errorf("no %q in %.600q", want, text)
	}
}

func (p *page) filterIs(want string) {
	p.t.Helper()
	if got := p.App.Selection.Where; got != want {
		p.t.Errorf("the filter is %q, want %q", got, want)
	}
}

func (p *page) footer() string { return strings.Join(p.App.Notes, " · ") }

func orders(t *testing.T, endpoint string) (count int64) {
	t.Helper()
	for _, order := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		if order.Values["endpoint"] == endpoint {
			count++
		}
	}
	return count
}

func TestTheApplicationsTypesComeFirst(t *testing.T) {
	p := show(t, fixture.Values25)
	tree := p.Find(".event-types")
	p.has(tree.Text(), `Hello World 2 <b>Text</b> & "label" 51 Demo 8 Primitives 4 Units 4 Flight Recorder`)
	p.has(p.rows()[0].Text(), "Hello, World!")

	tree.Find("Custom events").Click()
	p.has(tree.Text(), "Custom events 61 Flight Recorder")
	p.Find("Search types").Enter("demo UNITS")
	p.Find("Search types").Press("Enter")
	p.has(p.rows()[0].Text(), "1.50 µs 1.50 s 25 min")
	p.has(p.rows()[0].Text(), "1.50 KiB 1.54 kbit/s 25.5% 0x600")
	p.has(p.rows()[1].Text(), "forever forever forever – 0 B")
}

func TestATypeWithoutEventsSaysHowToRecordIt(t *testing.T) {
	p := show(t, fixture.Shop25)
	p.follow(app.ShowEvents{Type: "jdk.ClassLoad"})
	p.has(p.Find(".empty").Text(), "jdk.ClassLoad#enabled=true")
}

func TestFooterNamesTheThresholdAndAFilterThatDoesNotApply(t *testing.T) {
	p := show(t, fixture.Shop25)
	p.follow(app.ShowEvents{Type: "jdk.JavaMonitorEnter", Narrow: app.Narrow{Where: `endpoint = "/cart"`}})
	count := fixture.Counts(t, fixture.Shop25)["jdk.JavaMonitorEnter"]
	p.has(p.footer(), units.Plural(count, "event")+" · only those of at least 10 ms were recorded · not filtered")
	if p.App.Ignored&app.FilterChip == 0 {
		t.Error("the filter's chip is not greyed out")
	}
	p.rows()[0].All(".funnel")[2].Click()
	p.filterIs(`monitorClass = "Shop$Ledger"`)
}

func TestCellsFilterAndBackUndoes(t *testing.T) {
	p := show(t, fixture.Shop25)
	cell := p.rows()[0].All(".cell")[3]
	endpoint := cell.Text()
	cell.Find(".funnel").Click()
	p.filterIs("endpoint = " + strconv.Quote(endpoint))
	p.has(p.footer(), units.Count(orders(t, endpoint))+" of ")

	p.All(".histogram-bar")[0].Click()
	p.has(p.App.Selection.Where, `" and duration >= `)
	p.Back()
	p.Back()
	p.filterIs("")
	if p.Find("Filter").Value() != "" {
		t.Errorf("the field still holds %q", p.Find("Filter").Value())
	}
}

func TestALongTextFiltersByItsStart(t *testing.T) {
	p := show(t, fixture.Values25)
	p.follow(app.ShowEvents{Type: "demo.Text"})
	p.rows()[16].All(".funnel")[2].Click()
	p.has(p.footer(), "3 of 51 events")
}

func TestFilterFieldCompletesAndPointsAtFaults(t *testing.T) {
	p := show(t, fixture.Shop25)
	field := p.Find("Filter")
	field.Send(ui.Event{Kind: ui.Input, Value: "endp", Caret: 4})
	p.has(p.Find(".filter-completions").Text(), "endpoint Endpoint")
	field.Press("Tab")
	if field.Value() != "endpoint" {
		t.Errorf("Tab completed to %q", field.Value())
	}
	p.filterIs("")

	p.filter(`duration > 1ms and endpont = "/cart"`)
	p.has(p.Find(".filter-problem").Text(), "Did you mean endpoint?")
	p.filterIs("")
	if p.Find("<mark>").Text() != "endpont" {
		t.Errorf("the mark is on %q", p.Find("<mark>").Text())
	}

	p.filter("Shop$Ledger")
	p.has(p.Find(".empty").Text(), "Java Monitor Blocked (")
	p.Find(".empty").Find(".link").Click()
	p.has(p.rows()[0].Text(), "Ledger")
}

func TestAGroupLeadsToItsSlowestEventAndThatToItsThread(t *testing.T) {
	p := show(t, fixture.Shop25)
	p.Find("Group by").Click()
	p.Choose("Endpoint")
	at := slices.IndexFunc(p.rows(), func(row *viewtest.Element) bool { return strings.HasPrefix(row.Text(), "/cart") })
	group := p.rows()[at]
	p.has(group.Text(), "/cart "+units.Count(orders(t, "/cart")))
	longest := group.All(".cell")[8].Text()
	group.Click()
	p.Find("Slowest first").Click()
	p.filterIs(`endpoint = "/cart"`)
	p.rows()[0].Click()
	p.has(p.Find(".pane").Text(), "Duration "+longest)

	p.Find("Why was this slow?").Click()
	link, _ := p.other.link.(app.ShowThreads)
	if link.Event != "shop.Order" || link.Lane == protocol.NoThread || units.Duration(link.Span.Length()) != longest {
		t.Errorf("the link is %+v", p.other.link)
	}
	p.Back()
	p.has(p.Find(".pane").Text(), "Duration "+longest)

	p.Find("Profile during these events").Click()
	want := app.ShowProfile{Kind: "cpu", Narrow: app.Narrow{During: protocol.During{Event: "shop.Order", Where: `endpoint = "/cart"`}}}
	p.filterIs("")
	if p.other.link != want {
		t.Errorf("the link is %+v", p.other.link)
	}
}

func TestSortingMoreGroupsThanFitFindsTheLargest(t *testing.T) {
	p := show(t, fixture.Shop25)
	p.follow(app.ShowEvents{Type: "shop.Order", SortBy: "id"})
	largest := p.rows()[0].All(".cell")[2].Text()
	p.follow(app.ShowEvents{Type: "shop.Order", GroupBy: []string{"id"}})
	p.has(p.footer(), "the first 2,000 are shown")
	p.Find(".events-main").Find(".table-column").Find("<button>").Click()
	if got := p.rows()[0].Find(".cell").Text(); got != largest {
		t.Errorf("the largest id is %s, and the first group %s", largest, got)
	}
}

func TestKeysWalkTheEventsAndThePaneFollows(t *testing.T) {
	p := show(t, fixture.Shop25)
	table := p.Find(".events-main").Find(".table")
	table.Press("End")
	rows := p.rows()
	last := rows[len(rows)-1].All(".cell")
	p.has(p.Find(".pane").Text(), "Start Time "+last[0].Text()+" Duration "+last[1].Text())
	table.Press("Escape")
	if len(p.All(".pane")) > 0 {
		t.Error("Esc leaves the pane open")
	}
}

func TestPaneOpensNestedValuesAndCopies(t *testing.T) {
	p := show(t, fixture.Values25)
	p.rows()[1].Click()
	pane := p.Find(".pane")
	p.has(pane.Text(), "The JVM cut this stack off")
	pane.Find(".event-field-toggle").Click()
	p.has(pane.Text(), "Java Thread Name main")
	pane.Find("Copy Message").Click()
	p.has(p.Clipboard, "from a truncated stack")
	pane.Find("Copy").Click()
	p.Choose("Copy as JSON")
	p.has(p.Clipboard, `"message": "from a truncated stack"`)
	pane.Find("Filter by Message").Click()
	p.has(p.footer(), "1 of 2 events")

	p.Choose("These events as text")
	for name, file := range p.Downloads {
		if !strings.HasSuffix(name, "-demo.Hello.txt") || strings.Count(string(file), "demo.Hello {") != 1 {
			t.Errorf("%s holds %.300s", name, file)
		}
	}
	if len(p.Downloads) != 1 {
		t.Errorf("%d downloads", len(p.Downloads))
	}
}
