package tables

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func declareThrows(c *jfrwrite.Chunk) {
	for _, name := range []string{"jdk.JavaExceptionThrow", "jdk.JavaErrorThrow"} {
		c.DeclareEvent(name, jfrwrite.EventThread, jfrwrite.StackTrace, "String message", "*java.lang.Class thrownClass")
	}
}

func TestTheCommonestMessageIsFirstThoughItComesLateInAStorm(t *testing.T) {
	const unique, common = 30_000, 500
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		declareThrows(c)
		for i := range unique + common {
			message := fmt.Sprint("Order ", i)
			if i >= unique {
				message = "Connection pool exhausted"
			}
			c.Event("jdk.JavaExceptionThrow", i, c.Thread("main"), c.Stack("app.Main.run"), message, c.Class("java.lang.IllegalStateException"))
		}
	})}
	panel := ask(t, open, "exception-by-message", protocol.Selection{})
	if first := panel.Rows[0]; first[1].Text != "Connection pool exhausted" || first[2].Int() != common {
		t.Errorf("the first row is %v", first)
	}
	if !slices.Contains(panel.Notes, "the first 5,000 of 30,001, by count") {
		t.Errorf("the notes are %q", panel.Notes)
	}
}

// JDK 25 throttles jdk.JavaExceptionThrow, so in a storm an error can have only its jdk.JavaErrorThrow.
func TestAnErrorThatTheThrottleDroppedHasItsRow(t *testing.T) {
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		declareThrows(c)
		throw := func(event string, at int, class, constructors string) {
			c.Event(event, at, c.Thread("main"), c.Stack("app.Main.run;"+class+".<init>;"+constructors), "no", c.Class(class))
		}
		throw("jdk.JavaExceptionThrow", 10, "java.io.IOException", "java.lang.Throwable.<init>")
		throw("jdk.JavaErrorThrow", 20, "java.lang.AssertionError", "java.lang.Error.<init>")
		throw("jdk.JavaExceptionThrow", 30, "java.lang.LinkageError", "java.lang.Error.<init>;java.lang.Throwable.<init>")
		throw("jdk.JavaErrorThrow", 31, "java.lang.LinkageError", "java.lang.Error.<init>")
		throw("jdk.JavaExceptionThrow", 32, "java.lang.LinkageError", "java.lang.Error.<init>")
	})}
	panel := ask(t, open, "exception-by-type", protocol.Selection{})
	if got := sums(&panel); !maps.Equal(got, map[string]int64{"java.io.IOException": 1, "java.lang.AssertionError": 1, "java.lang.LinkageError": 1}) {
		t.Error(got)
	}
}

func TestDatadogsExceptionSamplesAreInTheTables(t *testing.T) {
	data := publicBytes(t, "datadog-ddprof-hotspot11")
	open, want := store.Slots{analysistest.OpenBytes(t, store.Options{}, data)}, fixture.ParseSummary(fixture.RunJFR(t, data, "summary"))
	for _, id := range []string{"exception-by-type", "exception-by-message", "exception-by-thread", "exception-by-site", "exception-by-application-site"} {
		panel, total := ask(t, open, id, protocol.Selection{}), int64(0)
		for _, count := range sums(&panel) {
			total += count
		}
		if total != want["datadog.ExceptionSample"] || !strings.Contains(fmt.Sprint(panel.Notes), "sampled by the agent") {
			t.Errorf("%s counts %d, and the JDK %d; %q", id, total, want["datadog.ExceptionSample"], panel.Notes)
		}
	}
}

func TestOneReadingOfACounterAndNoLimitAreNotZero(t *testing.T) {
	figures := ask(t, store.Slots{written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.CompilerStatistics", "int compileCount", "long totalTimeSpent @Timespan(MILLISECONDS)")
		c.Event("jdk.CompilerStatistics", time.Second, 1279, 300)
	})}, "vm-figures", protocol.Selection{}).Figures
	if at := slices.IndexFunc(figures, func(f protocol.KeyFigure) bool { return f.Label == "Compilations" }); at < 0 || figures[at].Value.Kind != protocol.Missing {
		t.Errorf("%+v", figures)
	}
	unlimited := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.ActiveRecording", "long id", "long maxSize @DataAmount(BYTES)")
		c.Event("jdk.ActiveRecording", 1, 1, 0)
	})}
	if row := ask(t, unlimited, "active-recordings", protocol.Selection{}).Rows[0]; row[1].Kind != protocol.Missing {
		t.Errorf("no maximum size reads as %v", row)
	}
}

func TestABarOrARowOfCallsLeadsToAllOfThem(t *testing.T) {
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		for _, name := range jdk("SocketRead SocketWrite") {
			c.DeclareEvent(name, jfrwrite.Duration, jfrwrite.EventThread, "String host", "String address", "int port")
			for i := range 40 {
				c.Event(name, i, time.Duration(i*i)*time.Millisecond, c.Thread("main"), "db", "10.0.0.1", 5432+i%2)
			}
		}
	})}
	for id, column := range map[string]int{"socket-latency": 1, "socket-io-by-port": 3} {
		panel, mixed := ask(t, open, id, protocol.Selection{}), false
		for i, link := range panel.Leads {
			events, err := query.Run(t.Context(), open[0], protocol.Aggregate{Selection: protocol.Selection{Where: link.Where}, Events: link.Types})
			if want := panel.Rows[i][column].Int(); err != nil || events.Total.Events != want {
				t.Errorf("%s: %s where %s are %d, and the row has %d (%v)", id, link.Types, link.Where, events.Total.Events, want, err)
			}
			mixed = mixed || len(events.Total.Types) > 1
		}
		if !mixed {
			t.Errorf("no row of %s has calls of two kinds", id)
		}
	}
}

func TestARowLeadsToItsOwnThreadAmongNamesakes(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	threads := map[protocol.ThreadID]bool{}
	for _, link := range ask(t, open, `SocketRead where eventThread = "db-connection"`, protocol.Selection{}).Leads {
		b, err := open[0].BatchOf(t.Context(), *link.Example)
		if err != nil || link.Thread != b.ThreadAt(link.Example.Row) {
			t.Fatalf("%+v (%v)", link, err)
		}
		threads[link.Thread] = true
	}
	if len(threads) < 2 {
		t.Errorf("the rows lead to %d threads", len(threads))
	}
}

func TestAThreadEndsAfterItStarts(t *testing.T) {
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.ThreadStart", "*java.lang.Thread thread")
		c.DeclareEvent("jdk.ThreadEnd", "*java.lang.Thread thread")
		for at, event := range []string{"jdk.ThreadEnd", "jdk.ThreadStart", "jdk.ThreadEnd", "jdk.ThreadStart"} {
			c.Event(event, time.Duration(at)*time.Second, c.Thread("C2 CompilerThread1"))
		}
	})}
	starts := exported(t, open, "thread-start")
	if lived := len(starts.Columns) - 1; starts.Rows[0][lived] != 1e9 || starts.Rows[1][lived] != nil {
		t.Error(starts.text)
	}
}

func TestATableIsExportedAsItIsSortedAndSearched(t *testing.T) {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	export := protocol.Export{View: "shop.Order by endpoint", Order: protocol.RowOrder{SortBy: "Endpoint", Descending: true, Search: "/C"}}
	if err := ExportCSV(t.Context(), analysistest.Open(t, fixture.Shop25), export, out); err != nil || out.Flush() != nil {
		t.Fatal(err)
	}
	counts := map[any]int{}
	for _, order := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		counts[order.Values["endpoint"]]++
	}
	if want := fmt.Sprintf("Endpoint,Count\r\n/checkout,%d\r\n/cart,%d\r\n", counts["/checkout"], counts["/cart"]); text.String() != want {
		t.Errorf("%q, want %q", &text, want)
	}
}

func TestASiteIsTheApplicationsLineAndTheCallThatItMade(t *testing.T) {
	open := analysistest.Open(t, fixture.ServicePool)
	source, err := os.ReadFile(filepath.Join(fixture.ServiceSource(t), "PaymentClient.java"))
	before, _, found := strings.Cut(string(source), ".openStream(")
	if err != nil || !found {
		t.Fatal("the payment call is not in the source: ", err)
	}
	site := fmt.Sprint("com.acme.shop.PaymentClient.authorize:", strings.Count(before, "\n")+1)
	for _, id := range []string{
		"socket-io-by-site", "SocketRead by stackTrace.site, stackTrace.call show sum(duration)",
		`profile time where entryPoint ~ CheckoutServlet and stackTrace.call ~ java.net by stackTrace.site, stackTrace.call`,
	} {
		if first := ask(t, open, id, protocol.Selection{}).Rows[0]; first[0].Text != site || first[1].Text != "java.net.URL.openStream" {
			t.Errorf("%s starts with %v, want %s", id, first, site)
		}
	}
	if parks := ask(t, open, "ThreadPark where stackTrace.library = HikariCP by stackTrace.call show sum(duration)", protocol.Selection{}); !strings.HasSuffix(parks.Rows[0][0].Text, ".getConnection") {
		t.Errorf("the longest waits in HikariCP are %v", parks.Rows[0])
	}
}
