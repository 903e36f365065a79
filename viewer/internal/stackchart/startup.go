package stackchart

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

var startUpLooks = [protocol.StartUpParts]struct {
	label  string
	color  paint.Color
	search string // that finds its frames
}{
	protocol.BeforeRecording:    {"JVM, before the recording", timebar.Rest, ""},
	protocol.LoadingClasses:     {"class loading", "var(--entry-0)", "loadClass"},
	protocol.StaticInitialisers: {"static initialisers", "var(--entry-1)", "<clinit>"},
	protocol.Interpreting:       {"code not yet compiled", "var(--state-file)", ""},
	protocol.CompiledCode:       {"compiled and native code", "var(--state-running)", ""},
	protocol.StartUpWaits:       {"waiting", "var(--state-socket)", ""},
	protocol.StartUpPauses:      {"GC and safepoints", paint.GC, ""},
	protocol.StartUpUnknown:     {"no sample, as inside the JVM", paint.Grid, ""},
}

// startUpSummary says where start-up went, above the main thread. Above any other, it leads there.
func (c *Chart) startUpSummary(a *app.App, options *Options) *ui.Node {
	question := protocol.StartUp{Selection: protocol.Selection{JVM: a.MainJVM()}}
	if r := a.Selection.Range; r.From <= a.Whole().From {
		question.Selection.Range = r
	}
	start := c.startUp.Ask(a, question)
	if start == nil || start.Thread == protocol.NoThread {
		return nil
	}
	length := start.Range.Length()
	show := func() {
		options.Thread = start.Thread
		a.SelectRange(protocol.Range{From: a.Recording.SpanOf(a.MainJVM()).From, To: start.Range.To})
	}
	if c.Thread().ID != start.Thread {
		return ui.Div("start-up brief", ui.Span("muted", "This recording holds the JVM’s start."), ui.Button("link", "Where did start-up go?", show))
	}
	var segments []timebar.Segment
	for part, spent := range start.Parts {
		look := &startUpLooks[part]
		segment := timebar.Segment{Spent: spent, Label: look.label, Color: look.color}
		if look.search != "" {
			segment.Open = func() { options.Search, options.MyCode = look.search, false }
		}
		if spent.Time >= length/1000 {
			segments = append(segments, segment)
		}
	}
	head := ui.Div("start-up-head", ui.Tag("h2", "", "Start-up"), widget.Prose("", startUpSentence(start)),
		ui.If(start.Range.To < a.Span().To-a.Span().Length()/10, ui.Button("link", "Zoom to it", show)))
	return ui.El("section", "start-up time-summary", head, timebar.Bar(segments, length), timebar.Legend(segments, length))
}

func startUpSentence(start *protocol.StartUpTime) string {
	var counted []string
	if start.Classes.Kind != protocol.Missing {
		counted = append(counted, "at least "+units.Plural(start.Classes.Int(), "class")+" had been loaded")
	}
	if start.Compiling.Kind != protocol.Missing {
		counted = append(counted, "the JIT had taken at least "+units.Duration(start.Compiling.Int())+" on its own threads")
	}
	text := "`main` worked until " + units.Duration(start.Range.Length()) + " after the JVM began."
	if counted == nil {
		return text
	}
	return text + " By then " + strings.Join(counted, ", and ") + "."
}
