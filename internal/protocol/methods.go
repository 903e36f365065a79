package protocol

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
