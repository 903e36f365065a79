package store

import (
	"encoding/json"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A CopyNote is what a chunk of a saved copy says about the recording that it
// came from. Other chunks have the zero CopyNote. Times are Unix nanoseconds.
type CopyNote struct {
	// Chunk is the time of the chunk that this one was cut from.
	Chunk [2]int64 `json:"chunk,omitzero"`
	// Cut is the range that was saved. Events that cross its ends were kept whole.
	Cut      [2]int64 `json:"cut,omitzero"`
	Scrubbed bool     `json:"scrubbed,omitempty"`
	// Narrowed says that events were left out, so a thread's first allocation sample here
	// need not be the first that it wrote. FirstSamples lists, by Java id, the threads for which it is.
	Narrowed     bool    `json:"narrowed,omitempty"`
	FirstSamples []int64 `json:"firstSamples,omitempty"`
}

// Encode returns the text for parser.Edit.Note.
func (n *CopyNote) Encode() string {
	text, err := json.Marshal(n)
	if err != nil || string(text) == "{}" {
		return ""
	}
	return string(text)
}

// decodeCopyNote takes a damaged note for none: the events are there without it.
func decodeCopyNote(text string) (note CopyNote) {
	if text == "" || json.Unmarshal([]byte(text), &note) != nil {
		return CopyNote{}
	}
	for _, times := range []*[2]int64{&note.Chunk, &note.Cut} {
		if times[0] < 0 || times[0] > times[1] || times[1]-times[0] > maxTime {
			*times = [2]int64{}
		}
	}
	return note
}

func (c *common) rangeOf(unixNanos [2]int64) protocol.Range {
	return protocol.Range{From: unixNanos[0] - c.start, To: unixNanos[1] - c.start}
}

// Origin returns the time of the chunk as its producer wrote it, for CopyNote.Chunk.
func (c *Chunk) Origin() [2]int64 {
	return [2]int64{c.rec.start + c.origin.From, c.rec.start + c.origin.To}
}

// cutOf returns the range that saved copies were cut to, or the zero Range if any chunk is uncut.
func cutOf(chunks []*Chunk) (cut protocol.Range) {
	if slices.ContainsFunc(chunks, func(c *Chunk) bool { return c.Copy.Cut == [2]int64{} }) {
		return cut
	}
	for i, c := range chunks {
		one := c.rec.rangeOf(c.Copy.Cut)
		if i == 0 {
			cut = one
		}
		cut = protocol.Range{From: min(cut.From, one.From), To: max(cut.To, one.To)}
	}
	return cut
}
