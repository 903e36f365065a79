package protocol

// PageLayout asks which panels a JVM view has for a recording.
type PageLayout struct {
	Expects[PageBlocks]
	JVM  JVMID
	View string
}

// PageBlocks lists a view's panels in order, apart from those that have no events.
type PageBlocks struct {
	Blocks []PageBlock
	Absent []AbsentPanels
}

// A PanelKind says how a panel is shown.
type PanelKind uint8

// The kinds of panel.
const (
	TablePanel PanelKind = iota
	FiguresPanel
	ChartPanel
	HistogramPanel // a table of labels and counts, shown as bars
)

// A PageBlock is a panel, or several tables of which one is shown at a time.
type PageBlock struct {
	Kind      PanelKind
	Title     string
	IDs, Tabs []string
	Rows      int // how many to show without scrolling
}

// AbsentPanels names the panels that are empty for one reason.
type AbsentPanels struct {
	Titles []string
	Advice string // with code between backquotes
}

// PanelQuestion asks for the content of one panel.
type PanelQuestion struct {
	Expects[Panel]
	Selection Selection
	// ID names a panel. For a table it can also be an event type, a saved question, or a question's line.
	ID      string
	Buckets int // of a chart
	MaxRows int // of a table; zero means as many as an answer can have
}

// A Panel holds figures, series or rows.
type Panel struct {
	Title string
	Notes []string // what the numbers rest on
	Empty string   // why there is nothing, if there is nothing
	// Threaded and Filtered say whether those parts of the selection apply.
	Threaded, Filtered bool
	JVM                JVMID // that it is about; a user's question can be about all

	Figures []KeyFigure

	Unit   Unit
	Span   Range
	Top    float64 // the least that the value axis reaches
	Series []PanelSeries

	Columns []PanelColumn
	Rows    [][]Value
	Leads   []RowLink // by row
}

// A KeyFigure is one number that sums something up.
type KeyFigure struct {
	Label, Note string
	Value       Value
	Unit        Unit
	AtLeast     bool // a threshold or a throttle hides some of it
}

// A SeriesShape is a way to draw a series.
type SeriesShape uint8

// The shapes.
const (
	LineSeries SeriesShape = iota
	AreaSeries
	BarSeries
	DotSeries
	LimitSeries
)

// A Tone is a colour, by its place among those of charts.
type Tone uint8

// The tones. The first three are those of CPU, heap and GC everywhere.
const (
	Blue Tone = iota
	Teal
	Purple
	Orange
	Pink
	Green
	Grey
	BlockedTone // as in the thread lanes
	ParkedTone
)

// A PanelSeries has a number for each equal bucket of the panel's span. NaN is no reading.
type PanelSeries struct {
	Label       string
	Shape       SeriesShape
	Tone        Tone
	Stacked     bool
	Values, Low []float64 // Low, if set, has each bucket's smallest reading
}

// A PanelColumn heads a column of a panel's table.
type PanelColumn struct {
	Column
	Code   bool // Java names or paths
	Bar    bool // the column that the table is about
	Signed bool // a change, shown with its plus
	Varies bool // its unit is the row's
}

// A RowLink says where a row leads. What is zero leads nowhere.
type RowLink struct {
	Types           []string // of its events
	Where           string
	During          During // if it is not the selection's
	Profile, Method string // its flame graph, which Where narrows too
	View            string // another view
	ThreadName      string
	Thread          ThreadID // if all its events are of one thread
	Span            Range
	Example         *EventRef // the row's event, or the heaviest of them
	Several         bool      // the row sums up more than its example
	Unmasked        []Value   // the row with its secrets, if it has any
	Unit            Unit      // of the columns that vary
}

// RowDetail asks about the example of a row.
type RowDetail struct {
	Expects[RowFacts]
	Event EventRef
}

// RowFacts holds what is too long for a cell.
type RowFacts struct {
	Frames []Frame
	Path   []string // from an old object to its GC root
	Dump   string
}
