package protocol

// ClassLines asks what each line of some classes weighs in a profile.
type ClassLines struct {
	Expects[LineList]
	Spec ProfileSpec // nothing that reshapes stacks applies, and a comparison is of shares
	// Classes are top-level and dotted, and stand for those inside them too. With none, the answer only has Hottest.
	Classes []string
}

// A LineList has the lines at which the profile's stacks were seen, by their numbers.
type LineList struct {
	Lines         []Line
	Unit          Unit
	Total         int64 // of the profile
	BaselineTotal int64
	Moved         bool     // the baseline's lines had other numbers, and were matched by what they call
	Unnumbered    int64    // the weight of the stacks in which a frame of the classes has no line
	Hottest       LineCall // of the application's lines, the one that weighs most with the libraries that it calls
}

// A Line is what was recorded at one line. A stack counts once in a total, however often it passes the line.
type Line struct {
	Number         int
	Self, Total    int64
	BaselineTotal  int64
	Changed        bool       // by more than sampling noise
	Methods        []string   // that the line is part of, the heaviest first: "com.acme.Cart.add(Line)"
	Calls, Callers []LineCall // the heaviest first
}

// A LineCall is a method that a line called, or a line that called its method.
type LineCall struct {
	Method string // "java.util.HashMap.put(Object, Object)"
	Line   int    // of a callee, where most of that weight lies in it; zero if unknown
	Weight int64
	// Named says that the line calls it by this name, and not through a lambda, a proxy or a method handle.
	Named bool
}

// A SourceFile is a source file with its text, as a report carries it.
type SourceFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}
