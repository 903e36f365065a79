package timebar

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

func part(phrase string, state protocol.State, time, measured protocol.Nanos) protocol.PartTime {
	return protocol.PartTime{Spent: protocol.Spent{Time: time, Measured: measured}, TimePart: protocol.TimePart{Name: phrase, Phrase: phrase, State: state}}
}

func TestTheSentenceNamesTheSiteOnceAndDoesNotHideWaitingForOtherThreads(t *testing.T) {
	b := &protocol.TimeBreakdown{
		Spent: protocol.Spent{Time: 1000}, Recorded: 500,
		Parts: []protocol.PartTime{part("waiting for a lock in `Cart.add`", protocol.Blocked, 312, 0), part("joining", protocol.OtherThreads, 688, 688)},
		Cells: []protocol.TimeCell{{Site: "Cart.add:57", SiteTime: 300}},
	}
	const want = "Working threads spent about 31% of their time waiting for a lock, mostly at `Cart.add:57`, and 68.8% waiting for each other. " +
		"On average, 2.0 threads were working."
	if got := Sentence(b); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAHangIsNotNamedAfterTheLittleWorkBeforeIt(t *testing.T) {
	b := &protocol.TimeBreakdown{
		Spent: protocol.Spent{Time: 1000}, Recorded: 100,
		Parts: []protocol.PartTime{part("reading", protocol.SocketIO, 2, 2), part("joining", protocol.OtherThreads, 998, 998)},
		Cells: []protocol.TimeCell{{Part: 1, Site: "Cart.total:9", SiteTime: 998}, {Site: "Cart.add:57", SiteTime: 2}},
	}
	const want = "Working threads spent 99.8% of their time joining, mostly at `Cart.total:9`. On average, 10.0 threads were working."
	if got := Sentence(b); got != want {
		t.Errorf("got %q", got)
	}
}

func TestTheRestNeverHoldsASegmentLargerThanANamedOne(t *testing.T) {
	var segments []Segment
	for _, time := range []protocol.Nanos{200, 100, 50, 650} {
		segments = append(segments, Segment{Spent: protocol.Spent{Time: time}})
	}
	got := Largest(segments, protocol.Spent{Time: 1000}, 2)
	if len(got) != 3 || got[0].Time != 200 || got[1].Time != 650 || got[2].Time != 150 {
		t.Errorf("got %+v", got)
	}
}
