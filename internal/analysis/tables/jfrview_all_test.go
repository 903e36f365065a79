package tables

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/secret"
)

// A counterpart says which of a view's columns our table has. Each of the JDK's rows must be one of ours.
type counterpart struct {
	columns string // "theirs=ours", or one heading for both
	more    bool   // we have rows that the JDK merges or leaves out
	// list says that the JDK's one row is our list of names and values.
	list bool
}

const (
	phaseColumns  = "Average=Mean;Longest;Count;Total"
	memoryColumns = "Memory Type=Use;First Observed=First;Average=Mean;Last Observed=Last;Maximum=Peak"
)

var counterparts = map[string]counterpart{
	"active-recordings":              {columns: "Start=Started;Name;Destination"},
	"blocked-by-system-gc":           {columns: "Start Time=Start;Duration"},
	"class-loaders":                  {columns: "Classes", more: true},
	"compiler-phases":                {columns: "Level;Phase;" + phaseColumns},
	"contention-by-address":          {columns: "Class;Max Duration=Longest", more: true},
	"cpu-load-samples":               {columns: "Time;JVM User=JVM user;JVM System=JVM system;Machine Total=Machine"},
	"deoptimizations-by-site":        {columns: "Method", more: true},
	"deprecated-methods-for-removal": {columns: "Deprecated Method=Method"},
	"environment-variables":          {columns: "Key=Name;Value"},
	"events-by-count":                {columns: "Event Type=Event type;Count"},
	"events-by-name":                 {columns: "Event Type=Event type;Count"},
	"exception-by-message":           {columns: "Message"},
	"exception-count":                {columns: "Exceptions Thrown=Created"},
	"finalizers":                     {columns: "Class Overriding Finalize=Class;Finalizable Objects on Heap=Objects alive;Finalizers Run=Finalizers run"},
	"gc-concurrent-phases":           {columns: "Name=Phase;" + phaseColumns},
	"gc-parallel-phases":             {columns: "Name=Phase;" + phaseColumns},
	"jvm-flags":                      {columns: "Name=Flag"},
	"latencies-by-type":              {columns: "Event Type=Kind;Count=Waits;Average=Mean;Longest;Total=Time"},
	"longest-class-loading":          {columns: "Time=Start;Loaded Class=Class;Load Time=Duration", more: true},
	"longest-compilations":           {columns: "Start Time=Start;Duration;Compilation Level=Tier", more: true},
	"memory-leaks-by-class":          {columns: "Object Class=Class"},
	"method-calls":                   {columns: "Traced Method=Method;Caller;Invocations=Calls"},
	"modules":                        {columns: "Name=Module"},
	"monitor-inflation":              {columns: "Stack Trace=Method;Monitor Class=Class"},
	"native-libraries":               {columns: "Name=Library"},
	"native-library-failures":        {columns: "Operation;Library;Error Message=Error"},
	"native-memory-reserved":         {columns: memoryColumns},
	"native-methods":                 {columns: "Method;Samples"},
	"object-statistics":              {columns: "Class;Count=Objects;Heap Space=Size", more: true},
	"safepoints":                     {columns: "Start Time=Start;JNI Critical Threads=In JNI critical;Total Threads=Threads"},
	"system-properties":              {columns: "Key=Name;Value"},
	"thread-allocation":              {columns: "Thread;Allocated"},
	"thread-start":                   {columns: "Start Time=Start;Thread;Duration=Lived"},
	"cpu-load": {columns: `JVM User (Minimum)=User min;JVM User (Average)=User mean;JVM User (Maximum)=User max;
		JVM System (Minimum)=System min;JVM System (Average)=System mean;JVM System (Maximum)=System max;
		Machine Total (Minimum)=Machine min;Machine Total (Average)=Machine mean;Machine Total (Maximum)=Machine max`},
	"cpu-time-statistics": {columns: "Successful Samples=Successful;Failed Samples=Failed;Biased Samples=Biased;Total Samples=Samples;Lost Samples=Lost"},
	"gc-cpu-time":         {columns: "GC User Time=User;GC System Time=System;GC Wall Clock Time=Wall clock;Total Time=First to last;GC Count=Count"},
	"gc-references":       {columns: "Time;GC ID;Soft Ref.=Soft;Weak Ref.=Weak;Phantom Ref.=Phantom;Final Ref.=Final;Total Count=Total"},
	// The JDK's length runs from the first event that it read to the last, which are not the earliest and the latest.
	"recording":    {columns: "Event Count=Events;First Recorded Event=First;Last Recorded Event=Last;Dump Reason=Shutdown reason"},
	"thread-count": {columns: "Time;Active Threads=Live;Daemon Threads=Daemon;Accumulated Threads=Started so far;Peak Threads=Peak"},
	"tlabs":        {columns: "Count;Minimum Size=Smallest;Average Size=Mean;Maximum Size=Largest;Total Allocation=Total"},

	"compiler-configuration": {list: true}, "compiler-statistics": {list: true}, "cpu-tsc": {list: true}, "gc-configuration": {list: true},
	"heap-configuration": {list: true}, "jvm-information": {list: true}, "system-information": {list: true},
}

// withoutEvents has the views that the tour cannot fill. Those of containers are compared on a public recording.
var (
	containerViews = []string{"container-configuration", "container-cpu-throttling", "container-cpu-usage", "container-io-usage", "container-memory-usage"}
	withoutEvents  = slices.Concat(containerViews, []string{"class-modifications", "network-utilization", "system-processes"})
)

func TestEveryViewOfTheJDKIsATable(t *testing.T) {
	open, views := analysistest.Open(t, fixture.Tour), fixture.Views(t, fixture.Tour)
	if len(views) != 79 {
		t.Errorf("the JDK lists %d views", len(views))
	}
	for id, theirs := range views {
		t.Run(id, func(t *testing.T) {
			ours := exported(t, open, id)
			c, known := counterparts[id]
			switch {
			case known:
				c.compare(t, open[0], reshape(id, theirs), &ours)
			case id == "active-settings":
				compareSettingsWithJFRView(t, open[0], theirs, &ours)
			case slices.Contains(withoutEvents, id) && len(theirs) == 0 && len(ours.Rows) == 0:
			case !slices.ContainsFunc(namesakes, func(n namesake) bool { return n.id == id }):
				t.Error("no test compares it")
			}
		})
	}
}

func TestContainerTablesAgreeWithJFRView(t *testing.T) {
	data := publicBytes(t, "hotspot17-container-idle")
	rec := analysistest.OpenBytes(t, store.Options{}, data)
	for _, id := range containerViews[1:] { // the JDK's view of the configuration needs a field that JDK 17 lacks
		theirs := fixture.ParseView(fixture.RunJFR(t, data, "view", "--width", "400", id))
		ours := exported(t, store.Slots{rec}, id)
		counterpart{list: true}.compare(t, rec, theirs, &ours)
	}
}

// reshape drops the further lines of a stack, and makes two rows of the JDK's one about TLABs.
func reshape(id string, theirs []map[string]string) []map[string]string {
	if id == "tlabs" {
		inside, outside := map[string]string{}, map[string]string{}
		for label, value := range theirs[0] {
			where, name, _ := strings.Cut(label, " TLAB ")
			map[bool]map[string]string{true: inside, false: outside}[where == "Inside"][name] = value
		}
		return []map[string]string{inside, outside}
	}
	return slices.DeleteFunc(theirs, func(row map[string]string) bool { return id == "blocked-by-system-gc" && row["Duration"] == "" })
}

func (c counterpart) compare(t *testing.T, rec *store.Recording, theirs []map[string]string, ours *exportedTable) {
	t.Helper()
	switch {
	case len(theirs) == 0:
		t.Fatal("the JDK has no rows")
	case c.list:
		compareList(t, theirs[0], ours)
		return
	case len(ours.Rows) < len(theirs) && !strings.Contains(c.columns, "Stack Trace"), len(ours.Rows) > len(theirs) && !c.more:
		t.Errorf("%d rows, and the JDK has %d", len(ours.Rows), len(theirs))
	}
	for _, their := range theirs {
		agrees := func(row []any) bool {
			for pair := range strings.SplitSeq(c.columns, ";") {
				theirHeading, ourHeading := headings(strings.TrimSpace(pair))
				column := slices.Index(ours.Columns, ourHeading)
				if text, ok := their[theirHeading]; !ok || !sameCell(t, rec, text, row[column], ours.Units[column]) {
					return false
				}
			}
			return true
		}
		if !slices.ContainsFunc(ours.Rows, agrees) {
			t.Errorf("the JDK has %v, and we have %v %.600s", their, ours.Columns, fmt.Sprint(ours.Rows))
		}
	}
}

func sameCell(t *testing.T, rec *store.Recording, theirs string, ours any, unit string) bool {
	t.Helper()
	switch ours := ours.(type) {
	case nil:
		return theirs == "N/A" || theirs == "Indefinite"
	case float64:
		if unit == "nanoseconds from the start" {
			return theirs == time.Unix(0, rec.Info.Start+int64(ours)).UTC().Format(time.TimeOnly)
		}
		want, within, ok := readPrinted(theirs)
		if unit == "nanoseconds" {
			within++ // the JDK rounds a mean to whole nanoseconds first
		}
		return ok && math.Abs(ours-want) <= within
	default:
		text := fmt.Sprint(ours)
		return text == theirs || text == secret.Masked && slices.Contains(fixture.Secrets, theirs)
	}
}

// compareList expects each of the JDK's values among ours, which are written for people. The labels differ.
func compareList(t *testing.T, theirs map[string]string, ours *exportedTable) {
	t.Helper()
	inOurUnits := strings.NewReplacer(" KiB", " kB", " MiB", " MB", " GiB", " GB", " B", " bytes")
	for _, label := range slices.Sorted(maps.Keys(theirs)) {
		text := theirs[label]
		want, within, isNumber := readPrinted(text)
		found := slices.ContainsFunc(ours.Rows, func(row []any) bool {
			value := strings.Join(strings.Fields(row[1].(string)), " ")
			if got, rounding, ok := readPrinted(inOurUnits.Replace(value)); ok && isNumber {
				return math.Abs(got-want) <= within+rounding || want < 0 && value == "not set"
			}
			start := text[:min(len(text), 25)] // long texts wrap, or hold a secret
			return strings.Contains(value, start) || isNumber && want < 0 && value == "not set"
		})
		if !found && text != "N/A" {
			t.Errorf("the JDK has %s: %s, and we have %v", label, text, ours.Rows)
		}
	}
}

func compareSettingsWithJFRView(t *testing.T, rec *store.Recording, theirs []map[string]string, ours *exportedTable) {
	t.Helper()
	values := map[string]string{}
	for _, row := range ours.Rows {
		name, setting, _ := strings.Cut(row[0].(string), "#")
		values[rec.Type(name).Label+"#"+strings.ToLower(setting)], _ = row[1].(string)
	}
	for _, their := range theirs {
		for heading, want := range their {
			key := their["Event Type"] + "#" + strings.ToLower(strings.ReplaceAll(heading, " ", ""))
			if heading != "Event Type" && values[key] != want {
				t.Errorf("%s is %q, and the JDK has %q", key, values[key], want)
			}
		}
	}
	if len(theirs) < 100 {
		t.Errorf("the JDK has settings for only %d types", len(theirs))
	}
}

// readPrinted reads a number of "jfr view", and how far the true one can lie from it.
func readPrinted(text string) (value, within float64, ok bool) {
	digits, unit, _ := strings.Cut(strings.NewReplacer(",", "", "%", " %").Replace(text), " ")
	if minutes, seconds, isLong := strings.Cut(text, " m "); isLong {
		large, _, okLarge := readPrinted(minutes + " min")
		small, within, okSmall := readPrinted(seconds)
		return large + small, within, okLarge && okSmall
	}
	value, err := strconv.ParseFloat(digits, 64)
	_, decimals, _ := strings.Cut(digits, ".")
	if unit == "ms" && len(decimals) == 6 { // three digits, padded with zeros
		return value * 1e6, max(value*1e6/200, 1), err == nil
	}
	return value * scales[unit], 0.501 * scales[unit] * math.Pow10(-len(decimals)), err == nil && scales[unit] != 0
}
