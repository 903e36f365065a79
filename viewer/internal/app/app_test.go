package app_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

type render func() *ui.Node

func (r render) Render() *ui.Node { return r() }

func entry(id string, build func(*app.App) render) app.Entry {
	return app.Entry{ID: id, Title: id, New: func(a *app.App) app.View { return build(a) }}
}

type echo struct {
	protocol.Expects[string]
	Text string
}

func echoing() *viewtest.Backend {
	backend := viewtest.Fake(protocol.Recording{Name: "shop.jfr.gz", Duration: 10e9})
	viewtest.Answer(backend, func(q echo) (string, error) {
		if q.Text == "bad" {
			return "", errors.New("cannot read that")
		}
		return "<" + q.Text + ">", nil
	})
	return backend
}

func answerOf(a *app.App, query *app.Query[string], text string) *ui.Node {
	answer := query.Ask(a, echo{Text: text})
	if answer == nil {
		return query.Show(nil)
	}
	return query.Show(ui.Span("answer", *answer))
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestQueryKeepsTheOldAnswerAndAsksOnlyOnChange(t *testing.T) {
	var query app.Query[string]
	backend := echoing()
	page := viewtest.Show(t, backend, entry("echo", func(a *app.App) render {
		return func() *ui.Node { return answerOf(a, &query, a.Selection.Where) }
	}))
	page.Do(func() {})
	expect(t, len(backend.Asked), 1)

	backend.Held = true
	page.Do(func() { page.App.SetFilter("next") })
	expect(t, page.Text(), "<>")
	expect(t, page.Find(".answer").Attr("aria-busy"), "true")
	backend.Held = false
	page.Settle()
	expect(t, page.Text(), "<next>")
	expect(t, page.Find(".answer").Attr("aria-busy"), "")

	page.Do(func() { page.App.SetFilter("bad") })
	expect(t, page.Text(), "cannot read that")
	page.Back()
	expect(t, page.Text(), "<next>")
}

func TestOpeningWaitsForTheFirstPictureAlone(t *testing.T) {
	var first, normal, slow app.Query[string]
	first.Priority, slow.Priority = app.FirstPicture, app.Background
	backend := echoing()
	page := viewtest.Show(t, backend, entry("echo", func(a *app.App) render {
		return func() *ui.Node {
			text := a.Recording.Name
			return ui.Div("", answerOf(a, &slow, text), answerOf(a, &normal, text), answerOf(a, &first, text))
		}
	}))
	backend.Asked = nil
	page.Do(func() { page.App.SetRecording(&protocol.Recording{Name: "part"}, true) })
	expect(t, page.Text(), "<shop.jfr.gz> <shop.jfr.gz> <part>")
	var painted string
	page.Do(func() {
		page.App.SetRecording(&protocol.Recording{Name: "all"}, false)
		page.App.AfterFirstPicture(func() { painted = page.Text() + strconv.Itoa(len(backend.Asked)) })
	})
	expect(t, painted, "<shop.jfr.gz> <shop.jfr.gz> <all>2")
	expect(t, page.Text(), "<all> <all> <all>")
}

func TestBackUndoesOneGesture(t *testing.T) {
	var state struct {
		Search string
		Zoom   []int
	}
	page := viewtest.Show(t, echoing(), entry("profile", func(a *app.App) render {
		a.Track(&state)
		return func() *ui.Node {
			a.Key("z", "Zoom", func() { state.Zoom = append(state.Zoom, 1) })
			if len(state.Zoom) > 0 {
				a.OnEscape(app.Unzooms, func() { state.Zoom = nil })
			}
			return ui.Div("", a.Link("away", app.ShowEvents{Narrow: app.Narrow{Where: "x > 1"}}),
				ui.El("input", "").On(ui.Input, func(e *ui.Event) { state.Search = e.Value }))
		}
	}), entry("events", func(*app.App) render { return func() *ui.Node { return ui.Span("", "events") } }))
	for _, text := range []string{"p", "pu", "put"} {
		page.Find("<input>").Press("z")
		page.Find("<input>").Send(ui.Event{Kind: ui.Input, Value: text})
	}
	page.Press("z")
	page.Press("z")
	page.Find("away").Click()
	expect(t, page.Text()+" "+page.App.Selection.Where, "events x > 1")
	page.Back()
	expect(t, page.Text()+page.App.Selection.Where, "away")
	page.Back()
	expect(t, len(state.Zoom), 1)
	page.Back()
	expect(t, state.Search, "put")
	page.Back()
	expect(t, state.Search, "")
	page.Forward()
	page.Forward()

	page.Do(func() { page.App.SelectRange(protocol.Range{From: 1, To: 2}) })
	page.Press("Escape")
	expect(t, len(state.Zoom) == 0 && !page.App.Selection.Range.IsAll(), true)
	page.Press("Escape")
	expect(t, page.App.Selection.Range.IsAll(), true)
}

func TestKeyedNodesKeepTheirElementsInAnyOrder(t *testing.T) {
	var keys []string
	page := viewtest.Show(t, echoing(), entry("list", func(*app.App) render {
		return func() *ui.Node {
			list := ui.Div("list")
			for i, key := range keys {
				item := ui.Span("item", key).Key(key)
				if i%2 == 0 {
					item = ui.El("span", "item", ui.Text(key)).Key(key).Tip("even")
				}
				list.Add(item)
			}
			return list
		}
	}))
	random := rand.New(rand.NewPCG(1, 2))
	elements := map[string]*viewtest.Element{}
	for range 300 {
		before := keys
		page.Do(func() {
			keys = nil
			for _, n := range random.Perm(9)[:random.IntN(9)] {
				keys = append(keys, strconv.Itoa(n))
			}
		})
		expect(t, page.Text(), strings.Join(keys, " "))
		for i, element := range page.All(".item") {
			expect(t, element == elements[keys[i]], slices.Contains(before, keys[i]))
			expect(t, element.Attr("title") == "even", i%2 == 0)
			elements[keys[i]] = element
		}
	}
}

func TestCanvasIsPaintedOnlyWhenItChanges(t *testing.T) {
	var box ui.Box
	text := "a <b> & \n?"
	draw := func(c *paint.List) { c.Text(c.Fit(text, paint.Body, c.Width), 0, 9, paint.Body, paint.Ink) }
	page := viewtest.Show(t, echoing(), entry("picture", func(*app.App) render {
		return func() *ui.Node { return ui.Canvas("", "Picture", &box, draw) }
	}))
	page.Do(func() { page.App.SavePicture(".svg", 100, 20, draw) })
	expect(t, page.Find("Picture").Paints, 1)
	expect(t, strings.Contains(string(page.Downloads["shop.svg"]), ">a &lt;b&gt; &amp;  ?</text>"), true)
	page.Do(func() { page.Width = 28 })
	expect(t, page.Text(), "a <…")
}
