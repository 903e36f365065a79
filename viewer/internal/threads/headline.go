package threads

import (
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// headline is the line above the lanes. It stays while it has no answer, so that the lanes do not jump.
type headline struct {
	stuck  app.Query[protocol.StuckList]
	convoy app.Query[protocol.Convoy]
	time   app.Query[protocol.TimeBreakdown]
}

// render names stuck threads or a convoy if they take a tenth of the working time, and else where most of that went.
func (h *headline) render(v *view) *ui.Node {
	a, line := v.app, ui.Div("headline")
	within := v.wholeJVM()
	stuck := h.stuck.Ask(a, protocol.StuckThreads{Selection: within})
	convoy := h.convoy.Ask(a, protocol.Contention{Selection: within})
	within.During = a.Selection.During
	time := h.time.Ask(a, protocol.WorkingTime{Selection: within})
	if stuck == nil || convoy == nil || time == nil {
		return line
	}
	say := func(color paint.Color, text string, link *ui.Node) *ui.Node {
		return line.Add(widget.Swatch(color, ""), widget.Prose("", text).Tip(timebar.Plain(text)), link)
	}
	matters := func(waited protocol.Nanos) bool { return waited > time.Time/10 && !within.During.IsSet() }
	switch {
	case len(stuck.Groups) > 0 && stuck.Groups[0].Still && matters(stuck.Groups[0].Time):
		group := &stuck.Groups[0]
		return say(timebar.Color(&group.Part), stuckSentence(group), ui.Button("link", "Show the stacks", func() { v.Tab = stuckTab }))
	case matters(convoy.Blocked):
		zoom := ui.Button("link", "Zoom to "+a.Clock.Range(convoy.Range), func() {
			v.zoomTo(convoy.Range.From, convoy.Range.To)
			v.reveal(convoy.Holder.Thread, "")
		})
		return say(looks[protocol.Blocked].Color, convoySentence(convoy), ui.If(convoy.Range.Length() < a.Span().Length()/5*3, zoom))
	case len(time.Parts) > 0:
		part := &time.Parts[0]
		return say(timebar.Color(&part.TimePart), timebar.Sentence(time), a.Link("Requests", app.ShowView{ID: "requests", Section: part.Name}))
	default:
		return line.Add(ui.Tag("p", "muted", timebar.Sentence(time)))
	}
}

func convoySentence(convoy *protocol.Convoy) string {
	monitor := "a monitor"
	if convoy.Monitor != "" {
		monitor = timebar.Code(convoy.Monitor)
	}
	return units.Plural(int64(convoy.Threads), "thread") + " waited " + units.Duration(convoy.Blocked) + " for " + monitor + heldBy(convoy.Holder) + "."
}
