package threads

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// stuck is the tab of the working threads whose waits never ended.
type stuck struct {
	query  app.Query[protocol.StuckList]
	list   *protocol.StuckList
	stacks [][2]widget.Stack // by group: its own and the holder's
	open   []bool
}

func (s *stuck) render(v *view) *ui.Node {
	a := v.app
	a.Ignores(app.ThreadsChip | app.FilterChip | app.DuringChip)
	list := s.query.Ask(a, protocol.StuckThreads{Selection: v.wholeJVM()})
	if list == nil {
		return s.query.Show(nil)
	}
	if list != s.list {
		s.list, s.stacks, s.open = list, make([][2]widget.Stack, len(list.Groups)), make([]bool, len(list.Groups))
		if len(s.open) > 0 {
			s.open[0] = true
		}
	}
	a.Footer(units.Plural(list.Dumps, "thread dump"), "a wait that never ends writes no event", "idle threads are left out")
	switch {
	case len(list.Groups) == 0 && list.Dumps == 0:
		return s.query.Show(widget.Empty("Cannot tell whether any thread is stuck", "This recording has no thread dump. "+list.Advice))
	case len(list.Groups) == 0:
		return s.query.Show(widget.Empty("No working thread was still waiting at the end", "Thread dumps do not show virtual threads."))
	}
	page := ui.Div("scroll stuck")
	for i := range list.Groups {
		if !list.Groups[i].Still && (i == 0 || list.Groups[i-1].Still) {
			page.Add(widget.Section("Waiting when the recording ended", widget.Prose("muted",
				"Any busy service has such threads. Nothing shows that these stood still for long. "+list.Advice)))
		}
		page.Add(s.card(v, i))
	}
	return s.query.Show(page.Add(ui.If(list.More > 0, ui.Tag("p", "muted", units.Plural(int64(list.More), "smaller group")+" not shown."))))
}

func (s *stuck) card(v *view, index int) *ui.Node {
	const mostNames = 12
	a, group := v.app, &s.list.Groups[index]
	threads := widget.Actions()
	for _, thread := range group.Threads[:min(len(group.Threads), mostNames)] {
		threads.Add(v.laneLink(thread.Name, thread.ID))
	}
	if more := len(group.Threads) - mostNames; more > 0 {
		threads.Add(ui.Span("muted", "and "+units.Count(int64(more))+" more"))
	}
	evidence := "seen in " + units.Plural(int64(group.Dumps), "thread dump")
	if group.Dumps == 0 {
		evidence = "seen in samples"
	}
	toggle := ui.Button("link", "Stacks", func() { s.open[index] = !s.open[index] }).State("aria-expanded", s.open[index])
	where := "Where they wait"
	if len(group.Threads) == 1 {
		where = "Where it waits"
	}
	card := ui.El("section", "stuck-group",
		ui.Div("stuck-head", widget.Swatch(timebar.Color(&group.Part), ""), widget.Prose("", stuckSentence(group)), toggle),
		ui.Tag("p", "muted", "No sign of life since "+a.Clock.Time(group.Latest)+" · "+evidence), threads).ClassIf(group.Still, "still")
	if !s.open[index] {
		return card
	}
	stacks := ui.Div("stuck-stacks", s.stacks[index][0].RenderAs(a, where, group.Stack))
	if holder := group.Holder; holder.ID != protocol.NoThread {
		stacks.Add(s.stacks[index][1].RenderAs(a, "What "+holder.Name+" is doing", group.HolderStack).Add(v.laneLink("Show its lane", holder.ID)))
	}
	return card.Add(stacks)
}

func stuckSentence(group *protocol.StuckGroup) string {
	text := units.Plural(int64(len(group.Threads)), "thread") + " had been "
	if len(group.Threads) == 1 {
		text = timebar.Code(group.Threads[0].Name) + " had been "
	}
	text += timebar.WithSite(group.Part.Phrase, " at ", group.Site)
	if group.Still {
		text += " for at least " + units.Duration(group.Until-group.Latest)
	} else {
		text += " for up to " + units.Duration(group.Until-group.Since)
	}
	if group.Holder.ID != protocol.NoThread {
		text += ". " + timebar.Code(group.Holder.Name) + " holds it"
	}
	if group.HeldIn != "" {
		text += " in " + timebar.Code(group.HeldIn)
	}
	if group.Deadlocked {
		return text + ". The JVM reports a deadlock."
	}
	return text + "."
}
