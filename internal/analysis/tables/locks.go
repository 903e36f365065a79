package tables

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/threads"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// onLocks keeps the parks on a java.util.concurrent lock, and not those of idle threads.
const onLocks = `parkedClass ~ "java.util.concurrent.locks.*Lock" and not stackTrace ~ "$ConditionObject."`

var (
	monitors     = source{events: jdk("JavaMonitorEnter"), profile: "lock", threaded: true}
	parks        = source{events: jdk("ThreadPark"), profile: "park", threaded: true}
	lockParks    = source{events: jdk("ThreadPark"), where: onLocks, profile: "park", threaded: true}
	pinning      = source{events: jdk("VirtualThreadPinned"), threaded: true}
	threadCounts = source{events: jdk("JavaThreadStatistics")}
	threadStarts = source{events: jdk("ThreadStart")}
	threadDumps  = source{events: jdk("ThreadDump"), keep: protocol.Latest}
)

const noLockParks = "No recorded park was on a `java.util.concurrent` lock."

const waits = "Waits: count; Time: sum(duration); Mean: mean(duration); P90: p90(duration); Longest: max(duration)"

var locks = page{
	id: "locks", note: "Times are summed over threads",
	figures: []figure{
		{label: "Deadlocks", source: threadDumps, compute: countDeadlocks},
		{
			label: "Blocked on monitors", source: monitors, value: measure("sum(duration)"), note: "longest #",
			detail: measure("max(duration)"),
		},
		{label: "Held mostly by", source: monitors, compute: worstHolder},
		{label: "Parked on locks", source: lockParks, value: measure("sum(duration)"), note: "longest #", detail: measure("max(duration)")},
		{label: "Pinned", source: pinning, value: measure("sum(duration)"), note: "longest #", detail: measure("max(duration)")},
		{
			label: "Live threads", source: threadCounts, value: measure("last(activeCount)"), note: "peak #",
			detail: measure("max(activeCount)"),
		},
		{label: "Threads started", source: threadStarts, value: measure("count"), note: "#", detail: measure("count/s")},
	},
	charts: []*chart{
		{id: "contention", title: "Threads blocked or pinned", none: noLockParks, needs: jdk("JavaMonitorEnter ThreadPark VirtualThreadPinned"), adjust: countWaiters, series: []series{
			{
				label: "Monitors", source: monitors, value: measure("sum(duration)/s"), shape: protocol.BarSeries,
				tone: protocol.BlockedTone, stacked: true,
			},
			{
				label: "Other locks", source: lockParks, value: measure("sum(duration)/s"), shape: protocol.BarSeries,
				tone: protocol.ParkedTone, stacked: true,
			},
			{
				label: "Pinned", source: pinning, value: measure("sum(duration)/s"), shape: protocol.BarSeries, tone: protocol.Blue,
				stacked: true,
			},
		}},
		&cpuChart,
		{id: "threads", title: "Threads", series: []series{
			{label: "Live", source: threadCounts, value: measure("max(activeCount)"), shape: protocol.AreaSeries, tone: protocol.Green},
			{label: "Daemon", source: threadCounts, value: measure("max(daemonCount)"), tone: protocol.Grey},
		}},
	},
	blocks: []block{
		{tables: []*table{{
			id: "deadlocks", title: "Deadlocks", source: threadDumps, fill: listDeadlocks, none: "No thread dump shows one.",
			note: "From thread dumps: a wait that never ends writes no event",
		}}},
		{title: "Monitor contention", tables: []*table{
			{
				id: "contention-by-class", title: "Contention by monitor class", tab: "By class", source: monitors, sort: "Time",
				columns: columns("Class: monitorClass", waits),
			},
			{
				id: "contention-by-owner", title: "Contention by owner", tab: "By owner", source: monitors, sort: "Time",
				columns: columns("Class: monitorClass; Owner: previousOwner", waits),
				note:    "The owner held the monitor last, so in a queue it is often another waiter",
			},
			{
				id: "contention-by-application-site", title: "Contention by site", tab: "By site", source: monitors, sort: "Time",
				columns: columns(site, "Class: monitorClass", waits),
			},
			{
				id: "contention-by-site", title: "Contention by top frame", tab: "By top frame", source: monitors, sort: "Time",
				columns: columns("Method: stackTrace.topFrame", waits), mostlyFrom: true,
			},
			{
				id: "contention-by-thread", title: "Contention by thread", tab: "By thread", source: monitors, sort: "Time",
				columns: columns("Thread: eventThread", waits),
			},
			{
				id: "contention-by-address", title: "Contention by monitor", tab: "By monitor", source: monitors, sort: "Time",
				columns: columns("Address: address; Class: monitorClass; Threads: distinct(eventThread.javaThreadId)", waits),
				note:    "The JVM uses an address again once its monitor is idle",
			},
			{
				id: "monitor-inflation", title: "Monitor inflation", tab: "Inflation",
				source: source{events: jdk("JavaMonitorInflate"), threaded: true}, sort: "Count",
				columns: columns("Method: stackTrace.topFrame; Class: monitorClass; Count: count; Time: sum(duration)"), mostlyFrom: true,
			},
		}},
		{title: "Parks and waits", tables: []*table{
			{
				id: "lock-parks", title: "Parks on locks", tab: "On locks", source: lockParks, sort: "Time",
				columns: columns(site, "Class: parkedClass", waits), none: noLockParks,
			},
			{
				id: "parks", title: "Parks", tab: "All parks", source: parks, sort: "Time",
				columns: columns(site, "Class: parkedClass", waits), note: "Most parks are idle threads waiting for work",
			},
			{
				id: "monitor-waits", title: "Object.wait calls", tab: "Object.wait",
				source: source{events: jdk("JavaMonitorWait"), profile: "wait", threaded: true}, sort: "Time",
				columns: columns(site, "Class: monitorClass", waits), note: "This is mostly idling, and not contention",
			},
			{
				id: "latencies-by-type", title: "Waits by kind", tab: "By kind",
				source: source{events: jdk("JavaMonitorEnter JavaMonitorWait ThreadPark ThreadSleep SocketRead SocketWrite FileRead FileWrite"), threaded: true},
				sort:   "Time",
				columns: columns(
					"Kind: eventType; Waits: count; Time: sum(duration); Mean: mean(duration); P99: p99(duration)",
					"Longest: max(duration)",
				),
				note: "Idle threads count too",
			},
		}},
		{tables: []*table{{
			id: "pinned-threads", title: "Pinned virtual threads", source: pinning, sort: "Time",
			columns: columns(
				"Method: stackTrace.appFrame; Reason: pinnedReason; Count: count; Time: sum(duration); Longest: max(duration)",
			),
			mostlyFrom: true,
		}}},
		{title: "CPU load", tables: []*table{
			{
				id: "cpu-load", title: "CPU load", tab: "In all", source: cpuLoad,
				columns: columns(
					"User min: min(jvmUser); User mean: mean(jvmUser); User max: max(jvmUser)",
					"System min: min(jvmSystem); System mean: mean(jvmSystem); System max: max(jvmSystem)",
					"Machine min: min(machineTotal); Machine mean: mean(machineTotal); Machine max: max(machineTotal)",
				),
				note: "User and system time are the JVM's. All are shares of the whole machine",
			},
			{
				id: "cpu-load-samples", title: "Readings of the CPU load", tab: "Each reading", source: cpuLoad, each: true, sort: "Time",
				rising:  true,
				columns: columns("Time: startTime; JVM user: jvmUser; JVM system: jvmSystem; Machine: machineTotal"),
			},
		}},
		{title: "Threads", tables: []*table{
			{
				id: "thread-cpu-load", title: "Thread CPU load", tab: "CPU load",
				source: source{events: jdk("ThreadCPULoad"), threaded: true},
				columns: columns(
					"Thread: eventThread; OS ID: eventThread.osThreadId; Mean: mean(user+system); Peak: max(user+system)",
					"Last user: last(user); Last system: last(system); Readings: count",
				),
				note: "Of all the processors that the JVM may use",
			},
			{
				id: "thread-starts", title: "Thread starts", tab: "Starts", source: threadStarts,
				columns: columns("Threads: thread.pool; Started in: stackTrace.site; Starts: count; Rate: count/s"),
			},
			{
				id: "thread-start", title: "Threads that started", tab: "Each start", source: threadStarts, fill: listStarts, each: true,
				sort: "Start", rising: true,
				columns: columns("Start: startTime; Thread: thread; ID: thread.javaThreadId; Started in: stackTrace.site"),
			},
			{
				id: "thread-count", title: "Thread counts", tab: "Counts", source: threadCounts, each: true, sort: "Time", rising: true,
				columns: columns(
					"Time: startTime; Live: activeCount; Daemon: daemonCount; Started so far: accumulatedCount; Peak: peakCount",
				),
			},
			{
				id: "thread-dumps", title: "Thread dumps", tab: "Dumps", source: threadDumps, fill: listDumps,
				note: "Select a dump to read it",
			},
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

var threadEnds = table{
	source: source{events: jdk("ThreadEnd")}, each: true, sort: "End", rising: true, columns: columns("End: startTime; ID: thread.javaThreadId"),
}

// listStarts adds when each thread ended, if it did. A compiler thread starts and ends many times under one id.
func listStarts(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	err := aggregate(ctx, j, t, panel)
	id := slices.IndexFunc(panel.Columns, func(c protocol.PanelColumn) bool { return c.Label == "ID" })
	if err != nil || id < 0 {
		return err
	}
	q, err := threadEnds.question(threadEnds.columns)
	if err != nil {
		return err
	}
	q.Selection, q.Events = protocol.Selection{JVM: j.selection.JVM}, threadEnds.events
	ends, err := query.Run(ctx, j.rec, q)
	endsOf := map[protocol.Value][]protocol.Nanos{}
	for _, end := range ends.Rows {
		endsOf[end.Values[1]] = append(endsOf[end.Values[1]], end.Values[0].Int())
	}
	panel.Columns = append(panel.Columns, heading("End", protocol.Instant), heading("Lived", protocol.Duration))
	for i, row := range panel.Rows {
		var end, lived protocol.Value
		start, own := row[0].Int(), endsOf[row[id]]
		if next, _ := slices.BinarySearch(own, start); next < len(own) && row[id].Int() != 0 {
			end, lived = protocol.IntValue(own[next]), protocol.IntValue(own[next]-start)
		}
		panel.Rows[i] = append(row, end, lived)
	}
	return err
}
