package tables

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threads"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var (
	monitors     = source{events: "JavaMonitorEnter", profile: "lock", threaded: true}
	parks        = source{events: "ThreadPark", profile: "park", threaded: true}
	lockParks    = source{events: "ThreadPark", where: vitals.LockParks, profile: "park", threaded: true}
	pinning      = source{events: "VirtualThreadPinned", threaded: true}
	threadCounts = source{events: "JavaThreadStatistics"}
	threadStarts = source{events: "ThreadStart"}
	threadDumps  = source{events: "ThreadDump", keep: protocol.Latest}
)

const noLockParks = "No recorded park was on a `java.util.concurrent` lock."

const waits = "Waits: count; Time: sum(duration); Mean: mean(duration); P90: p90(duration); Longest: max(duration)"

var locks = page{
	id: "locks", note: "Times are summed over threads",
	figures: []figure{
		{label: "Deadlocks", source: threadDumps, compute: countDeadlocks},
		{label: "Blocked on monitors", source: monitors, value: "sum(duration)", note: "longest #", detail: "max(duration)"},
		{label: "Held mostly by", source: monitors, compute: worstHolder},
		{label: "Parked on locks", source: lockParks, value: "sum(duration)", note: "longest #", detail: "max(duration)"},
		{label: "Pinned", source: pinning, value: "sum(duration)", note: "longest #", detail: "max(duration)"},
		{label: "Live threads", source: threadCounts, value: "last(activeCount)", note: "peak #", detail: "max(activeCount)"},
		{label: "Threads started", source: threadStarts, value: "count", note: "#", detail: "count/s"},
	},
	charts: []*chart{
		{id: "contention", title: "Threads blocked or pinned", none: noLockParks, needs: "JavaMonitorEnter ThreadPark VirtualThreadPinned", adjust: countWaiters, series: []series{
			{label: "Monitors", source: monitors, value: "sum(duration)/s", shape: protocol.BarSeries, tone: protocol.BlockedTone, stacked: true},
			{label: "Other locks", source: lockParks, value: "sum(duration)/s", shape: protocol.BarSeries, tone: protocol.ParkedTone, stacked: true},
			{label: "Pinned", source: pinning, value: "sum(duration)/s", shape: protocol.BarSeries, tone: protocol.Blue, stacked: true},
		}},
		&cpuChart,
		{id: "threads", title: "Threads", series: []series{
			{label: "Live", source: threadCounts, value: "max(activeCount)", shape: protocol.AreaSeries, tone: protocol.Green},
			{label: "Daemon", source: threadCounts, value: "max(daemonCount)", tone: protocol.Grey},
		}},
	},
	blocks: []block{
		{tables: []*table{{
			id: "deadlocks", title: "Deadlocks", source: threadDumps, fill: listDeadlocks, none: "No thread dump shows one.",
			note: "From thread dumps: a wait that never ends writes no event",
		}}},
		{title: "Monitor contention", tables: []*table{
			{id: "contention-by-class", title: "Contention by monitor class", tab: "By class", source: monitors, sort: "Time", columns: "Class: monitorClass; " + waits},
			{
				id: "contention-by-owner", title: "Contention by owner", tab: "By owner", source: monitors, sort: "Time",
				columns: "Class: monitorClass; Owner: previousOwner; " + waits, note: "The owner held the monitor last, so in a queue it is often another waiter",
			},
			{id: "contention-by-site", title: "Contention by site", tab: "By site", source: monitors, sort: "Time", columns: "Method: stackTrace.topFrame; " + waits},
			{id: "contention-by-thread", title: "Contention by thread", tab: "By thread", source: monitors, sort: "Time", columns: "Thread: eventThread; " + waits},
		}},
		{title: "Parks and waits", tables: []*table{
			{
				id: "lock-parks", title: "Parks on locks", tab: "On locks", source: lockParks, sort: "Time",
				columns: "Method: stackTrace.waitSite; Class: parkedClass; " + waits, none: noLockParks,
			},
			{
				id: "parks", title: "Parks", tab: "All parks", source: parks, sort: "Time",
				columns: "Method: stackTrace.waitSite; Class: parkedClass; " + waits, note: "Most parks are idle threads waiting for work",
			},
			{
				id: "monitor-waits", title: "Object.wait calls", tab: "Object.wait", source: source{events: "JavaMonitorWait", profile: "wait", threaded: true}, sort: "Time",
				columns: "Method: stackTrace.waitSite; Class: monitorClass; " + waits, note: "This is mostly idling, and not contention",
			},
		}},
		{tables: []*table{{
			id: "pinned-threads", title: "Pinned virtual threads", source: pinning, sort: "Time",
			columns: "Method: stackTrace.appFrame; Reason: pinnedReason; Count: count; Time: sum(duration); Longest: max(duration)",
		}}},
		{title: "Threads", tables: []*table{
			{
				id: "thread-cpu-load", title: "Thread CPU load", tab: "CPU load", source: source{events: "ThreadCPULoad", threaded: true},
				columns: "Thread: eventThread; OS ID: eventThread.osThreadId; Mean: mean(user+system); Peak: max(user+system); Last user: last(user); Last system: last(system); Readings: count",
				note:    "Of all the processors that the JVM may use",
			},
			{
				id: "thread-starts", title: "Thread starts", tab: "Starts", source: threadStarts,
				columns: "Threads: thread.pool; Started in: stackTrace.appFrame; Starts: count; Rate: count/s",
			},
			{id: "thread-dumps", title: "Thread dumps", tab: "Dumps", source: threadDumps, fill: listDumps, note: "Select a dump to read it"},
		}},
	},
}

// countWaiters shows seconds of waiting per second as what they are: a number of threads.
func countWaiters(_ context.Context, _ *job, panel *protocol.Panel) error {
	panel.Unit, panel.Top = protocol.Count, 1
	return nil
}

func worstHolder(ctx context.Context, j *job, f *protocol.KeyFigure) error {
	convoy, err := threads.Contention(ctx, j.open, protocol.Contention{Selection: j.selection})
	if convoy.Holder.Mostly() {
		f.Value, f.Note = protocol.TextValue(convoy.Holder.Name), convoy.Monitor[strings.LastIndexByte(convoy.Monitor, '.')+1:]
	}
	return err
}

func countDeadlocks(ctx context.Context, j *job, f *protocol.KeyFigure) error {
	found, err := vitals.Deadlocks(ctx, j.rec, j.selection)
	f.Value, f.Unit, f.Note = protocol.IntValue(int64(len(found))), protocol.Count, "in thread dumps"
	return err
}

func listDeadlocks(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	found, err := vitals.Deadlocks(ctx, j.rec, j.selection)
	panel.Columns = append(textColumns("Thread", "Waits for", "Held by", "In"), column("First seen", protocol.Instant), column("Deadlock", protocol.Plain))
	panel.Columns[1].Code, panel.Columns[3].Code = true, true
	for i := range found {
		d := &found[i]
		for _, thread := range d.Threads {
			addRow(panel, protocol.RowLead{Type: "jdk.ThreadDump", ThreadName: thread.Name, Example: &d.Dump},
				append(texts(thread.Name, thread.Lock, thread.Holder, thread.Site), protocol.IntValue(d.First), protocol.IntValue(int64(i+1)))...)
		}
	}
	return err
}

func listDumps(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	counted := [][2]string{
		{"Threads", "State: "}, {"Runnable", "State: RUNNABLE"}, {"Blocked", "State: BLOCKED"}, {"Waiting", "State: WAITING"},
		{"Timed waiting", "State: TIMED_WAITING"}, {"Deadlocks", "\nFound one Java-level deadlock"},
	}
	panel.Columns = []protocol.PanelColumn{column("Taken", protocol.Instant)}
	for _, c := range counted {
		panel.Columns = append(panel.Columns, column(c[0], protocol.Count))
	}
	scope := store.Scope{Selection: protocol.Selection{JVM: j.selection.JVM, Range: j.selection.Range}, Types: []string{"jdk.ThreadDump"}}
	return j.rec.Scan(ctx, scope, func(b *store.Batch) error {
		events, err := b.Events()
		if err != nil {
			return err
		}
		slices.SortFunc(b.Rows, func(x, y int32) int { return cmp.Compare(b.Start[x], b.Start[y]) })
		for _, row := range b.Rows {
			dump, ref, values := events.At(int(row)).Field("result").Text(), b.Ref(row), []protocol.Value{protocol.IntValue(b.Start[row])}
			for _, c := range counted {
				values = append(values, protocol.IntValue(int64(strings.Count(dump, c[1]))))
			}
			addRow(panel, protocol.RowLead{Type: "jdk.ThreadDump", Example: &ref}, values...)
		}
		return nil
	})
}
