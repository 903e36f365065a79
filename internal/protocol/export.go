package protocol

// Export asks for a file. It mirrors the options of window.jfrscope.export.
type Export struct {
	Format     string
	Selection  Selection
	Events     []string // type names; none means all
	StackDepth int      // negative means all
	Profile    string
	Spec       *ProfileSpec // what a view shows; it replaces Selection and Profile
	Zoom       []string     // with Spec: only the stacks of this frame; see Flame
	Inverted   bool         // Zoom starts from the leaf
	OtherSide  bool         // with Spec: the stacks of its baseline
	View       string       // a table's name
	Order      RowOrder     // of a table, or of the events of a CSV file
	Scrub      Scrub
	Report     ReportSpec
}

// A RowOrder makes an export follow a table on screen. The zero RowOrder changes nothing.
type RowOrder struct {
	SortBy     string // a column's label or, for events, a field's path
	Descending bool
	Search     string // keeps the rows of a table that have this text
}
