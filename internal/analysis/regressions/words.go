package regressions

import (
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var directions = [...]protocol.Direction{now: protocol.Worse, before: protocol.Better}

func short(place origin.Place) string { return rule.Quoted(place.Short()) }

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func either(first bool, one, other string) string {
	if first {
		return one
	}
	return other
}

// describe words an entry from its causes.
func (c *comparison) describe(e *entry) {
	lead := e.causes[0]
	place, larger := c.placeOf(lead), lead.larger()
	e.ID, e.Subject, e.Direction = lead.measure.id, rule.Quoted(place.Name()), directions[larger]
	e.Title = short(place) + " " + c.deed(lead) + ": " + c.effect(e)
	e.Detail = c.amountSentence(lead) + c.siteSentence(lead)
	e.Stack = c.sides[larger].Stack(exampleOf(lead.rows, larger).stack)
	var others []string
	for _, found := range e.causes {
		amount := c.amountOf(found)
		switch name := short(c.placeOf(found)); {
		case found.method == lead.method:
		case c.lostCallers(found):
			amount.Label += ", in truncated stacks"
		case found.measure == lead.measure:
			others = append(others, name)
			fallthrough
		default:
			amount.Label += ", in " + name
		}
		e.Amounts = append(e.Amounts, amount)
		e.Restored = e.Restored || found.tally[larger].restored > 0
		e.see(c.evidenceOf(found))
	}
	if others != nil {
		e.Detail += " The figure in the title includes the same wait in " + strings.Join(others, " and ") + "."
	}
}

func (e *entry) see(evidence protocol.Evidence) {
	if !slices.ContainsFunc(e.Evidence, func(other protocol.Evidence) bool { return other.Label == evidence.Label }) {
		e.Evidence = append(e.Evidence, evidence)
	}
}

func (c *comparison) evidenceOf(found *cause) protocol.Evidence {
	evidence := protocol.Evidence{Label: capital(found.measure.noun) + " profile", Profile: found.measure.kind}
	if found.measure.isThreadTime() {
		evidence.Label = "Time profile"
	}
	if found.method >= 0 {
		evidence.Method = c.placeOf(found).Name()
	}
	return evidence
}

// deed follows the name of a cause's method.
func (c *comparison) deed(found *cause) string {
	worse := found.larger() == now
	if found.measure.quantity == waiting {
		return either(worse, "waits longer ", "waits less ") + waitedFor(found.dependency())
	}
	call, _ := c.mainCall(found)
	switch {
	case c.isAbsent(found.method, before):
		return "is new in the profile"
	case c.isAbsent(found.method, now):
		return "is gone from the profile"
	case call.IsZero():
		return either(worse, "costs more", "costs less")
	default:
		return either(worse, "spends more in ", "spends less in ") + short(call)
	}
}

func (c *comparison) isAbsent(method methodID, which int) bool {
	return !slices.ContainsFunc(c.measures, func(m *measure) bool {
		return slices.ContainsFunc(m.rows, func(r *row) bool {
			return r.tally[which].events > 0 && slices.Contains(c.paths.list[r.path].methods, method)
		})
	})
}

func waitedFor(d threadtime.Dependency) string {
	d.Place = origin.Place{}
	switch d.Kind {
	case threadtime.Monitor, threadtime.Lock, threadtime.Pool, threadtime.SocketRead, threadtime.File:
		return "for the " + rule.Quoted(d.Name())
	case threadtime.ClassLoading, threadtime.OtherThreads:
		return "for " + rule.Quoted(d.Name())
	default:
		return "(" + d.Kind.String() + ")"
	}
}

// mainCall returns the library's method in which most of a cause's change is, and whose it is.
func (c *comparison) mainCall(found *cause) (call origin.Place, library string) {
	main := &c.paths.list[c.mainRow(found).path]
	if c.partOf(found, func(p *path) bool { return p.call == main.call }) < 0.5 {
		return origin.Place{}, ""
	}
	return main.call, main.library
}

// effect says what an entry's leading measure does to the whole.
func (c *comparison) effect(e *entry) string {
	lead := e.causes[0]
	q, perRequest := lead.measure.quantity, lead.isPerRequest()
	change := 0.0
	for _, found := range e.causes {
		if found.measure == lead.measure {
			change += found.change()
		}
	}
	more := either(change > 0, " more ", " less ")
	each, expected := math.Abs(change)/c.divisor(now, perRequest), lead.whole[before].weight
	if perRequest {
		expected = lead.whole[before].inRequests
	}
	switch {
	case lead.isInThreads():
		return rounded(each/oneThread) + either(change > 0, " more", " fewer") + " threads on average"
	case q == waiting:
		return units.Number(each, q.unit) + more + c.per(perRequest)
	case q.unit == protocol.Count || lead.whole[before].events < steadyEvents || math.Abs(change) >= expected && change < 0 || expected == 0:
		return units.Number(each, q.unit) + more + q.noun + " " + c.per(perRequest)
	case change >= expected:
		return times(1+change/expected) + " the " + q.noun + " " + c.per(perRequest)
	default:
		return units.Percent(math.Abs(change)/expected) + more + q.noun + " " + c.per(perRequest)
	}
}

func times(factor float64) string { return rounded(factor) + " times" }

// rounded keeps two digits, which is as much as samples bear out.
func rounded(n float64) string {
	step := math.Pow(10, math.Floor(math.Log10(n))-1)
	text := units.Number(math.Round(n/step)*step, protocol.Count)
	if strings.Contains(text, ".") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

func (c *comparison) amountOf(found *cause) protocol.Amount {
	perRequest := found.isPerRequest()
	a, divisor := protocol.Amount{Label: capital(found.measure.noun) + " " + c.per(perRequest), Unit: found.measure.unit}, c.divisor(now, perRequest)
	switch {
	case found.isInThreads():
		a.Label, a.Unit, divisor = "Threads waiting "+waitedFor(found.dependency()), protocol.Count, divisor*oneThread
	case found.measure.quantity == waiting:
		a.Label = "Waiting " + waitedFor(found.dependency()) + " " + c.per(perRequest)
	}
	a.Before, a.Now = found.tally[before].weight/divisor, found.tally[now].weight/divisor
	return a
}

// isInThreads reports whether a cause is told as a mean number of threads, which says more than seconds per second.
func (c *cause) isInThreads() bool { return c.measure.quantity == waiting && !c.isPerRequest() }

func (c *comparison) amountSentence(found *cause) string {
	a, whole := c.amountOf(found), "all "+found.measure.noun
	counted := units.Plural(found.tally[now].events, either(found.measure.counted, "event", "sample"))
	if found.measure.quantity == waiting {
		whole, counted = "the working threads' time", units.Count(found.tally[now].events)+" waits and samples"
	}
	per := either(found.isInThreads(), "threads on average", c.per(found.isPerRequest()))
	return rule.Say("Its %s went from %s to %s %s, as estimated from %s here and %s in the baseline. The change comes to %s of %s.",
		found.measure.noun, units.Number(a.Before, a.Unit), units.Number(a.Now, a.Unit), per,
		counted, units.Count(found.tally[before].events), units.Percent(found.share()), whole)
}

func (c *comparison) siteSentence(found *cause) string {
	s := c.sides[found.larger()]
	stack := exampleOf(found.rows, found.larger()).stack
	site := s.code.Site(stack)
	if !site.Own {
		return " Its stacks show no code of the application's."
	}
	text := rule.Quoted(s.code.Place(site.Frame).String())
	if call := s.code.Place(site.Call); !call.IsZero() {
		text += ", which calls " + short(call)
		if owner := s.code.Owner(s.Rec.Stacks.Node(site.Call).Method); owner.Kind == origin.Library {
			text += " (" + rule.Quoted(owner.Name) + ")"
		}
	}
	entry, _ := s.code.Entry(stack)
	if entry.Kind != origin.Truncated && entry.Place != s.code.Place(site.Frame).AnyLine() {
		text += ", under " + short(entry.Place)
	}
	return " The largest part is at " + text + "."
}

func (c *comparison) describeRenamed(e *entry, was origin.Place) {
	e.Direction, e.Severity = protocol.Different, protocol.Info
	e.Title = rule.Say("%s costs what %s did, which is gone: it was probably renamed or moved", short(c.placeOf(e.causes[0])), short(was))
}

const loadChanged = ": the load probably changed"

func (c *comparison) describeSpread(e *entry, rest *cause) {
	a, factor := c.amountOf(rest), rest.tally[now].weight/rest.tally[before].weight
	e.ID, e.Direction, e.Amounts = "spread-cpu", directions[rest.larger()], []protocol.Amount{a}
	e.see(c.evidenceOf(rest))
	amount := units.Percent(math.Abs(factor-1)) + either(factor > 1, " more", " less")
	switch {
	case math.IsInf(factor, 0):
		amount = "more"
	case factor >= 2:
		amount = times(factor) + " the"
	}
	e.Title = rule.Say("Many methods together take %s CPU time %s", amount, c.per(rest.isPerRequest()))
	e.Detail = rule.Say("Beside the methods that this list names, CPU time went from %s to %s %s, and no method stands out.",
		units.Number(a.Before, a.Unit), units.Number(a.Now, a.Unit), c.per(rest.isPerRequest()))
	if rest.isPerRequest() {
		e.Detail += " Look at the machine, the JVM's flags and the size of the requests."
		return
	}
	e.Direction = protocol.Different
	e.Title += loadChanged
	e.Detail += " The same load on a slower or faster machine would look alike."
}
