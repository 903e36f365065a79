package protocol

// CountEvents asks how many events of each type a selection holds.
type CountEvents struct {
	Expects[EventCounts]
	Selection Selection
}

// EventCounts has an entry for each of Recording.Types.
type EventCounts struct {
	Counts   []int64
	Filtered []bool // Selection.Where narrows the type
}

// DescribeEvents asks what the events of a type consist of.
type DescribeEvents struct {
	Expects[EventSchema]
	Selection Selection
	Type      string
	Others    []string // types whose events are shown with its own
	Related   bool     // also list the related types
}

// EventSchema describes an event type, over all chunks.
type EventSchema struct {
	Columns  []EventColumn // of EventWindow.Rows
	Keys     []EventColumn // what to group by: the columns, and derived paths such as a thread's pool
	Limits   []string      // what the recorder left out: "only those of at least 20 ms"
	Disabled bool          // the recorder's settings had the type switched off
	Filtered bool          // Selection.Where narrows the type
	Related  []RelatedType
}

// A RelatedType has fields that another type's events can be grouped by: see [RelatedPath].
type RelatedType struct {
	Name, Label string
	Custom      bool
	Encloses    bool     // its events last for some time on a thread
	Keys        []string // the ids that both types have
	Fields      []EventColumn
}

// An EventColumn is a field of an event type.
type EventColumn struct {
	Column
	Description string
	Amount      bool // a number that can be summed
	Code        bool // a class or a method
}

// ListEvents asks for a window of the sorted events of a type.
type ListEvents struct {
	Expects[EventWindow]
	Selection    Selection
	Type         string
	Others       []string // as in DescribeEvents
	SortBy       string   // a path; empty is the start time. Missing values come last.
	Descending   bool
	First, Count int
}

// EventWindow is some rows of a table of events.
type EventWindow struct {
	Total, First int
	Rows         [][]Value
	Refs         []EventRef
}

// LongestCell is how many bytes of a text a row holds. A longer one ends in a
// note that says so, and is thereby longer than this.
const LongestCell = 2000

// InspectEvent asks for all about one event.
type InspectEvent struct {
	Expects[EventFacts]
	Slot    Slot
	Ref     EventRef
	Within  *Selection // if set, the answer says whether the event is outside it
	Toggled []string   // paths of the nested values that the user opened, or closed if they start open
}

// EventFacts is one event.
type EventFacts struct {
	Type       string
	Span       Range
	Thread     ThreadID
	ThreadName string
	Fields     []EventField // in preorder
	Stack      []Frame
	Outside    bool
}

// An EventField is a line of an event's details. Its Name is its path, with
// the numbers of array items in square brackets.
type EventField struct {
	Column
	Description string
	Depth       int
	Value       Value // of a nested value, its name or a summary
	Nested      bool
	Open        bool
	Filterable  bool
}

// PrintEvent asks for one event as the text or the JSON export writes it.
type PrintEvent struct {
	Expects[PrintedEvent]
	Slot Slot
	Ref  EventRef
	JSON bool
}

// PrintedEvent is an event for the clipboard.
type PrintedEvent struct{ Text string }
