package protocol

// ProfileKinds asks which profiles a recording offers.
type ProfileKinds struct {
	Expects[ProfileKindList]
	Slot Slot
	JVM  JVMID
}

// ProfileKindList has every built-in kind, recorded or not, in the order in
// which to offer them. Then comes a kind for each event type that has stacks.
type ProfileKindList struct{ Kinds []ProfileKind }

// ProfileKind describes one kind of profile.
type ProfileKind struct {
	ID       string // "cpu", "alloc" and so on, or an event type's name
	Label    string
	BuiltIn  bool
	Custom   bool // one of the application's own event types
	Events   int64
	Unit     Unit
	Noun     string   // what one event is: "sample"
	Measures string   // a sentence on what it measures and what it leaves out
	Enable   string   // how to record it, when Events is zero
	Leaf     string   // what ProfileSpec.Leaf adds, such as "allocated class"; or empty
	Timeless bool     // it describes one moment, so neither a range nor During narrows it
	Types    []string // the event types behind it in this recording
	Weights  []Column // for an event type: the fields that can weigh it instead of a count
}

// A Grouping adds a root frame above each stack.
type Grouping uint8

// The groupings.
const (
	Ungrouped Grouping = iota
	ByThread
	ByPool // threads whose names differ only in their numbers
)

// A Granularity says what a frame stands for. Neighbours that become equal merge.
type Granularity uint8

// The granularities.
const (
	Methods Granularity = iota
	Classes
	Packages
)

// A TransformOp is a way to reshape stacks.
type TransformOp uint8

// The transforms.
const (
	Focus         TransformOp = iota // keep stacks through the symbol, and root them at its outermost call
	Hide                             // remove the symbol's frames; its self weight goes to its caller
	FoldPackage                      // merge each run of frames of a package into one
	FoldRecursion                    // cut out the rounds that add no method to a stack; an empty Target means every symbol
	Through                          // keep only stacks that contain the symbol
	Without                          // drop stacks that contain the symbol
)

// A Transform reshapes every stack. Transforms apply in order.
type Transform struct {
	Op     TransformOp
	Target string // a Symbol.Key, or a package for FoldPackage
}

// ProfileSpec says which stacks to gather, and how to shape them.
type ProfileSpec struct {
	Selection   Selection
	Outside     bool   // take all but Selection.Range
	Kind        string // empty means the first kind that has events
	Weight      string // one of ProfileKind.Weights; empty means the kind's own
	Leaf        bool
	Group       Grouping
	Granularity Granularity
	Raw         bool // keep hidden frames, and the addresses of generated classes
	Transforms  []Transform
	Baseline    *Comparison
}

// A Normalization says what makes two profiles comparable.
type Normalization uint8

// The normalizations.
const (
	ByTotal Normalization = iota
	BySecond
	ByEvent
)

// A Comparison is the other side of a differential profile. It is gathered and
// shaped as the main one is. Thread ids are the main side's: in another recording
// each stands for one thread of the same name.
type Comparison struct {
	Selection Selection
	Outside   bool
	By        Normalization
	Event     string // the type to divide by, for ByEvent
}

// InBaseline returns the selection for a Comparison with the baseline, in which a range and a JVM mean nothing.
func (s Selection) InBaseline() Selection {
	s.Slot, s.Range, s.JVM = Baseline, Range{}, AllJVMs
	return s
}

// A SymbolClass says what a frame stands for.
type SymbolClass uint8

// The classes of symbol.
const (
	ApplicationCode SymbolClass = iota
	PlatformCode                // the JDK's
	NativeCode
	Marker     // [truncated], [no stack], [unknown] and their like
	ThreadRoot // from a Grouping
	LeafValue  // from ProfileSpec.Leaf
)

// A Symbol is what a frame is called: a method, class, package, thread or marker.
type Symbol struct {
	Key        string // the same in every answer and recording; overloads differ
	Name       string // "java.util.HashMap.put"
	Package    string
	Parameters string // "(Object, Object)"
	Class      SymbolClass
}

// IsCode reports whether s is a method, a class or a package.
func (s Symbol) IsCode() bool { return s.Class <= NativeCode }

// Signature returns the name with its parameters.
func (s Symbol) Signature() string { return s.Name + s.Parameters }

// The keys of classes and packages start with these.
const (
	ClassKey   = "class "
	PackageKey = "package "
)

// ProfileSummary says what the numbers of a profile rest on.
type ProfileSummary struct {
	Kind      string // the one that was used
	Unit      Unit
	Noun      string   // what a weight counts, if it is a number of events
	Total     int64    // after transforms
	Gathered  int64    // before them
	Events    int64    // behind Gathered
	Truncated int64    // the weight of truncated stacks, of Gathered
	Notes     []string // short facts for the footer: "1,284 samples every 10 ms"
	Filtered  bool     // Selection.Where applies to this kind
	Timeless  bool     // see ProfileKind

	// With a baseline: weights times their side's scale are comparable, in ScaledUnit.
	BaseTotal        int64
	Scale, BaseScale float64
	ScaledUnit       Unit
	ScaledPer        string   // "of total", "per second", "per shop.Order"
	Warnings         []string // why the sides may not be comparable
}

// A Search matches the names of symbols, ignoring case. With a parenthesis, it matches their parameters too.
type Search struct {
	Text   string
	Regexp bool
}

// Flame asks for a part of a profile's call tree: what a flame graph can show,
// or the rows of a tree table.
type Flame struct {
	Expects[FlameTree]
	Spec     ProfileSpec
	Inverted bool     // leaves become roots
	Callers  string   // a Symbol.Key: the inverted tree of what calls it, from its innermost call; Summary.Total is then its total
	Zoom     []string // the keys on the way from the root to a node, followed as closely as the tree allows
	// Nodes lighter than this share of the zoomed node are left out; with a
	// baseline, only if they are that light on both sides. A huge tree loses more of its
	// deep nodes. If Open is set it decides instead: the answer has the children of the
	// root and of each path.
	MinShare float64
	Open     [][]string
	Search   Search
}

// FlameTree is a tree as columns, in preorder. Node 0 is the root, and has the
// symbol "all". Only the zoomed node's ancestors and descendants are in it.
// Siblings come heaviest first.
type FlameTree struct {
	Summary ProfileSummary
	Symbols []Symbol
	Zoomed  int32 // a node

	Parent []int32
	Depth  []int32
	Symbol []int32 // an index into Symbols
	Total  []int64
	Self   []int64     // of the stacks whose innermost frame it is, whichever way up the tree is
	Kind   []FrameKind // how most of its weight was running

	BaseTotal, BaseSelf []int64 // only with a baseline
	Significant         []bool  // the difference in totals is more than sampling noise

	Ending, BaseEnding []int64 // only in an inverted tree: see Endings

	Matches     []bool  // by symbol; only with a search
	MatchedIn   []int64 // by node: the weight of its stacks that match at or below it, seen or not
	Matched     int64   // the weight of the zoomed node's stacks that hold a match
	SearchError string
}

// Endings returns, by node, the weight of the stacks that have no frame beyond it.
func (t *FlameTree) Endings() (now, baseline []int64) {
	if len(t.Ending) > 0 {
		return t.Ending, t.BaseEnding
	}
	return t.Self, t.BaseSelf
}

// Path returns the keys that lead from the root to a node.
func (t *FlameTree) Path(node int) []string {
	keys := make([]string, t.Depth[node])
	for ; node > 0; node = int(t.Parent[node]) {
		keys[t.Depth[node]-1] = t.Symbols[t.Symbol[node]].Key
	}
	return keys
}

// A MethodOrder sorts the table of methods.
type MethodOrder uint8

// The orders. Those of change need a baseline.
const (
	BySelf MethodOrder = iota
	ByTotalWeight
	ByName
	BySelfChange
	ByTotalChange
	ByLargestChange // of the total, in either direction: significant ones first, and a cause before its callers
)

// MethodTable asks for rows of the table of a profile's symbols.
type MethodTable struct {
	Expects[MethodRows]
	Spec          ProfileSpec
	Search        Search
	Order         MethodOrder
	Reversed      bool // lightest first, or Z to A
	Offset, Limit int  // a Limit of zero means all
}

// MethodRows is a window of the table of methods.
type MethodRows struct {
	Summary     ProfileSummary
	Count       int // of all rows that match
	Rows        []MethodRow
	SearchError string
}

// MethodRow is one symbol. A stack counts once in its total, however often it recurses.
type MethodRow struct {
	Symbol              Symbol
	Self, Total         int64
	BaseSelf, BaseTotal int64
	Significant         bool // of the total
	SelfSignificant     bool
}

// MethodDetail asks about one symbol, over all the places where it is called.
type MethodDetail struct {
	Expects[MethodFacts]
	Spec ProfileSpec
	Key  string
}

// MethodFacts tells where a symbol's weight comes from and goes to. Lists are heaviest first.
type MethodFacts struct {
	Summary          ProfileSummary
	Row              MethodRow
	Callers, Callees []MethodRow // Total is the weight of the stacks that hold that call
	Lines            []LineWeight
	Kinds            [FrameKinds]int64 // splits Row.Total by how the innermost call was running
}

// LineWeight is the weight of the stacks whose innermost call of a method is at one line.
type LineWeight struct {
	Line        int // zero if unknown
	Self, Total int64
}
