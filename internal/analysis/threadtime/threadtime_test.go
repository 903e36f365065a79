package threadtime

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func walk(t *testing.T, rec *store.Recording, selection protocol.Selection, visit func(*Slice)) {
	t.Helper()
	if err := Walk(t.Context(), rec, selection, visit); err != nil {
		t.Fatal(err)
	}
}

func summaryOf(t *testing.T, rec *store.Recording) Summary {
	t.Helper()
	sum, err := Summarise(t.Context(), rec, protocol.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	return sum
}

// secondsIn adds up the working time whose stacks pass through any of some methods.
func secondsIn(t *testing.T, rec *store.Recording, wanted func(method string) bool) (seconds float64) {
	t.Helper()
	code, err := origin.Of(t.Context(), rec)
	if err != nil {
		t.Fatal(err)
	}
	walk(t, rec, protocol.Selection{}, func(s *Slice) {
		if !s.Idle && slices.ContainsFunc(rec.Stacks.AppendPath(nil, s.Stack), func(id store.StackID) bool { return wanted(code.Place(id).Name()) }) {
			seconds += float64(s.Weight) / float64(second)
		}
	})
	return seconds
}

func TestTimeAgreesWithTheServicesStopwatch(t *testing.T) {
	const shortest, tolerance = 3.0, 0.15 // a shorter time has too few samples
	for _, name := range []string{fixture.ServicePool, fixture.ServiceNPlus1, fixture.ServiceRegex} {
		rec, compared := analysistest.Open(t, name)[0], 0
		for method, want := range fixture.Stopwatch(t, name) {
			if want < shortest {
				continue
			}
			compared++
			got := secondsIn(t, rec, func(m string) bool { return m == method })
			if math.Abs(got/want-1) > tolerance {
				t.Errorf("%s: %.1f s in %s, and its stopwatch says %.1f s", name, got, method, want)
			}
		}
		if compared == 0 {
			t.Errorf("%s: no method took long enough to compare", name)
		}
	}
}

func TestIdleThreadsWeighNothing(t *testing.T) {
	sum := summaryOf(t, analysistest.Open(t, fixture.WaitsIdle)[0])
	if sum.Waiting() > 100*millisecond || sum.Idle < 20*second {
		t.Errorf("threads with nothing to do waited %d ms and idled %d ms", sum.Waiting()/millisecond, sum.Idle/millisecond)
	}
	healthy := analysistest.Open(t, fixture.ServiceHealthy)[0]
	walk(t, healthy, protocol.Selection{}, func(s *Slice) {
		if name := healthy.Threads.At(s.Thread).Name; !s.Idle && s.Weight > 500*millisecond {
			t.Errorf("%s worked for %d ms in %s", name, s.Weight/millisecond, s.Site)
		}
	})
}

// largestPart returns the entry point and the dependency that have the most time, among those of a kind.
func largestPart(t *testing.T, rec *store.Recording, kind State) (best Activity) {
	t.Helper()
	times := map[Activity]protocol.Nanos{}
	walk(t, rec, protocol.Selection{}, func(s *Slice) {
		if !s.Idle && s.Dependency.Kind == kind {
			key := Activity{Entry: s.Entry, Dependency: s.Dependency, Site: s.Site.AnyLine()}
			times[key] += s.Weight
			if times[key] > times[best] {
				best = key
			}
		}
	})
	return best
}

func TestLibrariesThatTheCatalogueLacksChangeOnlyNames(t *testing.T) {
	renamed := func(name string) *store.Recording {
		data := bytes.ReplaceAll(fixture.Bytes(t, name), []byte("com/zaxxer/hikari"), []byte("net/unseen/lender"))
		return analysistest.OpenBytes(t, store.Options{}, bytes.ReplaceAll(data, []byte("org/h2/"), []byte("io/xyz/")))
	}
	for _, c := range []struct {
		fixture    string
		kind       State
		site, from string
		libraries  [2]string // with the catalogue and without
	}{
		{fixture.ServicePool, Pool, "", "Servlet.doGet", [2]string{"HikariCP", "net.unseen"}},
		{fixture.ServicePool, SocketRead, "PaymentClient.authorize", "CheckoutServlet.doGet", [2]string{}},
		{fixture.ServiceNPlus1, SocketRead, "OrderRepository.loadLines", "OrdersServlet.doGet", [2]string{"H2", "io.xyz"}},
	} {
		known, unknown := analysistest.Open(t, c.fixture)[0], renamed(c.fixture)
		for i, rec := range []*store.Recording{known, unknown} {
			got := largestPart(t, rec, c.kind)
			if !strings.HasSuffix(got.Entry.Short(), c.from) || !strings.HasSuffix(got.Site.Short(), c.site) ||
				!strings.HasPrefix(got.Dependency.Library, c.libraries[i]) {
				t.Errorf("%s: most %s is for %s, in %s under %s", c.fixture, c.kind, got.Dependency.Name(), got.Site, got.Entry.Short())
			}
		}
		with, without := summaryOf(t, known).Working, summaryOf(t, unknown).Working
		if math.Abs(float64(without)/float64(with)-1) > 0.01 {
			t.Errorf("%s: working time is %d with the catalogue and %d without", c.fixture, with, without)
		}
	}
}

func TestAStuckThreadKnowsItsHolder(t *testing.T) {
	rec := analysistest.Open(t, fixture.WaitsDumped)[0]
	all, err := StuckThreads(t.Context(), rec, protocol.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range all {
		if !s.Idle {
			got = append(got, rec.Threads.At(s.Thread).Name+" in "+s.Site.Short()+" behind "+s.HeldIn.Short())
		}
	}
	slices.Sort(got)
	want := []string{
		"quotes-1 in Waits.quote behind Waits.refreshRates", "quotes-2 in Waits.quote behind Waits.refreshRates",
		"quotes-3 in Waits.quote behind Waits.refreshRates", "rates in Waits.refreshRates behind ",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMomentOfAThreadCountsOnceAndRangesAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{fixture.ServicePool, fixture.ShopSampling, fixture.Shop8, fixture.Loom, fixture.Stuck, fixture.Chunks} {
		rec := analysistest.Open(t, name)[0]
		reached := map[protocol.ThreadID]protocol.Nanos{}
		var whole, count protocol.Nanos
		walk(t, rec, protocol.Selection{}, func(s *Slice) {
			if s.From < reached[s.Thread] || s.To < s.From || s.Weight < 0 {
				t.Fatalf("%s: a slice from %d to %d of weight %d follows one to %d", name, s.From, s.To, s.Weight, reached[s.Thread])
			}
			reached[s.Thread], whole, count = s.To, whole+s.Weight, count+1
		})
		span := rec.Info.JVMs[0].Span
		for range 5 {
			cut := span.From + 1 + random.Int64N(span.Length()-1)
			var parts protocol.Nanos
			for _, r := range []protocol.Range{{From: span.From - 1, To: cut}, {From: cut, To: span.To + 1}} {
				walk(t, rec, protocol.Selection{Range: r}, func(s *Slice) { parts += s.Weight })
			}
			// Each slice that is cut in two can lose a nanosecond to rounding.
			if whole == 0 || parts > whole || parts < whole-count {
				t.Errorf("%s: cut at %d, the parts weigh %d and the whole %d", name, cut, parts, whole)
			}
		}
	}
}

func TestASamplerThatStartsLateLeavesTheRestToHotSpots(t *testing.T) {
	const period = 20 * millisecond
	c := jfrwrite.New()
	c.Duration = time.Minute
	c.DeclareJava()
	c.DeclareEvent(cpuTimeSample, jfrwrite.EventThread, jfrwrite.StackTrace, "long samplingPeriod @Timespan(NANOSECONDS)")
	for moment := period; moment < 60*second; moment += period {
		c.Sample(moment, "main", "A.main")
		if moment > 30*second {
			c.Event(cpuTimeSample, moment, c.Thread("main"), c.Stack("A.main"), period)
		}
	}
	sum := summaryOf(t, analysistest.OpenBytes(t, store.Options{}, c.Bytes()))
	if sum.OnCPU() < 58*second || sum.OnCPU() > 60*second {
		t.Errorf("a thread that ran for a minute has %d ms", sum.OnCPU()/millisecond)
	}
}
