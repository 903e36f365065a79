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
	Scrub      Scrub
}
