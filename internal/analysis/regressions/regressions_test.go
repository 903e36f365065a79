package regressions

import (
	"bufio"
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var againstBaseline = protocol.Regressions{Baseline: protocol.Comparison{Selection: protocol.Selection{Slot: protocol.Baseline}}}

func ask(t *testing.T, open store.Slots, q protocol.Regressions) protocol.RegressionList {
	t.Helper()
	list, err := List(t.Context(), open, q)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range list.Changes {
		if c.Title == "" || c.Detail == "" || len(c.Evidence) == 0 || strings.Contains(c.Title+c.Detail, "NaN") || strings.Contains(c.Title+c.Detail, "%!") {
			t.Errorf("a change is incomplete: %+v", c)
		}
	}
	return list
}

func between(t *testing.T, baseline, current string) protocol.RegressionList {
	t.Helper()
	return ask(t, analysistest.Open(t, current, baseline), againstBaseline)
}

// outline writes each change as "direction subject".
func outline(list protocol.RegressionList) string {
	var lines []string
	for _, c := range list.Changes {
		lines = append(lines, strings.TrimSpace(c.Direction.String()+" "+c.Subject))
	}
	return strings.Join(lines, ", ")
}

func TestThePlantedCauseLeads(t *testing.T) {
	for _, c := range []struct {
		baseline, current, subject, says string
		by                               protocol.Normalization
	}{
		{fixture.Shop25, fixture.ShopRegressed, "Shop.validateAddress", "is new in the profile", protocol.ByEvent},
		{fixture.ServiceHealthy, fixture.ServiceRegex, "com.acme.shop.Emails.blocked", "now compiles a regular expression", protocol.ByRequest},
		{fixture.ServiceHealthy, fixture.ServiceNPlus1, "com.acme.shop.OrderRepository.loadLines", "waits longer for the database", protocol.ByRequest},
		// The workers never rest, so their turns cannot be counted.
		{fixture.ServiceHealthy, fixture.ServicePool, "com.acme.shop.OrderRepository.byCustomer", "for the connection pool", protocol.BySecond},
	} {
		list := between(t, c.baseline, c.current)
		if first := list.Changes[0]; first.Subject != c.subject || !strings.Contains(first.Title, c.says) || !first.IsFault() || list.Baseline.By != c.by {
			t.Errorf("%s opens on the %s %q, by %d", c.current, first.Severity, first.Title, list.Baseline.By)
		}
		back := between(t, c.current, c.baseline)
		improved := slices.IndexFunc(back.Changes, func(change protocol.Change) bool { return change.Direction == protocol.Better })
		if back.Worst() > protocol.Info || improved < 0 || back.Changes[improved].Subject != c.subject {
			t.Errorf("mending %s gives %s, at worst %s", c.current, outline(back), back.Worst())
		}
	}
}

func TestTwoRunsOfOneProgramHaveNoChange(t *testing.T) {
	for _, pair := range [][2]string{{fixture.Steady, fixture.SteadyAgain}, {fixture.SteadyAgain, fixture.Steady}, {fixture.Shop25, fixture.Shop25}} {
		if list := between(t, pair[0], pair[1]); list.Changes != nil {
			t.Errorf("%v: %s", pair, outline(list))
		}
	}
}

// validateAddress spins 200,000 rounds for each order, and the rest of an order 400,000.
func TestTheCostOfARequestIsThePlantedOne(t *testing.T) {
	list := between(t, fixture.Shop25, fixture.ShopRegressed)
	faults := slices.DeleteFunc(slices.Clone(list.Changes), func(c protocol.Change) bool { return !c.IsFault() })
	if len(faults) != 1 || list.Baseline.Event != "shop.Order" {
		t.Fatalf("per %s: %s", list.Baseline.Event, outline(list))
	}
	var percent float64
	_, amount, _ := strings.Cut(faults[0].Title, ": ")
	if err := json.Unmarshal([]byte(amount[:strings.IndexByte(amount, '%')]), &percent); err != nil || math.Abs(percent-50) > 10 {
		t.Errorf("the title is %q", faults[0].Title)
	}
}

func TestARangeAgainstTheRest(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	audit := protocol.Selection{Range: protocol.Range{From: 6e9, To: 9e9}}
	list := ask(t, open, protocol.Regressions{Selection: audit, Baseline: protocol.Comparison{Selection: audit, Outside: true}})
	if first := list.Changes[0]; first.Subject != "Shop.serve" || !strings.Contains(first.Title, "lock Shop$Ledger") || !first.IsFault() {
		t.Errorf("the audit opens on %q", first.Title)
	}
	swapped := ask(t, open, protocol.Regressions{Selection: audit, Outside: true, Baseline: protocol.Comparison{Selection: audit}})
	if !strings.Contains(outline(swapped), "better Shop.serve") {
		t.Errorf("the rest has %s", outline(swapped))
	}
	_, err := List(t.Context(), open, protocol.Regressions{Baseline: protocol.Comparison{Outside: true}})
	if err == nil || !strings.Contains(err.Error(), "no recorded time") {
		t.Errorf("the rest of everything gives %v", err)
	}
}

func TestWhatCannotBeComparedIsSaid(t *testing.T) {
	list := between(t, fixture.Shop25, fixture.Shop21ZGC)
	last := list.Changes[len(list.Changes)-1]
	if last.ID != "configuration" || !strings.Contains(last.Detail, "Collector from G1 to ZGC") {
		t.Errorf("the last change is %q: %s", last.Title, last.Detail)
	}
	if notes := strings.Join(list.Notes, " "); !strings.Contains(notes, "Cannot tell whether exceptions changed") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestTheWaitsOfADeadlockStandUnderIt(t *testing.T) {
	list := between(t, fixture.Steady, fixture.Stuck)
	if first := list.Changes[0]; first.ID != "deadlock" || len(first.Amounts) == 0 || slices.ContainsFunc(list.Changes, func(c protocol.Change) bool {
		return c.ID == "waiting" && c.Direction == protocol.Worse
	}) {
		t.Errorf("%s leads %s", first.ID, outline(list))
	}
}

func TestAnAcceptedRegressionRaisesNoAlarm(t *testing.T) {
	open := analysistest.Open(t, fixture.ShopRegressed, fixture.Shop25)
	open[protocol.Current].SetProject(project.Project{}.WithAccepted(project.Accepted{ID: "cpu", Subject: "Shop.validateAddress"}))
	var out bytes.Buffer
	buffered := bufio.NewWriter(&out)
	if err := Export(t.Context(), open, protocol.Export{}, buffered); err != nil || buffered.Flush() != nil {
		t.Fatal(err)
	}
	var exported []exportedChange
	if err := json.Unmarshal(out.Bytes(), &exported); err != nil || !exported[0].Accepted || exported[0].Severity != "warning" {
		t.Errorf("the export is %s", &out)
	}
	if list := ask(t, open, againstBaseline); list.Worst() != protocol.Info {
		t.Errorf("the worst is %s", list.Worst())
	}
}

// A program is the percentage of the time that each stack runs, below Main.main.
type program map[string]float64

var usual = program{"Main.price;Main.spin": 12, "Main.stock;Main.spin": 8, "Main.render;java.lang.String.format": 6, "Main.log": 4}

func (p program) with(changes program) program {
	changed := maps.Clone(p)
	maps.Copy(changed, changes)
	return changed
}

func (p program) times(factor float64) program {
	changed := program{}
	for stack, rate := range p {
		changed[stack] = rate * factor
	}
	return changed
}

// record samples one thread every 20 ms, as HotSpot does by default.
func (p program) record(t *testing.T, random *rand.Rand, length time.Duration) *store.Recording {
	t.Helper()
	c := jfrwrite.New()
	c.DeclareJava()
	stacks := slices.Sorted(maps.Keys(p))
	for at := time.Duration(0); at < length; at += 20 * time.Millisecond {
		draw := 100 * random.Float64()
		for _, stack := range stacks {
			draw -= p[stack]
			if draw < 0 {
				c.Sample(int64(at), "main", either(strings.HasPrefix(stack, "[truncated]"), stack, "Main.main;"+stack))
				break
			}
		}
	}
	c.Duration = length
	return analysistest.OpenBytes(t, store.Options{}, c.Bytes())
}

func TestOneCauseForEachChain(t *testing.T) {
	for name, c := range map[string]struct {
		changed program
		want    string
	}{
		"a new caller of an old helper": {usual.with(program{"Main.check;Main.spin": 20}), "worse Main.check"},
		"a chain that is new":           {usual.with(program{"Main.audit;Main.collect;Main.sign;java.lang.Math.pow": 20}), "worse Main.sign"},
		"new code that does three things": {
			usual.with(program{"Main.audit;Main.read": 8, "Main.audit;Main.sign": 8, "Main.audit;Main.write": 8}), "worse Main.audit",
		},
		"a helper that is slower for all": {usual.with(program{"Main.price;Main.spin": 36, "Main.stock;Main.spin": 24}), "worse Main.spin"},
		"two causes":                      {usual.with(program{"Main.log": 20, "Main.render;java.lang.String.format": 40}), "worse Main.render, worse Main.log"},
		"one of each":                     {usual.with(program{"Main.log": 30, "Main.stock;Main.spin": 0}), "worse Main.log, better Main.stock"},
		"a lambda with another number":    {usual.with(program{"Main.log": 0, "Main.lambda$log$7": 4}), ""},
		"a method that was renamed":       {usual.with(program{"Main.price;Main.spin": 0, "Main.quote;Main.spin": 12}), "different Main.quote"},
		"more load":                       {usual.times(2.5), "different"},
		"more load, and a cause":          {usual.times(2).with(program{"Main.check": 25}), "worse Main.check, different"},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		open := store.Slots{c.changed.record(t, random, 80*time.Second), usual.record(t, random, 120*time.Second)}
		if got := outline(ask(t, open, againstBaseline)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

// Each request hands some work to a thread that is not known to serve requests.
func TestWorkThatFollowsTheLoadOnOtherThreadsIsNoRegression(t *testing.T) {
	record := func(every time.Duration) *store.Recording {
		c := jfrwrite.New()
		c.DeclareJava()
		c.DeclareEvent("app.Request", jfrwrite.Duration, jfrwrite.EventThread)
		for at := time.Duration(0); at < time.Minute; at += every {
			c.Event("app.Request", at, 20*time.Millisecond, c.Thread("server"))
			c.Sample(int64(at+time.Millisecond), "server", "Main.main;Main.serve")
			c.Sample(int64(at+time.Millisecond), "mailer", "Main.main;Main.mail")
		}
		c.Duration = time.Minute
		return analysistest.OpenBytes(t, store.Options{}, c.Bytes())
	}
	list := ask(t, store.Slots{record(60 * time.Millisecond), record(240 * time.Millisecond)}, againstBaseline)
	if list.Baseline.Event != "app.Request" || list.Changes != nil {
		t.Errorf("per %q: %s", list.Baseline.Event, outline(list))
	}
}

func TestAWaitThatMovedToAnEventLoopIsARegression(t *testing.T) {
	record := func(thread string) *store.Recording {
		c := jfrwrite.New()
		c.DeclareJava()
		c.DeclareEvent("jdk.ThreadSleep", jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace)
		const stack = "java.lang.Thread.run;io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead;app.Handler.read;app.Maps.find"
		for at := time.Duration(0); at < time.Minute; at += 125 * time.Millisecond {
			c.Event("jdk.ThreadSleep", at, 100*time.Millisecond, c.Thread(thread), c.Stack(stack+";java.lang.Thread.sleep"))
			c.Sample(int64(at+110*time.Millisecond), thread, stack)
		}
		c.Duration = time.Minute
		return analysistest.OpenBytes(t, store.Options{}, c.Bytes())
	}
	list := ask(t, store.Slots{record("nioEventLoopGroup-3-1"), record("worker-1")}, againstBaseline)
	if len(list.Changes) == 0 || list.Changes[0].ID != "blocked-event-loop" || !list.Changes[0].IsFault() {
		t.Errorf("got %+v", list.Changes)
	}
}

func TestWorkThatAStallKeptBackIsNoImprovement(t *testing.T) {
	list := between(t, fixture.ServiceNPlus1, fixture.ServicePool)
	if slices.ContainsFunc(list.Changes, func(c protocol.Change) bool { return c.Direction == protocol.Better && c.Amounts != nil }) || !slices.ContainsFunc(list.Changes, func(c protocol.Change) bool {
		return strings.Contains(c.Title+c.Detail, "were held up")
	}) {
		t.Errorf("got %s", outline(list))
	}
}

func TestStacksThatLostTheirCallersJoinTheCauseThatHasThem(t *testing.T) {
	const write, inspect = "com.fasterxml.jackson.databind.Mapper.write", "com.fasterxml.jackson.databind.Beans.inspect"
	random := rand.New(rand.NewPCG(5, 6))
	changed := usual.with(program{"Main.toJSON;" + write: 10, "[truncated];" + inspect: 30})
	list := ask(t, store.Slots{changed.record(t, random, time.Minute), usual.record(t, random, time.Minute)}, againstBaseline)
	if outline(list) != "worse Main.toJSON, different" || list.Changes[1].ID != "truncated-stacks" || len(list.Changes[0].Amounts) != 2 {
		t.Errorf("got %+v", list.Changes)
	}
}

func TestNoiseRaisesNoAlarm(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	listed := 0
	const rounds = 60
	for round := range rounds {
		p := program{}
		for i := range 2 + random.IntN(30) {
			p["Main.step"+string(rune('A'+i%5))+";Main.part"+string(rune('A'+i))] = 3 * random.Float64()
		}
		length := func() time.Duration { return time.Duration(3+random.IntN(40)) * time.Second }
		list := ask(t, store.Slots{p.record(t, random, length()), p.record(t, random, length())}, againstBaseline)
		listed += len(list.Changes)
		if list.Worst() > protocol.Info {
			t.Errorf("round %d: %s", round, list.Changes[0].Title)
		}
	}
	if listed > rounds/20 {
		t.Errorf("%d comparisons list %d changes", rounds, listed)
	}
}
