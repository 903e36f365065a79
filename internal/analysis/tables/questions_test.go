package tables

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// sums returns the first number of each row, by the texts before it.
func sums(panel *protocol.Panel) map[string]int64 {
	all := map[string]int64{}
	for _, row := range panel.Rows {
		at := slices.IndexFunc(row, protocol.Value.IsNumber)
		var keys []string
		for _, key := range row[:at] {
			keys = append(keys, key.Text)
		}
		all[strings.Join(keys, " ")] = row[at].Int()
	}
	return all
}

func publicBytes(t *testing.T, name string) []byte {
	t.Helper()
	corpus := fixture.Corpus(t)
	at := slices.IndexFunc(corpus, func(file fixture.Public) bool { return strings.HasPrefix(file.Name, name) })
	if at < 0 {
		t.Skip("the corpus lacks " + name)
	}
	return corpus[at].Bytes(t)
}

func public(t *testing.T, name string) store.Slots {
	t.Helper()
	return store.Slots{analysistest.OpenBytes(t, store.Options{}, publicBytes(t, name))}
}

func TestEachRowOfAGroupedProfileWeighsWhatItsFlameGraphDoes(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	for _, line := range []string{
		"profile cpu by endpoint@shop.Order", "profile alloc by endpoint@shop.Order, eventThread.pool", "profile lock by entryPoint",
		`profile cpu where endpoint@shop.Order = "/cart" by eventThread`,
	} {
		panel := ask(t, open, line, protocol.Selection{})
		if len(panel.Rows) == 0 {
			t.Errorf("%s has no rows", line)
		}
		for i, link := range panel.Leads {
			flame, err := profile.Flame(t.Context(), open, protocol.Flame{Spec: protocol.ProfileSpec{Kind: link.Profile, Selection: protocol.Selection{Where: link.Where}}})
			if row := panel.Rows[i]; err != nil || flame.Summary.Total != row[len(row)-2].Int() {
				t.Errorf("%s: the row %v, and %d where %s (%v)", line, row, flame.Summary.Total, link.Where, err)
			}
		}
	}
}

func TestThreadTimeByTheRequestThatWaited(t *testing.T) {
	const ms = time.Millisecond
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("app.Request", jfrwrite.Duration, jfrwrite.EventThread, "String url")
		c.DeclareEvent("jdk.SocketRead", jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace, "String host")
		read := c.Stack("java.lang.Thread.run;com.acme.Orders.doGet;com.acme.Orders.load;java.net.Socket.read")
		c.Event("app.Request", 100*ms, 400*ms, c.Thread("http-1"), "/cart")
		c.Event("app.Request", 600*ms, 100*ms, c.Thread("http-1"), "/pay")
		c.Event("jdk.SocketRead", 110*ms, 200*ms, c.Thread("http-1"), read, "db")
		c.Event("jdk.SocketRead", 320*ms, 30*ms, c.Thread("http-1"), read, "cache")
		c.Event("jdk.SocketRead", 610*ms, 50*ms, c.Thread("http-1"), read, "db")
		c.Event("jdk.SocketRead", 110*ms, 20*ms, c.Thread("http-2"), read, "db")
	})}
	for line, want := range map[string]map[string]time.Duration{
		"by url@app.Request":                                 {"/cart": 230 * ms, "/pay": 50 * ms, "": 20 * ms},
		"where host = db by url@app.Request, eventThread":    {"/cart http-1": 200 * ms, "/pay http-1": 50 * ms, " http-2": 20 * ms},
		`during app.Request where url = "/cart" by host`:     {"db": 200 * ms, "cache": 30 * ms},
		"where host = cache by stackTrace.site, eventThread": {"com.acme.Orders.load:1 http-1": 30 * ms},
		"": {"": 300 * ms},
	} {
		panel := ask(t, open, "profile time "+line, protocol.Selection{})
		if got := sums(&panel); !maps.EqualFunc(got, want, func(a int64, b time.Duration) bool { return a == int64(b) }) {
			t.Errorf("%s: %v, want %v", line, got, want)
		}
	}
}

func TestEveryGroupingOfThreadTimeAddsUpToTheTimeProfile(t *testing.T) {
	for _, name := range []string{fixture.Shop25, fixture.Stuck} {
		open := analysistest.Open(t, name)
		selection := protocol.Selection{Range: protocol.Range{From: 1e9, To: 8e9}}
		flame, err := profile.Flame(t.Context(), open, protocol.Flame{Spec: protocol.ProfileSpec{Kind: "time", Selection: selection}})
		for _, keys := range []string{"entryPoint, part", "state", "eventThread.pool, stackTrace.topFrame", "eventType"} {
			panel, total := ask(t, open, "profile time by "+keys, selection), int64(0)
			for _, weight := range sums(&panel) {
				total += weight
			}
			if err != nil || total != flame.Summary.Total || total == 0 {
				t.Errorf("%s by %s: %d, and the profile has %d (%v)", name, keys, total, flame.Summary.Total, err)
			}
		}
	}
}

func TestAQuestionThatCannotBeAnsweredSaysWhy(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	open[0].Project = project.Project{}.WithQuestion(project.Question{Name: "old", Text: "shop.Order by url"})
	for line, want := range map[string]string{
		"hot-method":                            "did you mean hot-methods?",
		"shop.Ordr by endpoint":                 "did you mean shop.Order?",
		"shop.Order by endpont":                 "did you mean endpoint?",
		"shop.Order show sum(endpoint)":         "needs numbers",
		"shop.Order where endpont = a":          "Did you mean endpoint?",
		"old":                                   `the saved question "old"`,
		"profile cup":                           "there is no profile",
		"profile cpu by url@shop.Order":         "shop.Order has no field url",
		"profile cpu by id@shop.Order[traceId]": "has no key traceId",
		"profile cpu during jdk.CPULoad":        "lack a thread or a duration",
		"profile time by entrypont":             "did you mean entryPoint?",
		"profile time by state show count":      "not made of single events",
	} {
		if _, err := Panel(t.Context(), open, protocol.PanelQuestion{ID: line}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}

func FuzzQuestion(f *testing.F) {
	for _, line := range []string{
		"shop.Order", "gc", "shop.Order sort payload limit 3", "profile time by state, endpoint@shop.Order show sum([weight])/s",
		`profile alloc where objectClass ~ byte during slowest 5% of Order where id > 3 by stackTrace.site sort stackTrace.site ascending`,
		"SocketRead, SocketWrite by port, entryPoint show p99(duration), sum(bytesRead|bytesWritten)% if port > 0, distinct(host)",
		"GCPhasePause by cause@GarbageCollection[gcId] show difference(startTime)/s",
	} {
		f.Add(line)
	}
	open := analysistest.Open(f, fixture.Shop25)
	f.Fuzz(func(t *testing.T, line string) {
		panel, err := Panel(t.Context(), open, protocol.PanelQuestion{ID: line, MaxRows: 20})
		for _, row := range panel.Rows {
			if err == nil && len(row) != len(panel.Columns) {
				t.Fatalf("%v under %v", row, panel.Columns)
			}
		}
	})
}
