package profile

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A side is what a profile is compared with.
type side uint8

const (
	baselineIfOpen side = iota
	nothing
	theRest // all but the selected range
	pinnedRange
)

type comparison struct {
	Against side
	Range   protocol.Range // the pinned one
	By      protocol.Normalization
	Event   string
	// The part of the baseline's recording. They are no protocol.Range and JVMID, which a report would take for the present recording's.
	BaselineFrom, BaselineTo int64
	BaselineJVM              uint16
	Swapped                  bool // the rest is the main side, and the selected range the baseline
}

// noticeBaseline starts a comparison when a baseline is opened.
func (v *view) noticeBaseline() {
	if baseline := v.app.Baseline; baseline != v.baseline {
		v.baseline = baseline
		if baseline != nil {
			v.Comparison = comparison{By: v.Comparison.By, Event: v.Comparison.Event}
		}
	}
}

// otherSide returns nil unless there is something to compare with.
func (v *view) otherSide() *protocol.Comparison {
	a, c := v.app, v.Comparison
	other := &protocol.Comparison{Selection: a.Selection, By: c.By, Event: c.Event}
	switch {
	case c.Against == baselineIfOpen && a.Baseline != nil:
		other.Selection = a.Selection.InBaseline()
		other.Selection.Range, other.Selection.JVM = protocol.Range{From: c.BaselineFrom, To: c.BaselineTo}, protocol.JVMID(c.BaselineJVM)
	case v.kind().Timeless:
		return nil
	case c.Against == theRest && !a.Selection.Range.IsAll():
		other.Outside = true
	case c.Against == pinnedRange && c.Range != a.Selection.Range:
		other.Selection.Range = c.Range
	default:
		return nil
	}
	return other
}

func (v *view) compareWith(against side) {
	v.Comparison = comparison{Against: against, Range: v.app.Selection.Range, By: v.Comparison.By, Event: v.Comparison.Event}
	v.Ranking = ranking{}
}

// startComparison opens on the list of causes.
func (v *view) startComparison(against side) {
	v.compareWith(against)
	v.Tab = causesTab
}

// followComparison takes the other side from a link.
func (v *view) followComparison(other *protocol.Comparison) {
	c := comparison{Against: pinnedRange, Range: other.Selection.Range, By: other.By, Event: other.Event}
	switch {
	case other.Selection.Slot == protocol.Baseline:
		c.Against, c.Range = baselineIfOpen, protocol.Range{}
		c.BaselineFrom, c.BaselineTo, c.BaselineJVM = other.Selection.Range.From, other.Selection.Range.To, uint16(other.Selection.JVM)
	case other.Outside:
		c.Against = theRest
	case c.Range == v.app.Selection.Range: // the range is the baseline of the rest
		c.Against, c.Swapped = theRest, true
	}
	v.Comparison, v.baseline, v.Inverted, v.Idle = c, v.app.Baseline, false, false
}

func (v *view) swapSides() {
	switch a, c := v.app, &v.Comparison; c.Against {
	case pinnedRange:
		selected := a.Selection.Range
		a.SelectRange(c.Range)
		c.Range = selected
	case theRest:
		c.Swapped = !c.Swapped
	default:
		kind, shown := v.kind().ID, v.Tab
		a.SwapBaseline()
		a.Go(app.ShowProfile{Kind: kind})
		if swapped, ok := a.Current().View.(*view); ok {
			swapped.Tab = shown
		}
	}
}

func (v *view) compareMenu() []app.Command {
	a := v.app
	choice := func(label string, against side, possible bool) app.Command {
		if !possible {
			return app.Command{Label: label, Hint: "Select a range first"}
		}
		return app.Command{Label: label, Checked: v.Comparison.Against == against, Run: func() { v.startComparison(against) }}
	}
	hasRange := !a.Selection.Range.IsAll()
	commands := []app.Command{
		choice("Compare this range with the rest", theRest, hasRange),
		choice("Keep this range, to compare another with it", pinnedRange, hasRange),
		{},
	}
	if a.Baseline != nil {
		commands = append(commands, choice("Compare with "+a.Baseline.Name, baselineIfOpen, true))
	}
	return append(commands, app.Command{Label: "Open a recording to compare with…", Run: a.ChooseBaseline})
}

// compareButton offers the commonest comparison in one click, as soon as there is a range.
func (v *view) compareButton() *ui.Node {
	a := v.app
	if a.Selection.Range.IsAll() || v.otherSide() != nil || v.Comparison.Against == pinnedRange || v.kind().Timeless {
		return widget.MenuButton(a, "button quiet", "Compare", v.compareMenu).Key("compare")
	}
	return ui.Div("profile-compare",
		ui.Button("button quiet", "Compare with the rest", func() { v.startComparison(theRest) }),
		widget.MenuButton(a, "button quiet", "", v.compareMenu).Label("Other comparisons").Tip("Other comparisons"))
}

// otherSideName is empty if no comparison was asked for.
func (v *view) otherSideName() string {
	switch a, c := v.app, v.Comparison; {
	case c.Against == baselineIfOpen && a.Baseline != nil && c.BaselineFrom > 0:
		return a.Baseline.Name + ", from " + units.Duration(c.BaselineFrom)
	case c.Against == baselineIfOpen && a.Baseline != nil:
		return a.Baseline.Name
	case c.Against == theRest && c.Swapped:
		return "the selected range, as the baseline of the rest"
	case c.Against == theRest:
		return "the rest of the recording"
	case c.Against == pinnedRange:
		return a.Clock.Range(c.Range)
	default:
		return ""
	}
}

func (v *view) comparisonChips() []*ui.Node {
	name := v.otherSideName()
	if name == "" {
		return nil
	}
	against := widget.Chip("Compared with", name, func() { v.compareWith(nothing) })
	switch kind := v.kind(); {
	case v.otherSide() != nil:
		return []*ui.Node{against, v.normalizationSelect(), ui.Button("link", "Swap sides", v.swapSides)}
	case kind.Timeless:
		return []*ui.Node{against, ui.Span("muted", "This does not apply: "+kind.Label+" describe the end of the recording alone.")}
	default:
		return []*ui.Node{against, ui.Span("muted", "Now drag on the timeline to select the range to look at.")}
	}
}

func (v *view) normalizationSelect() *ui.Node {
	// The space keeps these values apart from the names of event types.
	const byTotal, bySecond, byRequest = " total", " second", " request"
	options := []widget.Option{
		{Value: byTotal, Label: "As shares of the total"}, {Value: bySecond, Label: "Per second"}, {Value: byRequest, Label: "Per request"},
	}
	chosen := [...]string{byTotal, bySecond, v.Comparison.Event, byRequest}[v.Comparison.By]
	if v.shown == causesTab {
		options = []widget.Option{{Value: byTotal, Label: "Per request if possible"}, options[1]}
		chosen = strings.Replace(chosen, byRequest, byTotal, 1)
	}
	options = append(options, v.eventOptions("Per ", func(t protocol.EventType) bool { return t.Custom || t.HasDuration })...)
	c := &v.Comparison
	return widget.Select("How to compare", chosen, func(value string) {
		switch value {
		case byTotal:
			c.By, c.Event = protocol.ByTotal, ""
		case bySecond:
			c.By, c.Event = protocol.BySecond, ""
		case byRequest:
			c.By, c.Event = protocol.ByRequest, ""
		default:
			c.By, c.Event = protocol.ByEvent, value
		}
	}, options...)
}

// eventOptions lists the recorded event types that suit, the application's own first.
func (v *view) eventOptions(prefix string, suits func(protocol.EventType) bool) (options []widget.Option) {
	for _, group := range [...]string{"The application’s events", "Other events"} {
		for _, t := range v.app.Recording.Types {
			if t.Count > 0 && t.Custom == (group != "Other events") && suits(t) {
				options = append(options, widget.Option{Value: t.Name, Label: prefix + t.Name, Group: group})
			}
		}
	}
	return options
}
