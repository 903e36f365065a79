package share

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// stepEvery is how many events or strings are handled between chances to give way.
const stepEvery = 4096

type copier struct {
	rec       *store.Recording
	selection protocol.Selection
	types     []string // modern names
	scrubber  *scrubber
	write     func([]byte) error
	events    int64
	observe   func(owner *parser.Type, field *parser.Field, text, scrubbed string) // may be nil

	narrowed     bool                        // it leaves out events
	chosen       map[*store.Chunk]chosenRows // of the chunks that are not yet copied
	firstSamples map[*store.Chunk][]int64    // for store.CopyNote
}

func newCopier(ctx context.Context, open store.Slots, export protocol.Export, seen *report) (*copier, error) {
	rec, err := open.Get(export.Selection.Slot)
	if err != nil {
		return nil, err
	}
	c := &copier{rec: rec, selection: export.Selection}
	for _, name := range export.Events {
		t := rec.Type(name)
		if t == nil {
			return nil, fmt.Errorf("the recording has no event type named %q", name)
		}
		c.types = append(c.types, t.Name)
	}
	if len(export.Events) == 0 {
		for i := range rec.Info.Types {
			c.types = append(c.types, rec.Info.Types[i].Name)
		}
	}
	slices.Sort(c.types)
	c.types = slices.Compact(c.types)
	c.scrubber, err = newScrubber(ctx, rec, export.Scrub, seen)
	return c, err
}

// chosenRows marks the selected events of one chunk, by type id and row.
type chosenRows map[int64][]bool

func (c *copier) copy(ctx context.Context) error {
	s := c.selection
	selects := !s.Range.IsAll() || s.HasThreads() || s.Where != "" || s.During.IsSet()
	c.narrowed = selects || slices.ContainsFunc(c.rec.Info.Types, func(t protocol.EventType) bool { return !slices.Contains(c.types, t.Name) })
	if err := c.findFirstSamples(ctx); err != nil {
		return err
	}
	if selects {
		return c.copySelected(ctx)
	}
	for _, chunk := range c.rec.Chunks {
		if chunk.BelongsTo(s.JVM) {
			if err := c.copyChunk(ctx, chunk, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// copySelected copies each chunk as soon as the scan has left it, so that it is read once.
func (c *copier) copySelected(ctx context.Context) error {
	c.chosen = map[*store.Chunk]chosenRows{}
	if err := c.chooseLeakCandidates(ctx); err != nil {
		return err
	}
	next := 0
	copyUpTo := func(limit int) error {
		for ; next < limit; next++ {
			chunk := c.rec.Chunks[next]
			if c.chosen[chunk] != nil {
				if err := c.copyChunk(ctx, chunk, c.chosen[chunk]); err != nil {
					return err
				}
				delete(c.chosen, chunk)
			}
		}
		return nil
	}
	// The scan reads a chunk's first type before it tells of the chunk, so Skip is what says that it has moved on.
	var failed error
	scope := store.Scope{Selection: c.selection, Types: c.types, Skip: func(chunk *store.Chunk, _ string) bool {
		if failed == nil {
			failed = copyUpTo(chunk.Index)
		}
		return failed != nil
	}}
	err := query.Scan(ctx, c.rec, scope, func(b *store.Batch) error {
		c.choose(b)
		return nil
	})
	if err != nil || failed != nil {
		return cmp.Or(failed, err)
	}
	return copyUpTo(len(c.rec.Chunks))
}

func (c *copier) choose(b *store.Batch) {
	if c.chosen[b.Chunk] == nil {
		c.chosen[b.Chunk] = chosenRows{}
	}
	rows := c.chosen[b.Chunk]
	if rows[b.Type.ID] == nil {
		rows[b.Type.ID] = make([]bool, len(b.Start))
	}
	chosen := rows[b.Type.ID]
	for _, row := range b.Rows {
		chosen[row] = true
	}
}

// A choice says which events of a type go into the copy.
type choice struct {
	all  bool
	rows []bool // of those not yet met
	drop *dropped
}

// copyChunk takes nil rows for all of them.
func (c *copier) copyChunk(ctx context.Context, chunk *store.Chunk, rows chosenRows) error {
	data, err := chunk.Whole()
	if err != nil {
		return err
	}
	// A chunk after the range is there for a few events, and how the JVM was set up by then is no part of it.
	describes := c.events == 0 || c.selection.Range.IsAll() || chunk.Span.From < c.selection.Range.To
	choices := map[*parser.Type]*choice{}
	for _, t := range data.EventTypes() {
		if _, wanted := slices.BinarySearch(c.types, t.ModernName); wanted {
			choices[t] = &choice{all: rows == nil || describes && describesJVM(t.ModernName), rows: rows[t.ID], drop: droppedType(t.ModernName)}
		}
	}
	work, before := 0, c.events
	goesOn := func() bool {
		work++
		if work%stepEvery == 0 && err == nil {
			err = pace.Step(ctx)
		}
		return err == nil
	}
	edit := parser.Edit{Keep: func(event parser.Event) bool { return goesOn() && c.keeps(choices[event.Type()], event) }}
	note := c.noteOn(chunk)
	edit.Note = note.Encode()
	if c.scrubber.hasWork() {
		edit.Text = func(owner *parser.Type, field *parser.Field, text string) string {
			if !goesOn() {
				return ""
			}
			scrubbed := c.scrubber.text(owner, field, text)
			if c.observe != nil {
				c.observe(owner, field, text, scrubbed)
			}
			return scrubbed
		}
	}
	if !c.selection.Range.IsAll() {
		edit.From, edit.To = time.Unix(0, note.Cut[0]), time.Unix(0, note.Cut[1])
	}
	copied := data.RewriteInPieces(edit)
	if err != nil || c.events == before {
		return err
	}
	for _, piece := range copied {
		if err := c.write(piece); err != nil {
			return err
		}
	}
	return pace.Step(ctx)
}

func (c *copier) keeps(choice *choice, event parser.Event) bool {
	if choice == nil {
		return false
	}
	keep := choice.all
	if len(choice.rows) > 0 {
		keep, choice.rows = keep || choice.rows[0], choice.rows[1:]
	}
	if !keep || choice.drop != nil && c.scrubber.drops(choice.drop, event) || !event.Valid() {
		return false
	}
	c.events++
	return true
}
