package tables

import "github.com/jfrscope/jfrscope/internal/protocol"

var (
	files        = source{events: jdk("FileRead FileWrite FileForce"), noun: "File", profile: "file", threaded: true}
	fileReads    = source{events: jdk("FileRead"), noun: "File", profile: "file", threaded: true}
	fileWrites   = source{events: jdk("FileWrite"), noun: "File", profile: "file", threaded: true}
	fileForces   = source{events: jdk("FileForce"), noun: "File", profile: "file", threaded: true}
	sockets      = source{events: jdk("SocketRead SocketWrite"), noun: "Socket", profile: "socket", threaded: true}
	socketReads  = source{events: jdk("SocketRead"), noun: "Socket", profile: "socket", threaded: true}
	socketWrites = source{events: jdk("SocketWrite"), noun: "Socket", profile: "socket", threaded: true}
)

const (
	// Old formats record the end of a stream as -1 bytes.
	bytesRead    = "sum(bytesRead) if bytesRead >= 0"
	bytesWritten = "sum(bytesWritten) if bytesWritten >= 0"
	callTimes    = "Time: sum(duration); Mean: mean(duration); P95: p95(duration); Longest: max(duration)"
	noPathNote   = "Standard streams have no path"
)

var inputOutput = page{
	id: "io", note: "Times are summed over threads",
	figures: []figure{
		{label: "File time", source: files, value: measure("sum(duration)"), note: "longest call #", detail: measure("max(duration)")},
		{label: "File reads", source: fileReads, value: measure(bytesRead), note: "calls: #", detail: measure("count")},
		{label: "File writes", source: fileWrites, value: measure(bytesWritten), note: "calls: #", detail: measure("count")},
		{label: "Socket time", source: sockets, value: measure("sum(duration)"), note: "longest call #", detail: measure("max(duration)")},
		{label: "Socket reads", source: socketReads, value: measure(bytesRead), note: "calls: #", detail: measure("count")},
		{label: "Socket writes", source: socketWrites, value: measure(bytesWritten), note: "calls: #", detail: measure("count")},
	},
	charts: []*chart{
		{id: "file-calls", title: "Longest file calls", needs: jdk("FileRead FileWrite FileForce"), series: []series{
			{label: "Force", source: fileForces, value: measure("max(duration)"), shape: protocol.DotSeries, tone: protocol.Pink},
			{label: "Write", source: fileWrites, value: measure("max(duration)"), shape: protocol.DotSeries, tone: protocol.Orange},
			{label: "Read", source: fileReads, value: measure("max(duration)"), shape: protocol.DotSeries},
		}},
		{id: "socket-calls", title: "Longest socket calls", needs: jdk("SocketRead SocketWrite"), series: []series{
			{label: "Write", source: socketWrites, value: measure("max(duration)"), shape: protocol.DotSeries, tone: protocol.Orange},
			{label: "Read", source: socketReads, value: measure("max(duration)"), shape: protocol.DotSeries},
		}},
	},
	blocks: []block{
		{tables: []*table{{id: "file-latency", title: "File calls by duration", source: files, histogram: true, fill: latencies}}},
		{tables: []*table{{id: "socket-latency", title: "Socket calls by duration", source: sockets, histogram: true, fill: latencies}}},
		{title: "Files", tables: []*table{
			{
				id: "file-reads-by-path", title: "File reads by path", tab: "Reads", source: fileReads, sort: "Time", note: noPathNote,
				columns: columns("Path: path; Reads: count; Read: "+bytesRead+"", callTimes),
			},
			{
				id: "file-writes-by-path", title: "File writes by path", tab: "Writes", source: fileWrites, sort: "Time", note: noPathNote,
				columns: columns("Path: path; Writes: count; Written: "+bytesWritten+"", callTimes),
			},
			{
				id: "file-forces-by-path", title: "File forces by path", tab: "Forces", source: fileForces, sort: "Time",
				columns: columns("Path: path; Forces: count", callTimes),
			},
			{
				id: "file-io-by-site", title: "File calls by site", tab: "By site", source: files, sort: "Time",
				columns: columns(site, "Kind: eventType; Calls: count", callTimes),
			},
			{
				id: "slowest-file-calls", title: "Slowest file calls", tab: "Slowest", source: files, each: true, sort: "Duration",
				limit: 200,
				columns: columns(
					"Start: startTime; Call: eventType; Path: path; Thread: eventThread; Bytes: bytesRead|bytesWritten",
					"Duration: duration",
				),
			},
		}},
		{title: "Sockets", tables: []*table{
			{
				id: "socket-reads-by-host", title: "Socket reads by host", tab: "Reads", source: socketReads, sort: "Time",
				columns: columns("Host: host; Address: address; Reads: count; Read: "+bytesRead+"", callTimes),
				note:    "A long read is mostly a wait for the peer",
			},
			{
				id: "socket-writes-by-host", title: "Socket writes by host", tab: "Writes", source: socketWrites, sort: "Time",
				columns: columns("Host: host; Address: address; Writes: count; Written: "+bytesWritten+"", callTimes),
			},
			{
				id: "socket-io-by-port", title: "Socket calls by host and port", tab: "By port", source: sockets, sort: "Time",
				columns: columns(
					"Host: host; Address: address; Port: port; Calls: count; Read: "+bytesRead, "Written: "+bytesWritten,
					"Time: sum(duration); Longest: max(duration)",
				),
			},
			{
				id: "socket-io-by-site", title: "Socket calls by site", tab: "By site", source: sockets, sort: "Time",
				columns: columns(site, "Kind: eventType; Calls: count", callTimes),
			},
			{
				id: "slowest-socket-calls", title: "Slowest socket calls", tab: "Slowest", source: sockets, each: true, sort: "Duration",
				limit: 200,
				columns: columns(
					"Start: startTime; Call: eventType; Address: address; Port: port; Thread: eventThread",
					"Bytes: bytesRead|bytesWritten; Duration: duration",
				),
			},
		}},
		{tables: []*table{{
			id: "network-utilization", title: "The machine's network", source: source{events: jdk("NetworkUtilization")},
			columns: columns(
				"Interface: networkInterface; Mean in: mean(readRate); Peak in: max(readRate); Mean out: mean(writeRate)",
				"Peak out: max(writeRate)",
			),
		}}},
	},
}
