package protocol

// HeatMap asks for a profile's weight over time, cut into columns of equal length.
type HeatMap struct {
	Expects[HeatCells]
	Spec    ProfileSpec // its Selection.Range is the time to cover; its shaping is ignored
	Columns int         // at most
}

// HeatCells is a heat map. A column is a second, unless the time is too long or short for that.
type HeatCells struct {
	Unit   Unit
	Noun   string // as in ProfileSummary
	Span   Range  // the time covered
	From   Nanos  // where the first cell starts
	Period Nanos  // the length of a column
	Rows   int
	Cells  []int64 // in the order of time; a weight that is a duration is spread over its cells
	Scale  int64   // the weight that deserves the strongest colour; a few cells may have more
}

// Cell returns the time of a cell.
func (h *HeatCells) Cell(index int) Range {
	length := h.Period / Nanos(h.Rows)
	return Range{From: h.From + Nanos(index)*length, To: h.From + Nanos(index+1)*length}
}

// Index returns the cell that is nearest to a moment.
func (h *HeatCells) Index(at Nanos) int {
	return int(min(max((at-h.From)/(h.Period/Nanos(h.Rows)), 0), Nanos(len(h.Cells)-1)))
}
