package tables

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// A namesake says how a table matches the one that "jfr view" prints. Columns are
// "theirs=ours", or one heading for both. docs/jvm-views.md explains the differences.
type namesake struct {
	id, key, columns string
}

var namesakes = []namesake{
	{id: "hot-methods", key: "Method", columns: "Samples;Percent=Share"},
	{id: "cpu-time-hot-methods", key: "Method", columns: "Samples"},
	{id: "allocation-by-class", key: "Object Type=Class"},
	{id: "allocation-by-site", key: "Method"},
	{id: "allocation-by-thread", key: "Thread"},
	{id: "contention-by-class", key: "Lock Class=Class", columns: "Count=Waits;Avg.=Mean;Max.=Longest"},
	{id: "contention-by-site", key: "StackTrace=Method", columns: "Count=Waits;Avg.=Mean;Max.=Longest"},
	{id: "contention-by-thread", key: "Thread", columns: "Count=Waits;Avg=Mean;Max.=Longest"},
	{id: "exception-by-type", key: "Class", columns: "Count"},
	{id: "exception-by-site", key: "Method", columns: "Count"},
	{id: "file-reads-by-path", key: "Path", columns: "Reads;Total Read=Read"},
	{id: "file-writes-by-path", key: "Path", columns: "Writes;Total Written=Written"},
	{id: "socket-reads-by-host", key: "Host", columns: "Reads;Total Read=Read"},
	{id: "socket-writes-by-host", key: "Host", columns: "Writes;Total Written=Written"},
	{id: "gc", key: "GC ID", columns: "Heap Before GC=Heap before;Heap After GC=Heap after;Longest Pause=Longest pause"},
	{id: "gc-pauses", columns: "Total Pause Time=Total;Number of Pauses=Count;Minimum Pause Time=Shortest;Average Pause Time=Mean;Maximum Pause Time=Longest"},
	{id: "gc-pause-phases", key: "Name=Phase", columns: "Average=Mean;Longest;Count;Total"},
	{id: "memory-leaks-by-site", key: "Application Method=Method"},
	{id: "native-memory-committed", key: "Memory Type=Use", columns: "First Observed=First;Average=Mean;Last Observed=Last;Maximum=Peak"},
	{id: "pinned-threads", key: "Method", columns: "Pinned Count=Count;Longest Pinning=Longest;Total Time Pinned=Time"},
	{id: "thread-cpu-load", key: "Thread", columns: "System=Last system;User=Last user"},
	{id: "deoptimizations-by-reason", key: "Reason", columns: "Count"},
	{id: "vm-operations", key: "VM Operation=Operation", columns: "Average Duration=Mean;Longest Duration=Longest;Count;Total Duration=Total"},
	{id: "method-timing", key: "Timed Method=Method", columns: "Invocations=Calls;Minimum Time=Shortest;Average Time=Mean;Maximum Time=Longest"},
}

var scales = map[string]float64{
	"": 1, "%": 0.01, "ms": 1e6, "s": 1e9, "min": 60e9, "Hz": 1, "GHz": 1e9, "byte": 1, "bytes": 1, "kB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30,
}

func printed(t *testing.T, text string) (value, within float64) {
	t.Helper()
	value, within, ok := readPrinted(text)
	if !ok {
		t.Fatalf("cannot read %q", text)
	}
	return value, within
}

func headings(pair string) (theirs, ours string) {
	if theirs, ours, differ := strings.Cut(pair, "="); differ {
		return theirs, ours
	}
	return pair, pair
}

func (e *exportedTable) cell(row []any, label string) any { return row[slices.Index(e.Columns, label)] }

func TestTablesAgreeWithJFRView(t *testing.T) {
	comparedRows := map[string]int{}
	for _, name := range fixture.Viewed() {
		open, views := analysistest.Open(t, name), fixture.Views(t, name)
		for _, n := range namesakes {
			t.Run(name+"/"+n.id, func(t *testing.T) {
				theirs, ours := views[n.id], exported(t, open, n.id)
				n.adjust(t, name, theirs)
				switch {
				case strings.HasPrefix(n.id, "allocation"):
					n.compareAllocation(t, name, theirs, &ours)
				case n.id == "memory-leaks-by-site":
					n.compareLeaks(t, theirs, &ours)
				default:
					n.compare(t, theirs, &ours)
				}
				comparedRows[n.id] += len(theirs)
			})
		}
	}
	for _, n := range namesakes {
		if comparedRows[n.id] == 0 {
			t.Errorf("no recording has rows for %s", n.id)
		}
	}
}

// adjust applies the deliberate differences about exceptions to the JDK's rows.
func (n *namesake) adjust(t *testing.T, name string, theirs []map[string]string) {
	t.Helper()
	if !strings.HasPrefix(n.id, "exception") || fixture.Counts(t, name)["jdk.JavaExceptionThrow"] == 0 {
		return
	}
	for _, row := range theirs {
		key := row[n.key]
		if strings.HasSuffix(key, "Error") || key == "Stuck.audit()" || strings.Contains(key, "MethodHandleNatives.resolve") {
			count, _ := printed(t, row["Count"])
			row["Count"] = fmt.Sprint(count / 3) // each Error wrote three events
		}
		if key == "Stuck.main(String[])" {
			row[n.key] = "Stuck$Invoice.<init>(int)"
		}
	}
}

// rowsLike returns our rows with the key of one of theirs. Threads can share a name.
func (n *namesake) rowsLike(their map[string]string, ours *exportedTable) [][]any {
	theirKey, ourKey := headings(n.key)
	key, _, _ := strings.Cut(their[theirKey], ".0x") // the address of a lambda
	return slices.DeleteFunc(slices.Clone(ours.Rows), func(row []any) bool { return n.key != "" && fmt.Sprint(ours.cell(row, ourKey)) != key })
}

func (n *namesake) compare(t *testing.T, theirs []map[string]string, ours *exportedTable) {
	t.Helper()
	const longestList = 25 // "jfr view" cuts some tables here
	if len(theirs) != len(ours.Rows) && len(theirs) != longestList {
		t.Errorf("%d rows, and the JDK has %d", len(ours.Rows), len(theirs))
	}
	for _, their := range theirs {
		agrees := func(row []any) bool {
			for pair := range strings.SplitSeq(n.columns, ";") {
				theirHeading, ourHeading := headings(pair)
				want, within := printed(t, their[theirHeading])
				if got, ok := ours.cell(row, ourHeading).(float64); !ok || math.Abs(got-want) > within {
					return false
				}
			}
			return true
		}
		if like := n.rowsLike(their, ours); !slices.ContainsFunc(like, agrees) {
			t.Errorf("the JDK has %v, and we have %v %v", their, ours.Columns, like)
		}
	}
}

// compareAllocation lets a row lack only the first samples of threads that are older than the recording.
func (n *namesake) compareAllocation(t *testing.T, name string, theirs []map[string]string, ours *exportedTable) {
	t.Helper()
	young := map[string]bool{}
	for _, start := range fixture.Events(t, name, "jdk.ThreadStart") {
		thread, _ := start.Values["thread"].(map[string]any)
		young[fmt.Sprint(thread["javaName"])] = thread["javaName"] != "main"
	}
	samples := fixture.Samples(t, name, "jdk.ObjectAllocationSample")
	slices.SortFunc(samples, func(a, b fixture.Sample) int { return cmp.Compare(a.Start, b.Start) })
	var all, leftOut, kept float64
	for _, sample := range samples {
		all += float64(sample.Weight)
		if !young[sample.Thread] {
			leftOut, young[sample.Thread] = leftOut+float64(sample.Weight), true
		}
	}
	for _, row := range ours.Rows {
		kept += ours.cell(row, "Allocated").(float64)
	}
	if kept != all-leftOut {
		t.Errorf("%.0f bytes, want %.0f less %.0f", kept, all, leftOut)
	}
	for _, their := range theirs {
		share, within := printed(t, their["Allocation Pressure"])
		got := 0.0
		for _, row := range n.rowsLike(their, ours) {
			got += ours.cell(row, "Allocated").(float64)
		}
		lacking := (share-within)*all - got
		leftOut -= max(lacking, 0)
		if got > (share+within)*all || leftOut < 0 {
			t.Errorf("the JDK has %v of %.0f bytes, and we have %.0f", their, all, got)
		}
	}
}

// compareLeaks expects the one object that the JDK shows for a site to be among ours.
func (n *namesake) compareLeaks(t *testing.T, theirs []map[string]string, ours *exportedTable) {
	t.Helper()
	for _, their := range theirs {
		if their["Application Method"] == "N/A" { // we show the JDK's own method
			continue
		}
		age, within := printed(t, their["Object Age"])
		like := n.rowsLike(their, ours)
		if len(like) != 1 || age+within < ours.cell(like[0], "Youngest").(float64) || age-within > ours.cell(like[0], "Oldest").(float64) {
			t.Errorf("the JDK has %v, and we have %v", their, like)
		}
	}
}
