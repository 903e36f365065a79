package regressions

import (
	"cmp"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// An entry is a line of the list in the making.
type entry struct {
	protocol.Change
	impact protocol.Impact
	// cost is the share of the larger side's working time that the change comes to.
	cost   float64
	causes []*cause // the costliest first; none for an entry that is not from a profile
	// explained says that a finding has given it its advice.
	explained bool
}

func byRank(a, b *entry) int {
	return cmp.Or(
		cmp.Compare(a.Direction, b.Direction),
		trueFirst(a.IsFault(), b.IsFault()),
		trueFirst(a.impact == protocol.Ends, b.impact == protocol.Ends),
		cmp.Compare(b.cost, a.cost),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// costOf puts a cause in the common measure.
func (c *comparison) costOf(found *cause) float64 {
	// Waiting for other threads ranks below the work that it waits for.
	const ofOtherThreads = 0.1
	m := found.measure
	if !m.isThreadTime() {
		return found.share() * m.worth
	}
	time := c.threadTime()
	cost := found.shareOf(&time)
	if m.dependency.Kind == threadtime.OtherThreads {
		return cost * ofOtherThreads
	}
	return cost
}

func (c *comparison) severityOf(found *cause) protocol.Severity {
	const criticalCost, criticalFactor, criticalRate = 0.5, 3, 0.5 * oneThread
	const beyondChance = 5 // no busy machine gives this factor, so half the rate is enough
	q, rate := found.measure.quantity, found.change()/c.sides[now].seconds()
	factor := found.tally[now].weight / found.tally[before].weight
	leastRate := q.warningRate
	if factor >= beyondChance {
		leastRate /= 2
	}
	switch {
	case c.isSameLockEpisodes(found), rate < leastRate || found.share() < q.warningShare || factor < q.warningFactor:
		return protocol.Info
	case q.isThreadTime() && c.costOf(found) >= criticalCost && factor >= criticalFactor && rate >= criticalRate:
		return protocol.Critical
	default:
		return protocol.Warning
	}
}

// isSameLockEpisodes reports whether waits for a lock are as long and as frequent as before, and only
// shared among fewer requests. A holder that runs by the clock does not follow the load.
func (c *comparison) isSameLockEpisodes(found *cause) bool {
	ours, theirs := &found.tally[now], &found.tally[before]
	if !found.measure.dependency.Kind.IsLock() || !found.isPerRequest() || theirs.events == 0 {
		return false
	}
	unscaled := theirs.weight * c.divisor(before, true) / c.divisor(now, true)
	return ours.weight/c.sides[now].seconds() < waiting.leastFactor*unscaled/c.sides[before].seconds() &&
		ours.weight/float64(ours.events) < waiting.leastFactor*unscaled/float64(theirs.events)
}

// addCauses makes one entry of the causes that tell the same story.
func (c *comparison) addCauses(causes []*cause) {
	slices.SortStableFunc(causes, func(a, b *cause) int {
		// Stacks that lost their callers come last, to join what has them.
		return cmp.Or(trueFirst(!c.lostCallers(a), !c.lostCallers(b)), cmp.Compare(c.costOf(b), c.costOf(a)))
	})
	var entries []*entry
	for _, found := range causes {
		i := slices.IndexFunc(entries, func(e *entry) bool { return c.belongTogether(e.causes[0], found) })
		if i < 0 {
			i, entries = len(entries), append(entries, &entry{impact: protocol.Slows})
		}
		e := entries[i]
		e.causes, e.cost = append(e.causes, found), e.cost+c.costOf(found)
		e.Severity = max(e.Severity, c.severityOf(found))
	}
	for _, e := range entries {
		c.describe(e)
	}
	c.entries = append(c.entries, c.joinRenamed(entries)...)
}

// lostCallers reports whether a cause's stacks are mostly cut off before they reach the application.
func (c *comparison) lostCallers(found *cause) bool {
	return c.partOf(found, func(p *path) bool { return p.truncated && !p.own }) > 0.5
}

// partOf returns the share of a cause's change that is in some of its paths.
func (c *comparison) partOf(found *cause, counts func(*path) bool) (share float64) {
	for _, r := range found.rows {
		if counts(&c.paths.list[r.path]) {
			share += r.change() / found.change()
		}
	}
	return share
}

func (c *comparison) belongTogether(lead, other *cause) bool {
	const most = 0.75
	through := func(method methodID) func(*path) bool {
		return func(p *path) bool { return slices.Contains(p.methods, method) }
	}
	switch {
	case lead.larger() != other.larger():
		return false
	case lead.method == other.method:
		return true
	case c.lostCallers(other):
		library := c.paths.list[c.mainRow(other).path].library
		return c.partOf(lead, func(p *path) bool { return p.library == library }) > 1-most
	case lead.measure == other.measure:
		return sharesResource(lead, other)
	case other.measure.quantity == waiting:
		return lead.measure.quantity != waiting && c.partOf(other, through(lead.method)) > most
	default:
		return c.partOf(other, through(lead.method)) > most || c.partOf(lead, through(other.method)) > most
	}
}

// sharesResource reports whether two methods wait for the same lock or pool.
func sharesResource(a, b *cause) bool {
	kind := a.measure.dependency.Kind
	return (kind.IsLock() || kind == threadtime.Pool) && a.dependency() == b.dependency()
}

func (c *cause) dependency() threadtime.Dependency {
	if d := exampleOf(c.rows, c.larger()).dependency; d != nil {
		return *d
	}
	return threadtime.Dependency{}
}

// mainRow returns the row with most of a cause's change.
func (c *comparison) mainRow(found *cause) *row {
	return slices.MaxFunc(found.rows, func(a, b *row) int { return cmp.Compare(a.change()/found.change(), b.change()/found.change()) })
}

// callerOf returns the method that calls a cause's in its main row, or -1.
func (c *comparison) callerOf(found *cause) methodID {
	methods := c.paths.list[c.mainRow(found).path].methods
	if i := slices.Index(methods, found.method); i+1 < len(methods) {
		return methods[i+1]
	}
	return -1
}

// joinRenamed makes one entry of a method that came and one that went, if they cost the same under the same caller.
func (c *comparison) joinRenamed(entries []*entry) []*entry {
	replaces := func(came, went *cause) bool {
		return came.measure == went.measure && came.tally[before].events == 0 && went.tally[now].events == 0 &&
			c.callerOf(came) == c.callerOf(went) && math.Abs(came.change()+went.change()) < came.change()/4
	}
	for _, came := range slices.Clone(entries) {
		i := slices.IndexFunc(entries, func(went *entry) bool {
			return went.Direction == protocol.Better && replaces(came.causes[0], went.causes[0])
		})
		if i >= 0 {
			c.describeRenamed(came, c.placeOf(entries[i].causes[0]))
			entries = slices.Delete(entries, i, i+1)
		}
	}
	return entries
}

func (c *comparison) placeOf(found *cause) origin.Place { return c.paths.methods[found.method] }

// addSpreadChange adds what is left of the CPU time's change when the causes are out.
func (c *comparison) addSpreadChange(s *search) {
	// A slower machine or a younger JVM gives the same picture, so a warning takes more than it does for one method.
	const leastShare, warningFactor, warningRate = 0.2, 2, 0.25 * oneThread
	if len(s.left) == 0 {
		return
	}
	plain := *s
	plain.drift = 1
	rest := plain.causeOf(-1, s.left)
	if !plain.counts(rest) || rest.share() < leastShare {
		return
	}
	e := &entry{impact: protocol.Slows, cost: c.costOf(rest)}
	large := rest.tally[now].weight >= warningFactor*rest.tally[before].weight && rest.change() >= warningRate*c.sides[now].seconds()
	if large && rest.isPerRequest() {
		e.Severity = protocol.Warning
	}
	c.describeSpread(e, rest)
	c.entries = append(c.entries, e)
}
