package regressions

import (
	"cmp"
	"context"
	"errors"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	// A count of fewer requests is itself too uncertain to divide by.
	leastRequests = 50
	// An event of the application's stands for a request if this much of its threads' work lies inside it.
	leastCovered = 0.5
	// So many of the application's event types are tried.
	mostEventTypes = 8
)

// A basis is what makes the sides comparable. The work of the threads that serve requests is
// compared per request. That of the others is compared per second: it does not follow the load.
type basis struct {
	protocol.Comparison
	requests [2]*profile.Requests // nil if all is per second
	sentence string
}

func (b *basis) serves(which int, thread protocol.ThreadID) bool {
	return b.requests[which] != nil && b.requests[which].Serves(thread)
}

// divisor returns how many requests, or seconds, a side has.
func (c *comparison) divisor(which int, perRequest bool) float64 {
	if perRequest {
		return float64(c.basis.requests[which].Count)
	}
	return c.sides[which].seconds()
}

// per completes "12 ms of CPU time".
func (c *comparison) per(perRequest bool) string {
	switch {
	case !perRequest:
		return "per second"
	case c.basis.By == protocol.ByEvent:
		return "per " + rule.Quoted(c.basis.Event)
	default:
		return "per request"
	}
}

func (c *comparison) chooseBasis(ctx context.Context, asked protocol.Comparison) error {
	c.basis = basis{Comparison: protocol.Comparison{By: protocol.BySecond}, sentence: "Amounts are per second."}
	if asked.By == protocol.BySecond {
		return nil
	}
	event := ""
	if asked.By == protocol.ByEvent {
		event = asked.Event
	}
	counted, err := c.count(ctx, event)
	if err != nil {
		return err
	}
	obstacle := cmp.Or(counted[now].Obstacle, counted[before].Obstacle)
	switch {
	case event != "" && obstacle != "":
		return errors.New("one side of the comparison has no " + event + " events to divide by: compare per second")
	case event != "" || areEnough(counted):
		c.divideBy(event, counted)
		return nil
	}
	c.basis.sentence = "Amounts are per second, so more load looks like more cost. Requests cannot be counted, as " +
		cmp.Or(obstacle, "there are too few") + "."
	return c.tryOwnEvents(ctx)
}

// tryOwnEvents looks for an event of the application's that stands for a request. Of nested ones, the outermost covers most.
func (c *comparison) tryOwnEvents(ctx context.Context) error {
	best, tried := leastCovered, 0
	for _, t := range c.sides[now].Rec.Info.Types {
		if !t.Custom || !t.HasDuration || !t.HasThread || !c.sides[before].Has(t.Name) || t.Count < leastRequests || tried == mostEventTypes {
			continue
		}
		tried++
		counted, err := c.count(ctx, t.Name)
		if err != nil {
			return err
		}
		// An event with a threshold counts only the slow requests.
		whole := c.sides[now].Settings.Span(t.Name, "threshold")+c.sides[before].Settings.Span(t.Name, "threshold") == 0
		if covered := min(counted[now].Covered, counted[before].Covered); whole && areEnough(counted) && covered > best {
			best = covered
			c.divideBy(t.Name, counted)
		}
	}
	return nil
}

func areEnough(counted [2]*profile.Requests) bool {
	return min(counted[now].Count, counted[before].Count) >= leastRequests
}

func (c *comparison) count(ctx context.Context, event string) (counted [2]*profile.Requests, err error) {
	for i := 0; i < len(c.sides) && err == nil; i++ {
		counted[i], err = profile.CountRequests(ctx, c.sides[i].Rec, c.sides[i].spec(""), event)
	}
	return counted, err
}

func (c *comparison) divideBy(event string, counted [2]*profile.Requests) {
	c.basis.By, c.basis.Event, c.basis.requests = protocol.ByEvent, event, counted
	how := rule.Say("per %s event:", rule.Quoted(event))
	if event == "" {
		c.basis.By, how = protocol.ByRequest, "per request, estimated from the turns of the workers: about"
	}
	rate := func(which int) string { return rule.Rate(float64(counted[which].Count) / c.sides[which].seconds()) }
	c.basis.sentence = rule.Say("Amounts are %s %s here (%s), and %s in the baseline (%s). The work of other threads is per second.",
		how, units.Count(counted[now].Count), rate(now), units.Count(counted[before].Count), rate(before))
}
