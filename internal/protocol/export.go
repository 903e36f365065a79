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

// During keeps the time that a thread spent inside matching events. The zero
// During keeps everything.
type During struct {
	Event   string // a type's name
	Where   string
	Slowest float64 // if not zero, only this fraction of the matches, longest first
}
