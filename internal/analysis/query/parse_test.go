package query

import (
	"reflect"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

var lines = []string{
	"jdk.FileRead", "jdk.FileRead sort duration limit 10", "jdk.FileRead show distinct(path)",
	`jdk.FileRead, jdk.FileWrite where path ~ "sort by show" by path, eventThread.pool show count, sum(bytesRead|bytesWritten)/s`,
	"a.B where limit > 1,000 and by = show by limit, by show count% if sort > 1,500, p99.9(x+y) sort limit ascending limit 3",
	`profile cpu where "text" during slowest 10% of shop.Order where endpoint = "/cart" by stackTrace.topFrame show sum([weight])%`,
	`jdk.SocketRead during entry Orders.doGet part "HikariCP (pool)" by host`,
	"profile time during slowest 1% of entry Orders.doGet by stackTrace.site",
	`"an odd, (name)" during "another one" by x`,
}

func TestALineSurvivesReadingAndWriting(t *testing.T) {
	for _, line := range lines {
		q, err := Parse(line)
		if err != nil || q.Line() != line {
			t.Errorf("%s\nbecame\n%s\n%v", line, q.Line(), err)
		}
	}
	got := MustParse("a.B, c.D  WHERE x > 1\n during e.F where y = 2 by p,q show count , max( z ) if w = 3 sort by max(z) if w = 3 limit 5")
	want := protocol.Aggregate{
		Events: []string{"a.B", "c.D"}, Where: "x > 1", Selection: protocol.Selection{During: protocol.During{Event: "e.F", Where: "y = 2"}},
		GroupBy: []string{"p", "q"}, Measures: []protocol.Measure{{}, {Op: protocol.OpMax, Path: "z", Where: "w = 3"}}, SortBy: 4, Limit: 5,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%+v\nwant %+v", got, want)
	}
}

func TestALineAsPeopleTypeItMeansTheSame(t *testing.T) {
	for typed, want := range map[string]string{
		"\ufeffa.B\r\nBY x\u00a0SHOW Count, SUM( y ) SORT BY sum(Y) DESC LIMIT 2\r\n": "a.B by x show count, sum(y) sort sum(y) limit 2",
		"a.B by x sort count asc":                   "a.B by x show count sort count ascending",
		"a.B limit 2 sort X by x":                   "a.B by x sort x limit 2",
		"Order during slowest 5% of Order by group": "Order during slowest 5% of Order by group",
		"Order where kind = order by x":             "Order where kind = order by x",
	} {
		if q, err := Parse(typed); err != nil || q.Line() != want {
			t.Errorf("%q reads as %q (%v)", typed, q.Line(), err)
		}
	}
}

func TestAMistakeInALineIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"":                               "starts with an event type",
		"SELECT * FROM a.B":              "no name of an event type",
		"a.B show avg(x)":                `no measure "avg"`,
		"a.B show p101(x)":               `no measure "p101"`,
		"a.B show sum2(x)":               `no measure "sum2"`,
		"a.B show sum":                   "a measure of one field",
		"a.B show count(*)":              "write count",
		"a.B show max(x)%":               "no share",
		"a.B by":                         `belongs after "by"`,
		"a.B by x y":                     "commas between",
		"a.B by x by y":                  `only one "by"`,
		"a.B by x sort y":                "cannot sort",
		"a.B group by x":                 "SQL's group by",
		"a.B by x ORDER BY x":            "SQL's group by",
		"a.B limit ten":                  "number of rows",
		"a.B where x >":                  "A value belongs",
		"a.B during slowest 200% of c.D": "cannot read during",
	} {
		if _, err := Parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range lines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		q, err := Parse(line)
		if err != nil {
			return
		}
		// A line that was copied from the page must mean the same when it is pasted.
		if again, err := Parse(q.Line()); err != nil || again.Line() != q.Line() {
			t.Errorf("%q is written as %q, which reads as %q (%v)", line, q.Line(), again.Line(), err)
		}
	})
}
