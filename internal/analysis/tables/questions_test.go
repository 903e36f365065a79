package tables

import (
	"maps"
	"math"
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
		"profile cpu during slowest 10% of shop.Order by eventThread",
	} {
		panel := ask(t, open, line, protocol.Selection{})
		if len(panel.Rows) == 0 {
			t.Errorf("%s has no rows", line)
		}
		for i, link := range panel.Leads {
			spec := protocol.ProfileSpec{Kind: link.Profile, Selection: protocol.Selection{Where: link.Where, During: link.During}}
			flame, err := profile.Flame(t.Context(), open, protocol.Flame{Spec: spec})
			if row := panel.Rows[i]; err != nil || flame.Summary.Total != row[len(row)-2].Int() {
				t.Errorf("%s: the row %v, and %d where %s (%v)", line, row, flame.Summary.Total, link.Where, err)
			}
		}
	}
}

func TestARowOfThreadTimeLeadsToItsFlameGraph(t *testing.T) {
	open := analysistest.Open(t, fixture.ServicePool)
	panel := ask(t, open, "profile time by entryPoint, part limit 3", protocol.Selection{})
	for i, link := range panel.Leads {
		spec := protocol.ProfileSpec{Kind: link.Profile, Selection: protocol.Selection{Where: link.Where, During: link.During}}
		flame, err := profile.Flame(t.Context(), open, protocol.Flame{Spec: spec})
		if want := panel.Rows[i][2].Float(); err != nil || math.Abs(float64(flame.Summary.Total)-want) > want/100 {
			t.Errorf("the row %v, and %d during %s (%v)", panel.Rows[i], flame.Summary.Total, link.During, err)
		}
	}
	if part := panel.Rows[0][1].Text; !strings.Contains(part, "connection pool") {
		t.Errorf("most time went to %s", part)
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
		"profile cpu by stackTrace.anyMethod":   "it only filters",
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

func TestGroupsByAThinnedOutEventSayWhatADashIncludes(t *testing.T) {
	for threshold, want := range map[string]bool{"0 ms": false, "5 ms": true} {
		open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.ActiveSetting", "long id", "String name", "String value")
			c.Event("jdk.ActiveSetting", 0, c.DeclareEvent("app.Request", jfrwrite.Duration, jfrwrite.EventThread, "String url").ID, "threshold", threshold)
			c.Event("app.Request", 10, time.Second, c.Thread("a"), "/cart")
			c.Sample(20, "a", "app.Main.run")
		})}
		notes := ask(t, open, "profile cpu by url@app.Request", protocol.Selection{}).Notes
		if slices.Contains(notes, "a dash includes the app.Request events under 5.00 ms, which were not recorded") != want {
			t.Errorf("%s: %q", threshold, notes)
		}
	}
}

// Avitek's MedRec has a page to log administrators in, and a physicians' application that calls its web services.
func TestWebLogicsStatementsByRequest(t *testing.T) {
	const login = "SELECT ID, EMAIL, PASSWORD, USERNAME, VERSION FROM administrators WHERE ((USERNAME = ?) AND (PASSWORD = ?))"
	open := public(t, "oracle8u60-weblogic-legacy")
	for path, physicians := range map[string]string{
		"uri@Servlet_Request_Run":       "/medrec-jaxws-services/PhysicianFacadeService",
		"uri@Servlet_Request_Run[ECID]": "/physician-web/login.action", // which called that service, on another thread
	} {
		panel := ask(t, open, `JDBC_Statement_Execute where sql ~ "PASSWORD = ?" by `+path+", sql", protocol.Selection{})
		if uri := panel.Rows[rowWith(t, &panel, login)][0].Text; uri != "/medrec/loginAdmin.action" {
			t.Errorf("by %s, administrators log in at %q", path, uri)
		}
		if uri := panel.Rows[rowWith(t, &panel, "FROM physicians")][0].Text; uri != physicians {
			t.Errorf("by %s, physicians log in at %q", path, uri)
		}
	}
}

// The JDK fails to print this recording, so the join is made of two plain tables.
func TestDatadogsSamplesByTheEndpointOfTheirTrace(t *testing.T) {
	open := public(t, "datadog-ddprof-hotspot11")
	endpoints, want := map[uint64]string{}, map[string]int64{}
	for _, row := range ask(t, open, "datadog.Endpoint by localRootSpanId, endpoint", protocol.Selection{}).Rows {
		endpoints[row[0].Bits] = row[1].Text
	}
	for _, row := range ask(t, open, "datadog.MethodSample by localRootSpanId show sum(weight)", protocol.Selection{}).Rows {
		want[endpoints[row[0].Bits]] += row[1].Int()
	}
	panel := ask(t, open, "profile wall by endpoint@datadog.Endpoint[localRootSpanId]", protocol.Selection{})
	if got := sums(&panel); !maps.Equal(got, want) || want["GET /movies"] == 0 {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestAsyncProfilersSamplesByTheTagOfTheirSpan(t *testing.T) {
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("profiler.Span", jfrwrite.Duration, jfrwrite.EventThread, "String tag")
		c.Event("profiler.Span", 100, 100, c.Thread("a"), "checkout")
		c.Event("profiler.Span", 120, 20, c.Thread("a"), "payment")
		for _, at := range []int64{50, 110, 130, 150} {
			c.Sample(at, "a", "app.Main.run")
		}
		c.Sample(130, "b", "app.Main.run")
	})}
	panel := ask(t, open, "profile cpu by tag@profiler.Span", protocol.Selection{})
	if got := sums(&panel); !maps.Equal(got, map[string]int64{"checkout": 2, "payment": 1, "": 2}) {
		t.Error(got)
	}
}
