package store

// A headerSource is a file as the search for its chunks reads it. It tells a failure to read from damage in what was read.
type headerSource struct {
	readAhead
	err error
}

func (f *headerSource) ReadAt(buf []byte, offset int64) (int, error) {
	n, err := f.readAhead.ReadAt(buf, offset)
	if n < len(buf) && f.err == nil {
		f.err = failedRead(f.File, err)
	}
	return n, err
}

// A readAhead reads more than it is asked for, once reads follow each other in small steps.
// In a browser each costs a millisecond, however small.
type readAhead struct {
	*File

	latest     int64 // where the last read began
	shortSteps int   // in a row
	ahead      []byte
	aheadAt    int64
}

const (
	smallChunk, smallChunksInARow = 384 << 10, 8
	aheadSize                     = 4 << 20
)

func (f *readAhead) ReadAt(buf []byte, offset int64) (int, error) {
	f.shortSteps++
	if offset <= f.latest || offset > f.latest+smallChunk {
		f.shortSteps = 0
	}
	f.latest = offset
	if !f.isAhead(buf, offset) && f.shortSteps >= smallChunksInARow && len(buf) <= smallChunk {
		f.fill(offset)
	}
	if f.isAhead(buf, offset) {
		return copy(buf, f.ahead[offset-f.aheadAt:]), nil
	}
	return f.Data.ReadAt(buf, offset)
}

func (f *readAhead) isAhead(buf []byte, offset int64) bool {
	return offset >= f.aheadAt && offset+int64(len(buf)) <= f.aheadAt+int64(len(f.ahead))
}

func (f *readAhead) fill(offset int64) {
	if f.ahead == nil {
		f.ahead = make([]byte, min(aheadSize, f.Size))
	}
	n, _ := f.Data.ReadAt(f.ahead[:cap(f.ahead)], offset) // a failure that matters shows in the read that follows
	f.ahead, f.aheadAt = f.ahead[:n], offset
}
