package protocol

import "github.com/jfrscope/jfrscope/internal/project"

// ReportFormat is the export whose result goes into a copy of the page: see package report.
const ReportFormat = "report"

// A Place is where a user stands in the page, with what they noted about it.
type Place struct {
	Note        string
	View        string // its URL fragment
	Selection   Selection
	ThreadLabel string
	Settings    string // JSON: how the page shows things in every view
	State       string // JSON: what the view tracks; empty leaves it as it starts
}

// A ReportSpec is what a report holds besides the recordings.
type ReportSpec struct {
	Places   []Place
	Mentions Mentions // of all the places
	Project  project.Project
	Source   []SourceFile
	// WithoutBaseline leaves out a baseline that is open.
	WithoutBaseline bool
}

// Mentions lists the numbers that mean something in one open recording only.
type Mentions struct {
	JVMs    []JVMID
	Threads []ThreadID
	Events  []EventRef
}

// PreviewReport asks what the export "report" would write.
type PreviewReport struct {
	Expects[ReportPreview]
	Selection Selection // its range alone counts
	Scrub     Scrub
	Report    ReportSpec
}

// ReportPreview describes a report that was made and thrown away.
type ReportPreview struct {
	CopyPreview        // Bytes is what the report adds to the page
	Name        string // the recording's, as it is saved
	Places      []PlacePreview
}

// A PlacePreview says what scrubbing does to a place.
type PlacePreview struct {
	Note    string // as it is saved
	Altered bool   // its filter or its view's state loses text, so it may show other events
}

// Anchors says what each mentioned number stands for, in terms that hold in a copy of the recording too.
type Anchors struct {
	Start   int64          `json:"start"` // Unix nanoseconds of the moment that times count from
	JVMs    []JVMAnchor    `json:"jvms,omitempty"`
	Threads []ThreadAnchor `json:"threads,omitempty"`
	Events  []EventAnchor  `json:"events,omitempty"`
}

// A JVMAnchor knows a JVM by its process or, where a profiler did not record that, by its rank among those like it.
type JVMAnchor struct {
	ID      JVMID `json:"id"`
	PID     int64 `json:"pid,omitempty"`
	Started int64 `json:"started,omitempty"`
	Rank    int   `json:"rank,omitempty"`
}

// A ThreadAnchor knows a thread by its Java id, else by its id in the operating system, else by its name.
type ThreadAnchor struct {
	ID     ThreadID `json:"id"`
	JVM    JVMID    `json:"jvm"`
	JavaID int64    `json:"javaId,omitempty"`
	OSID   int64    `json:"osId,omitempty"`
	Name   string   `json:"name,omitempty"`
}

// An EventAnchor knows an event by its type, thread and time, and by its rank among those that share them.
type EventAnchor struct {
	Ref    [3]int32 `json:"ref"`
	Type   string   `json:"type"`
	JVM    JVMID    `json:"jvm"`
	Thread ThreadID `json:"thread,omitempty"`
	Start  Nanos    `json:"start"`
	Rank   int      `json:"rank,omitempty"`
}

// FindAnchors asks for the numbers that the open recording has for a report's anchors.
type FindAnchors struct {
	Expects[Renumbering]
	Anchors Anchors
}

// A Renumbering leads from the numbers and times of a recording to those of its copy. Old and New are in step.
// What the copy lacks gets a number that nothing in it has.
type Renumbering struct {
	Shift    Nanos // to add to a moment
	Old, New Mentions
}
