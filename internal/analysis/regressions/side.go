package regressions

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A side is one JVM of a recording, in a range or outside it.
type side struct {
	*rule.Probe
	code    *origin.Code
	outside bool

	recorded protocol.Nanos
	whole    protocol.Range
	// bucketOf has the bucket of each equal part of whole. Buckets hold equal shares of the recorded time.
	bucketOf [1024]uint8
}

func newSide(ctx context.Context, rec *store.Recording, selection protocol.Selection, outside bool) (*side, error) {
	code, err := origin.Of(ctx, rec)
	if err != nil {
		return nil, err
	}
	s := &side{code: code, outside: outside}
	s.narrow(rule.NewRunner(rec, selection).Probe(ctx))
	return s, nil
}

func (s *side) narrow(p *rule.Probe) {
	s.Probe, s.whole = p, p.Span
	if s.outside {
		s.whole = p.JVM.Span
	}
	s.recorded = s.recordedBefore(s.whole.To)
	for i := range s.bucketOf {
		middle := s.whole.From + protocol.Nanos(float64(s.whole.Length())*(float64(i)+0.5)/float64(len(s.bucketOf)))
		s.bucketOf[i] = uint8(min(buckets*rule.Ratio(s.recordedBefore(middle), s.recorded), buckets-1))
	}
}

func (s *side) recordedBefore(end protocol.Nanos) protocol.Nanos {
	within := func(from, to protocol.Nanos) protocol.Nanos {
		if to <= from {
			return 0
		}
		return s.Rec.Recorded(s.Selection.JVM, protocol.Range{From: from, To: to})
	}
	if s.outside {
		return within(s.whole.From, end) - within(s.Span.From, min(s.Span.To, end))
	}
	return within(s.whole.From, end)
}

func (s *side) bucketAt(at protocol.Nanos) int {
	part := int(rule.Ratio(at-s.whole.From, s.whole.Length()) * float64(len(s.bucketOf)))
	return int(s.bucketOf[min(max(part, 0), len(s.bucketOf)-1)])
}

func (s *side) seconds() float64 { return float64(s.recorded) / 1e9 }

func (s *side) spec(kind string) protocol.ProfileSpec {
	return protocol.ProfileSpec{Selection: s.Selection, Outside: s.outside, Kind: kind}
}

// stretches returns the ranges that the side consists of, the longest first.
func (s *side) stretches() []protocol.Range {
	if !s.outside {
		return []protocol.Range{s.Selection.Range}
	}
	longer, shorter := protocol.Range{From: s.whole.From, To: s.Span.From}, protocol.Range{From: s.Span.To, To: s.whole.To}
	if shorter.Length() > longer.Length() {
		longer, shorter = shorter, longer
	}
	if shorter.Length() <= 0 {
		return []protocol.Range{longer}
	}
	return []protocol.Range{longer, shorter}
}

// linked returns the selection with which a profile shows this side. Its threads stay as they were asked for.
func (s *side) linked(asked protocol.Selection) protocol.Selection {
	asked = protocol.ThreadScope.Narrow(asked)
	asked.Range = s.Selection.Range
	if len(s.Rec.Info.JVMs) > 1 {
		asked.JVM = s.Selection.JVM
	}
	return asked
}

var sideNames = [...]string{now: "this recording", before: "the baseline"}

func (c *comparison) isOneRecording() bool { return c.sides[now].Rec == c.sides[before].Rec }

func (c *comparison) noteJVMs() {
	for i, s := range c.sides {
		if count := len(s.Rec.Info.JVMs); count > 1 {
			c.note(rule.Say("Of the %s in %s, only %s is compared.",
				units.Plural(int64(count), "JVM"), sideNames[i], rule.Quoted(findingtext.JVMName(&s.Rec.Info, s.Selection.JVM))))
		}
	}
}

// leaveOutWarmUp narrows the sides for which no range was chosen, if it can narrow all of them.
// What is done once weighs more in the shorter of two recordings.
func (c *comparison) leaveOutWarmUp() {
	if c.isOneRecording() {
		return
	}
	var warm [2]*rule.Probe
	for i, s := range c.sides {
		warm[i] = s.Probe
		if !s.Selection.Range.IsAll() {
			continue
		}
		var done bool
		warm[i], done = warmup.After(s.Probe)
		if !done {
			c.note("The JVM of " + sideNames[i] + " was still starting when it ended, so start-up is part of the comparison.")
			return
		}
	}
	c.addWarmUp()
	for i, s := range c.sides {
		if skipped := warm[i].Span.From - s.Span.From; skipped > 0 {
			c.note(rule.Say("The first %s of %s, the JVM's warm-up, are left out.", units.Duration(skipped), sideNames[i]))
			s.narrow(warm[i])
		}
	}
}
