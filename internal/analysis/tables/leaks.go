package tables

import (
	"context"
	"math"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var (
	oldObjects = source{events: jdk("OldObjectSample datadog.HeapLiveObject profiler.LiveObject"), profile: "leak", weighed: true, estimated: true, threaded: true}
	heapLimit  = newReading("The heap's limit", heapLimits, "last(maxSize)")
)

const (
	ages = "Objects: count; Oldest: max(objectAge); Youngest: min(objectAge); First allocated: min(allocationTime); Last allocated: max(allocationTime)"
	// A leak shows as objects from all through the run, and not only from its start.
	candidatesNote = "Samples of what was alive at the last dump, whatever the range. A leak has objects of all ages"
)

var leaks = page{
	id: "leaks", note: "The floor is the lowest heap after collections, and its growth is the median slope",
	figures: []figure{
		{label: "Heap floor", source: heapSummaries, compute: floorLevel},
		{label: "Growth per hour", source: heapSummaries, compute: floorGrowth},
		{label: "Heap limit", source: heapLimits, compute: timeToLimit},
		{
			label: "Old object samples", source: oldObjects, value: measure("count"), note: "# with a path to a GC root",
			detail: measure("count(root.type)"),
		},
	},
	charts: []*chart{{id: "heap-floor", title: "Heap after collections", needs: jdk("GarbageCollection"), adjust: drawFloor, series: []series{
		{
			label: "After GC", source: heapSummaries, value: measure(`min(heapUsed) if when = "After GC"`), shape: protocol.DotSeries,
			tone: protocol.Purple,
		},
	}}},
	blocks: []block{
		{title: "Leak candidates", tables: []*table{
			{
				id: "memory-leaks-by-application-site", title: "Leak candidates by site", tab: "By site", source: oldObjects,
				columns: columns(site, ages), note: candidatesNote,
			},
			{
				id: "memory-leaks-by-site", title: "Leak candidates by method", tab: "By method", source: oldObjects,
				columns: columns("Method: stackTrace.appFrame", ages), note: candidatesNote,
			},
			{
				id: "memory-leaks-by-class", title: "Leak candidates by class", tab: "By class", source: oldObjects,
				columns: columns("Class: object|objectClass", ages), note: candidatesNote,
			},
		}},
		{tables: []*table{{
			id: "old-objects", title: "Old objects", source: oldObjects, each: true, sort: "Allocated",
			columns: columns(
				"Class: object|objectClass; Site: stackTrace.site; Held by: object.referrer.object; Allocated: allocationTime",
				"Age: objectAge; Size: objectSize|size|allocationSize",
			),
			note: "Select an object for its path to the GC root, which takes a dump with `path-to-gc-roots=true`",
		}}},
		{tables: []*table{{
			id: "object-statistics", title: "Live objects by class", source: source{events: jdk("ObjectCountAfterGC ObjectCount")},
			sort:    "Size",
			columns: columns("Class: objectClass; Objects: last(count); Size: last(totalSize); Growth: difference(totalSize)"),
		}}},
	},
}

func (j *job) floor(ctx context.Context) (javaheap.Floor, error) {
	all, err := javaheap.Collections(ctx, j.rec, j.selection)
	return javaheap.HeapFloor(all), err
}

func floorLevel(ctx context.Context, j *job, f *protocol.KeyFigure) error {
	floor, err := j.floor(ctx)
	if points := floor.Points; len(points) > 0 {
		f.Value, f.Unit, f.Note = protocol.IntValue(points[len(points)-1].Bytes), protocol.Bytes, "at first "+units.Bytes(points[0].Bytes)
	}
	return err
}

func floorGrowth(ctx context.Context, j *job, f *protocol.KeyFigure) error {
	floor, err := j.floor(ctx)
	if points := floor.Points; !math.IsNaN(floor.PerHour) {
		f.Value, f.Unit = protocol.FloatValue(math.Round(floor.PerHour)), protocol.Bytes
		f.Note = "projected from " + units.Duration(points[len(points)-1].At-points[0].At)
		if !floor.Rising {
			f.Note += "; no steady rise"
		} else if !floor.Proven {
			f.Note += "; may be garbage in the old generation"
		}
	}
	return err
}

func timeToLimit(ctx context.Context, j *job, f *protocol.KeyFigure) error {
	limit, err := j.read(ctx, heapLimit)
	if err != nil {
		return err
	}
	f.Value, f.Unit = limit[0], protocol.Bytes
	floor, err := j.floor(ctx)
	if floor.Proven && floor.Rising {
		const horizon = 30 * 24 // hours
		if hours := (f.Value.Float() - float64(floor.Points[len(floor.Points)-1].Bytes)) / floor.PerHour; hours > 0 && hours < horizon {
			f.Note = "reached in " + units.Duration(int64(hours*float64(time.Hour))) + " at this rate"
		}
	}
	return err
}

func drawFloor(ctx context.Context, j *job, panel *protocol.Panel) error {
	floor, err := j.floor(ctx)
	line := protocol.PanelSeries{Label: "Floor", Shape: protocol.AreaSeries, Tone: protocol.Teal, Values: noReadings(j.buckets)}
	// Steps, because a slope between two points could pass above a collection.
	bucketOf := func(point javaheap.FloorPoint) int {
		return min(max(int(float64(point.At-panel.Span.From)/float64(panel.Span.Length())*float64(j.buckets)), 0), j.buckets-1)
	}
	for _, point := range floor.Points {
		for i := bucketOf(point); i <= bucketOf(floor.Points[len(floor.Points)-1]); i++ {
			line.Values[i] = float64(point.Bytes)
		}
	}
	panel.Series, panel.Unit = append([]protocol.PanelSeries{line}, panel.Series...), protocol.Bytes
	return err
}
