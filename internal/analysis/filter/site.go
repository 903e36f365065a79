package filter

import (
	"context"
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// This file has the fields that depend on whose code a frame is. Empty text is a missing value.

func siteOf(code *origin.Code, stack store.StackID) string {
	place := code.Place(code.Site(stack).Frame)
	if place.Line > 0 {
		return place.Name() + ":" + strconv.Itoa(place.Line)
	}
	return place.Name()
}

func callOf(code *origin.Code, stack store.StackID) string {
	if call := code.Site(stack).Call; call != store.NoStack {
		return code.Place(call).Name()
	}
	return ""
}

func libraryOf(code *origin.Code, stack store.StackID) string {
	if owner := code.Callee(stack); owner.Kind == origin.Library {
		return owner.Name
	}
	return ""
}

func entryPointOf(code *origin.Code, stack store.StackID) string {
	entry, _ := code.Entry(stack)
	return entry.Name()
}

// textsByStack remembers one text for each stack. A code is one more than an index into texts.
type textsByStack struct {
	codes  []uint32
	texts  []string
	byText map[string]uint32
}

func (p *Path) readOrigins(ctx context.Context, r *Reader, stacks []store.StackID) error {
	code, err := origin.Of(ctx, p.rec)
	if err != nil {
		return err
	}
	if p.byStack == nil || p.byStackPart != r.part {
		p.byStack, p.byStackPart = &textsByStack{byText: map[string]uint32{}}, r.part
	}
	known := p.byStack
	r.Domain = known
	r.Code = func(row int32) uint32 {
		found := entry(&known.codes, uint32(stacks[row]))
		if *found == 0 && stacks[row] != store.NoStack {
			*found = known.codeOf(r.part.byOrigin(code, stacks[row]))
		}
		return *found
	}
	r.Value = func(code uint32) protocol.Value {
		if code == 0 || known.texts[code-1] == "" {
			return protocol.Value{}
		}
		return protocol.TextValue(known.texts[code-1])
	}
	return nil
}

func (t *textsByStack) codeOf(text string) uint32 {
	if t.byText[text] == 0 {
		t.texts = append(t.texts, text)
		t.byText[text] = uint32(len(t.texts))
	}
	return t.byText[text]
}

// bindCalls gives each event the entry point of its stack or, if it has none, the one that its thread was in.
func (p *Path) bindCalls(r *Reader, b *store.Batch) error {
	own, err := p.entryPoints().Bind(b)
	if err != nil {
		return err
	}
	if own != nil && !slices.Contains(b.Stack, store.NoStack) {
		r.Code, r.Value, r.Domain = own.Code, own.Value, own.Domain
		return nil
	}
	calls, err := store.Remember(b.Context(), p.rec, callsKey{}, func(ctx context.Context) (*relatedIndex, error) {
		return indexCalls(ctx, p.rec)
	})
	if err != nil {
		return err
	}
	known := uint32(len(calls.values)) // the codes of stacks follow those of calls
	r.Domain = calls
	r.Code = func(row int32) uint32 {
		if own != nil && b.Stack[row] != store.NoStack {
			return known + own.Code(row)
		}
		return calls.enclosing(b.ThreadAt(row), b.Start[row])
	}
	r.Value = func(code uint32) protocol.Value {
		if code >= known {
			return own.Value(code - known)
		}
		return calls.values[code]
	}
	return nil
}

func (p *Path) entryPoints() *Path {
	if p.ofStack == nil {
		p.ofStack = NewPath(p.rec, "stackTrace.entryPoint")
	}
	return p.ofStack
}

type callsKey struct{}

func indexCalls(ctx context.Context, rec *store.Recording) (*relatedIndex, error) {
	index := newRelatedIndex()
	err := threadtime.Calls(ctx, rec, protocol.Selection{}, func(call threadtime.Call) {
		if name := call.Entry.Name(); name != "" {
			code := index.codeOf(protocol.TextValue(name))
			index.stretches = append(index.stretches, stretch{call.From, max(call.To, call.From+1), call.Thread, code})
		}
	})
	index.finish()
	return index, err
}
