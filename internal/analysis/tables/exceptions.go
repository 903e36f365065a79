package tables

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

var (
	throws          = source{events: "JavaExceptionThrow", profile: "exceptions", weighed: true, threaded: true}
	allThrows       = source{events: "JavaExceptionThrow", only: "JavaExceptionThrow", profile: "exceptions", weighed: true, threaded: true}
	errorThrows     = source{events: "JavaErrorThrow", threaded: true}
	throwableCounts = source{events: "ExceptionStatistics"}
)

const (
	thrown     = "Count: count; Share: count%; First: min(startTime); Last: max(startTime)"
	thrownNote = "Each is counted once, where it was created"
)

var exceptions = page{
	id: "exceptions", note: "The JVM records the creation of a throwable, not each throw",
	figures: []figure{
		{label: "By the JVM's counter", source: throwableCounts, value: "difference(throwables)/s", note: "an Error counts twice"},
		{label: "Recorded", source: allThrows, value: "count", note: "#", detail: "count/s"},
		{label: "Errors", source: errorThrows, value: "count", note: "each counted once"},
	},
	charts: []*chart{
		{id: "throwable-rate", title: "Throwables created", series: []series{
			{label: "By the JVM's counter", source: throwableCounts, value: "difference(throwables)/s", shape: protocol.AreaSeries, tone: protocol.Orange},
		}},
		{id: "throws", title: "Throwables recorded", needs: "JavaExceptionThrow JavaErrorThrow", series: []series{
			{label: "All", source: allThrows, value: "count", shape: protocol.BarSeries, tone: protocol.Orange},
			{label: "Errors", source: errorThrows, value: "count", shape: protocol.BarSeries, tone: protocol.Pink},
		}},
	},
	blocks: []block{
		{title: "Throwables", tables: []*table{
			{id: "exception-by-type", title: "Throwables by class", tab: "By class", source: throws, columns: "Class: thrownClass; " + thrown, note: thrownNote, fill: listThrows},
			{id: "exception-by-message", title: "Throwables by message", tab: "By message", source: throws, columns: "Class: thrownClass; Message: message; " + thrown, fill: listThrows},
			{id: "exception-by-thread", title: "Throwables by thread", tab: "By thread", source: throws, columns: "Thread: eventThread; " + thrown, fill: listThrows},
		}},
		{title: "Sites", tables: []*table{
			{id: "exception-by-site", title: "Throwables by site", tab: "Created in", source: throws, columns: "Method: stackTrace.throwSite; " + thrown, fill: listThrows},
			{
				id: "exception-by-application-site", title: "Throwables by application method", tab: "By application method", source: throws,
				columns: "Method: stackTrace.appFrame; Class: thrownClass; " + thrown, fill: listThrows,
			},
		}},
	},
}

// listThrows says so if there are only errors, which is what JDKs before 25 record by default.
func listThrows(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	settings, err := j.rec.Settings(ctx, j.selection)
	if err != nil {
		return err
	}
	if j.rec.Count(j.selection.JVM, "jdk.JavaExceptionThrow") == 0 && settings.Get("jdk.JavaExceptionThrow", "enabled") != "true" {
		panel.Notes = append(panel.Notes, "Only errors: for exceptions, record with `jdk.JavaExceptionThrow#enabled=true`")
	}
	return j.aggregate(ctx, t, panel)
}
