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

// PrepareProfiles has the worker, while nothing else is asked, do what would delay the next kind of profile.
type PrepareProfiles struct {
	Expects[ProfilesPrepared]
	Granularity Granularity
	MyCode, Raw bool
}

// ProfilesPrepared is its answer.
type ProfilesPrepared struct{}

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
	ByEntryPoint
	ByField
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
	GroupBy     string // a field of the events, for ByField
	Granularity Granularity
	MyCode      bool // fold each run of frames that are not the application's into one
	Idle        bool // for the kind "time": count the time of idle threads too
	Restore     bool // put truncated stacks back under their callers, where there is only one way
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
	ByRequest // counted from the turns of the workers that serve them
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
	GroupRoot  // from a Grouping that is not of threads
	LibraryRun // frames that ProfileSpec.MyCode has folded
	StateLeaf  // what a thread was doing, in the kind "time". Its weight is the self weight of the frame before it
)

// A Symbol is what a frame is called: a method, class, package, thread or marker.
type Symbol struct {
	Key        string // the same in every answer and recording; overloads differ
	Name       string // "java.util.HashMap.put"
	Package    string
	Parameters string // "(Object, Object)"
	Class      SymbolClass
	State      State // of a StateLeaf
}

// IsCode reports whether s is a method, a class or a package.
func (s Symbol) IsCode() bool { return s.Class <= NativeCode }

// IsRoot reports whether a Grouping has put s above the stacks.
func (s Symbol) IsRoot() bool { return s.Class == ThreadRoot || s.Class == GroupRoot }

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
	Noun      string     // what a weight counts, if it is a number of events
	Total     int64      // after transforms
	Gathered  int64      // before them
	Events    int64      // behind Gathered
	Truncated int64      // the weight of truncated stacks, of Gathered
	Restored  int64      // the weight of those that were put back, which Truncated then lacks
	Time      *TimeBasis // only for the kind "time"
	Notes     []string   // short facts for the footer: "1,284 samples every 10 ms"
	Filtered  bool       // Selection.Where applies to this kind
	Timeless  bool       // see ProfileKind

	// With a baseline: weights times their side's scale are comparable, in ScaledUnit.
	BaseTotal        int64
	Scale, BaseScale float64
	ScaledUnit       Unit
	ScaledPer        string   // "of total", "per second", "per shop.Order"
	Warnings         []string // why the sides may not be comparable
}

// TimeBasis says how the time of threads is known, before transforms.
type TimeBasis struct {
	Measured, Estimated Nanos // they add up to Gathered
	// Unknown is time that left no trace, idle or working. It is negative if a filter or During makes it impossible to tell.
	Unknown    Nanos
	Idle       Nanos // left out, unless the spec asks for it
	LowerBound bool  // virtual threads worked, and their parks are never recorded
}

// A Search matches the names of symbols, ignoring case. With a parenthesis, it matches their parameters too.
type Search struct {
	Text   string
	Regexp bool
}
