package parser

// Size returns how many bytes an event takes in the file. It panics unless 0 <= i < Len().
func (l EventList) Size(i int) int { return int(l.At(i).end - l.offsets[i]) }
