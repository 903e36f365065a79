package filter

// IsCommon reports whether the field is one that a batch has for events of any type: the start, duration, thread or stack.
func (f *Field) IsCommon() bool {
	return f.source == fromStart || f.source == fromDuration || f.source == fromThread && !f.pool || f.IsStack()
}
