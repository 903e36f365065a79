package app

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// A Link is a place to go. [App.Go] changes the selection as the link says, shows
// the view that it leads to, and hands it the link if it is a [Follower].
type Link interface {
	target() (view string, narrow Narrow)
}

// Narrow is how a link changes the selection. What is zero stays as it is.
type Narrow struct {
	Range      protocol.Range
	JVM        protocol.JVMID
	Thread     protocol.ThreadID // with or without its name
	ThreadName string
	Where      string // replaces the filter
	During     protocol.During
	Drop       Chip // the parts of the selection to clear first
}

// ShowView leads to any view.
type ShowView struct {
	Narrow
	ID      string
	Section string // a tab or table, in the view's own terms
}

// ShowEvents leads to the events of a type.
type ShowEvents struct {
	Narrow
	Type    string
	Others  []string // types whose events are shown with its own
	GroupBy []string // field names
	SortBy  string   // a field's name; largest first
}

// ShowProfile leads to a profile.
type ShowProfile struct {
	Narrow
	Kind   string // as an export spells it; empty keeps the kind on show
	Method string // to single out: "java.util.HashMap.put"
	MyCode bool   // fold the frames of libraries
	// Restore puts truncated stacks back under their callers.
	Restore bool
	// Compare says how to scale the sides and, unless it names the baseline's slot, which time is the other side.
	Compare *protocol.Comparison
}

// ShowThreads leads to the thread lanes, and there to a lane, a stretch of time, or
// both. With Event set, it is the one event of that type and thread that lasts for Span.
type ShowThreads struct {
	Narrow
	Lane     protocol.ThreadID
	LaneName string // if the id is not known
	Span     protocol.Range
	Event    string
	Entry    string // in place of Event: Span is a call of this entry point
}

func (l ShowView) target() (string, Narrow)    { return l.ID, l.Narrow }
func (l ShowEvents) target() (string, Narrow)  { return "events", l.Narrow }
func (l ShowProfile) target() (string, Narrow) { return "profile", l.Narrow }
func (l ShowThreads) target() (string, Narrow) { return "threads", l.Narrow }

// Go follows a link.
func (a *App) Go(link Link) {
	id, narrow := link.target()
	a.drop(narrow.Drop)
	if narrow.JVM != protocol.AllJVMs && narrow.JVM != a.Selection.JVM && len(a.Recording.JVMs) > 1 {
		a.SelectJVM(narrow.JVM)
	}
	if !narrow.Range.IsAll() {
		a.SelectRange(narrow.Range)
	}
	if narrow.Thread != protocol.NoThread {
		a.SelectThreads(narrow.ThreadName, []protocol.ThreadID{narrow.Thread}, nil)
	} else if narrow.ThreadName != "" {
		a.SelectThreads(narrow.ThreadName, nil, []string{narrow.ThreadName})
	}
	if narrow.Where != "" {
		a.SetFilter(narrow.Where)
	}
	if narrow.During.IsSet() {
		a.SetDuring(narrow.During)
	}
	a.Invalidate()
	if view := a.find(id); view != nil {
		a.current, a.navigated, a.Hover = view, true, Hover{}
		if follower, ok := view.View.(Follower); ok {
			follower.Follow(link)
		}
	}
}

func (a *App) drop(parts Chip) {
	if parts&RangeChip != 0 {
		a.SelectRange(protocol.Range{})
	}
	if parts&ThreadsChip != 0 {
		a.SelectThreads("", nil, nil)
	}
	if parts&FilterChip != 0 {
		a.SetFilter("")
	}
	if parts&DuringChip != 0 {
		a.SetDuring(protocol.During{})
	}
}

// Link returns a control that follows a link.
func (a *App) Link(label string, link Link) *ui.Node {
	return ui.Button("link", label, func() { a.Go(link) })
}

// LinkCommand returns a menu entry that follows a link.
func (a *App) LinkCommand(label string, link Link) Command {
	return Command{Label: label, Run: func() { a.Go(link) }}
}
