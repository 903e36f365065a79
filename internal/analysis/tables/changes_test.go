package tables

import (
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// withFileCalls is a recording in which file calls were enabled, and only some kinds happened.
func withFileCalls(t *testing.T, threshold string, happened ...string) *store.Recording {
	t.Helper()
	return written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.ActiveSetting", "long id", "String name", "String value")
		for _, name := range jdk("FileRead FileWrite FileForce") {
			id := c.DeclareEvent(name, jfrwrite.Duration, jfrwrite.EventThread, "String path").ID
			c.Event("jdk.ActiveSetting", 0, id, "enabled", "true")
			c.Event("jdk.ActiveSetting", 0, id, "threshold", threshold)
		}
		for _, name := range happened {
			c.Event(name, time.Second, time.Second, c.Thread("main"), "/data")
		}
	})
}

func fileTime(t *testing.T, now, baseline *store.Recording) []protocol.Value {
	t.Helper()
	panel := ask(t, store.Slots{now, baseline}, "changed-figures", protocol.Selection{})
	return panel.Rows[rowWith(t, &panel, "In file calls")]
}

func TestEqualSettingsAreNoDifferenceHoweverSpeltAndWhateverHappened(t *testing.T) {
	now, baseline := withFileCalls(t, "10 ms", "jdk.FileRead", "jdk.FileForce"), withFileCalls(t, "10.0 ms", "jdk.FileWrite")
	if row := fileTime(t, now, baseline); strings.Contains(row[0].Text, "differ") || row[3].Float() != 1 {
		t.Errorf("twice the time gives %v", row)
	}
	if rows := ask(t, store.Slots{now, baseline}, "changed-settings", protocol.Selection{}).Rows; len(rows) > 0 {
		t.Errorf("the settings differ in %v", rows)
	}
	if row := fileTime(t, now, withFileCalls(t, "20 ms", "jdk.FileWrite")); !strings.Contains(row[0].Text, "differ") || row[3].Kind != protocol.Missing {
		t.Errorf("another threshold gives %v", row)
	}
}

func TestAnEnabledTypeWithoutEventsComparesAsZero(t *testing.T) {
	busy := withFileCalls(t, "10 ms", "jdk.FileRead")
	if row := fileTime(t, withFileCalls(t, "10 ms"), busy); row[2] != protocol.IntValue(0) || row[3].Float() != -1 {
		t.Errorf("enabled: %v", row)
	}
	unrecorded := written(t, func(c *jfrwrite.Chunk) { c.Sample(1, "main", "app.Main.run") })
	if row := fileTime(t, unrecorded, busy); row[2].Kind != protocol.Missing || row[3].Kind != protocol.Missing {
		t.Errorf("not recorded: %v", row)
	}
}

func TestAFindingAboutAnotherLockHasNotStayed(t *testing.T) {
	about := func(locks ...string) *protocol.FindingList {
		list := &protocol.FindingList{Checks: []protocol.Check{{ID: "lock-contention", Outcome: protocol.Found}}}
		for _, lock := range locks {
			list.Findings = append(list.Findings, protocol.Finding{ID: "lock-contention", Subject: lock, Title: lock})
		}
		return list
	}
	var panel protocol.Panel
	addFindings(&panel, about("Ledger", "Log"), about("Cache", "Log"))
	for lock, want := range map[string]string{"Ledger": "Went", "Cache": "Came", "Log": "Stayed"} {
		if row := panel.Rows[rowWith(t, &panel, lock)]; row[0].Text != want {
			t.Errorf("%s: %v", lock, row)
		}
	}
}

// Both runs have the same planted leak, and only one has paths to GC roots.
func TestALeakIsOneRowThoughOnlyOneSideNamesItsField(t *testing.T) {
	open := store.Slots{analysistest.Open(t, fixture.ShopRegressed)[0], analysistest.Open(t, fixture.Shop25)[0]}
	var leaks [][]protocol.Value
	for _, row := range ask(t, open, "changed-findings", protocol.Selection{}).Rows {
		if strings.Contains(row[1].Text+row[2].Text, " grow") {
			leaks = append(leaks, row)
		}
	}
	if len(leaks) != 1 || leaks[0][0].Text != "Stayed" {
		t.Errorf("the leak is listed as %v", leaks)
	}
}

func TestALeakFromElsewhereHasNotStayed(t *testing.T) {
	leak := func(subject, site string) []protocol.Finding {
		return []protocol.Finding{{ID: "heap-growth", Subject: subject, Stack: []protocol.StackLine{{Method: site}}}}
	}
	if pairs := pairUp(leak("app.Cart.items", "app.Cart.add"), leak("app.Log.keep", "app.Log.keep")); len(pairs) != 2 {
		t.Errorf("two leaks make %d rows", len(pairs))
	}
}

func TestAnArgumentWithASecretIsMaskedButNotThatItWasGiven(t *testing.T) {
	with := func(arguments string) *store.Recording {
		return written(t, func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.JVMInformation", "String jvmArguments")
			c.Event("jdk.JVMInformation", 0, arguments)
		})
	}
	panel := ask(t, store.Slots{with("-Xmx1g -Dapi.token=hunter2hunter2"), with("-Xmx1g")}, "changed-flags", protocol.Selection{})
	if row := panel.Rows[rowWith(t, &panel, "-Dapi.token")]; strings.Contains(row[0].Text, "hunter2") || row[2].Text != given {
		t.Errorf("the row is %v", row)
	}
}
