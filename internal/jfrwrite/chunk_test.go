package jfrwrite_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

// Tests of the parser stand on this package, so its judge is the JDK.
func TestTheJDKReadsWhatIsWritten(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("demo.All", jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace, "long size @DataAmount(BYTES)",
		"short negative", "float share @Percentage", "String a", "String b", "String c", "String d")
	c.Constant("java.lang.String", 7, "pooled")
	c.Checkpoint()
	c.Event("demo.All", time.Second, time.Millisecond, c.Thread("main"), c.Stack("App.main;java.util.Map.put"), 2048, -2, 0.5,
		"plain", jfrwrite.UTF16("wide"), jfrwrite.Latin1("narrow"), jfrwrite.PooledString(7))

	output := strings.Join(strings.Fields(fixture.RunJFR(t, c.Bytes(), "print")), " ")
	for _, want := range []string{
		"startTime = 00:00:01.000", "duration = 1.00 ms", "size = 2.0 kB", "negative = -2", "share = 50.00%",
		`a = "plain" b = "wide" c = "narrow" d = "pooled"`, `eventThread = "main"`, "java.util.Map.put() line: 1 App.main() line: 1",
	} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in %s", want, output)
		}
	}
}
