package protocol

// Export asks for a file. It mirrors the options of window.jfrscope.export.
type Export struct {
	Format     string
	Selection  Selection
	Events     []string // type names; none means all
	StackDepth int      // negative means all
	Profile    string
	During     During
	Spec       *ProfileSpec // what a view shows; it replaces Selection, Profile and During
	Zoom       []string     // with Spec: only the stacks of this frame; see Flame
	Inverted   bool         // Zoom starts from the leaf
	View       string       // a table's name
	Scrub      Scrub
}
