package tables

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

var (
	throws = source{
		events: jdk("JavaExceptionThrow JavaErrorThrow datadog.ExceptionSample"), profile: "exceptions", weighed: true, threaded: true,
	}
	allThrows = source{
		events: throws.events, only: jdk("JavaExceptionThrow datadog.ExceptionSample"), profile: "exceptions", weighed: true, threaded: true,
	}
	errorThrows     = source{events: jdk("JavaErrorThrow"), threaded: true}
	throwableCounts = source{events: jdk("ExceptionStatistics")}
)

const (
	thrownClass = "Class: thrownClass|type"
	thrown      = "Count: count; Share: count%; First: min(startTime); Last: max(startTime)"
	thrownNote  = "Each is counted once, where it was created"
)

var exceptions = page{
	id: "exceptions", note: "The JVM records the creation of a throwable, not each throw",
	figures: []figure{
		{label: "By the JVM's counter", source: throwableCounts, value: measure("difference(throwables)/s"), note: "an Error counts twice"},
		{label: "Recorded", source: allThrows, value: measure("count"), note: "#", detail: measure("count/s")},
		{label: "Errors", source: errorThrows, value: measure("count"), note: "each counted once"},
	},
	charts: []*chart{
		{id: "throwable-rate", title: "Throwables created", series: []series{
			{
				label: "By the JVM's counter", source: throwableCounts, value: measure("difference(throwables)/s"),
				shape: protocol.AreaSeries, tone: protocol.Orange,
			},
		}},
		{id: "throws", title: "Throwables recorded", needs: throws.events, series: []series{
			{label: "All", source: allThrows, value: measure("count"), shape: protocol.BarSeries, tone: protocol.Orange},
			{label: "Errors", source: errorThrows, value: measure("count"), shape: protocol.BarSeries, tone: protocol.Pink},
		}},
	},
	blocks: []block{
		{title: "Throwables", tables: []*table{
			{
				id: "exception-by-type", title: "Throwables by class", tab: "By class", source: throws, fill: listThrows,
				columns: columns(thrownClass, thrown), note: thrownNote,
			},
			{
				id: "exception-by-message", title: "Throwables by message", tab: "By message", source: throws, fill: listThrows,
				columns: columns(thrownClass, "Message: message", thrown),
			},
			{
				id: "exception-by-thread", title: "Throwables by thread", tab: "By thread", source: throws, fill: listThrows,
				columns: columns("Thread: eventThread", thrown),
			},
			{
				id: "exception-count", title: "Throwables by the JVM's counter", tab: "Counter", source: throwableCounts,
				columns: columns(
					"Created: difference(throwables); Rate: difference(throwables)/s; Since the JVM started: last(throwables)",
				),
				note: "From the first reading to the last. An Error counts twice",
			},
		}},
		{title: "Sites", tables: []*table{
			{
				id: "exception-by-application-site", title: "Throwables by site", tab: "By site", source: throws, fill: listThrows,
				columns: columns(site, thrownClass, thrown),
			},
			{
				id: "exception-by-site", title: "Throwables by the method that created them", tab: "Created in", source: throws,
				fill:    listThrows,
				columns: columns("Method: stackTrace.throwSite", thrown), mostlyFrom: true,
			},
		}},
	},
}

// listThrows says so if there are only errors, which is what JDKs before 25 record by default.
func listThrows(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	const exception = "jdk.JavaExceptionThrow"
	settings, err := j.rec.Settings(ctx, j.selection)
	if err != nil {
		return err
	}
	if len(j.types(&allThrows)) == 0 && settings.Get(exception, "enabled") != "true" {
		panel.Notes = append(panel.Notes, "Only errors, and no exceptions. "+j.howToRecord(protocol.Need{Event: exception}))
	}
	return aggregate(ctx, j, t, panel)
}
