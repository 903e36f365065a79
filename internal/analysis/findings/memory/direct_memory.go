package memory

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	reservesDirectMemory = "java.nio.Bits.reserveMemory"
	allocateDirect       = "java.nio.ByteBuffer.allocateDirect"
)

var directBuffers = rule.Shared(func(p *rule.Probe) []rule.Reading { return p.Readings("DirectBufferStatistics", "", "totalCapacity") })

func directMemory(p *rule.Probe) rule.Outcome {
	readings, limit := directBuffers.Of(p), p.Latest("DirectBufferStatistics", "maxCapacity").Int()
	// A thread that finds no room calls System.gc(), then sleeps for 1 ms, 2 ms and so on up to 256 ms, and then gives up.
	shortage := `stackTrace.anyMethod = ` + reservesDirectMemory
	short := p.Run(rule.Ask{Events: rule.JDK("SystemGC", "ThreadSleep"), Where: shortage, Measures: rule.Measures(
		rule.CountOf("eventType = jdk.SystemGC"), rule.CountOf("eventType = jdk.ThreadSleep and duration >= 250ms"), rule.TimeTaken)}).All()
	rise := rule.SteadyRise(readings)
	grows := rise.Growth() >= max(16*rule.MiB, rise.From.Value/10)
	var o rule.Outcome
	switch {
	case short.Int(1) > 0:
		o = rule.Found(protocol.Critical, p.During(protocol.Range{From: short.Span.From, To: p.Span.To}), "Direct buffers reached their limit").
			Because("%s waited half a second for direct memory, after which the JDK throws an OutOfMemoryError.", units.Plural(short.Int(1), "allocation")).
			Ends("direct memory exhausted")
		o = usage(o, readings, limit)
	case grows && short.Events > 0 && rule.Ratio(rise.To.Value, limit) >= 0.7:
		o = rising(rule.Found(protocol.Critical, onward(p, rise), "Direct buffers grew until they reached their limit"), "Their memory", rise).
			Because("At %s, threads began to wait for more. The JDK throws an OutOfMemoryError if none is freed in half a second.", units.Bytes(limit)).
			Ends("direct memory exhausted")
	case grows:
		o = directGrowth(p, rise, limit)
	case short.Events >= 3:
		o = rule.Found(protocol.Warning, p.Around(short.Span), "Direct buffers keep reaching their limit").
			Because("Threads waited at least %s for the collector to free some.", units.Duration(short.Int(2))).
			Costs(p.ShareOfWork(short.Int(2)), rule.Estimated)
		o = usage(o, readings, limit)
	case len(readings) < 3:
		return rule.CannotTell("It takes three readings of jdk.DirectBufferStatistics.", protocol.Need{Event: "jdk.DirectBufferStatistics"})
	default:
		return rule.RuledOut("They took at most %s of %s, with no steady rise.", units.Bytes(rule.Highest(readings)), units.Bytes(limit))
	}
	o = o.WithChart(p.LevelOf("Direct buffers", protocol.Bytes, readings, limit)).See(rule.InSection(rule.MemoryView, "direct-buffers"))
	o = blamingBuffers(p, o, p.StacksOf(rule.JDK("SystemGC", "ThreadSleep"), shortage))
	if p.Flag("DisableExplicitGC") == protocol.BoolValue(true) {
		o = o.Try("Remove -XX:+DisableExplicitGC, which keeps the JDK from freeing them when they run short.")
	}
	return o.Try("If they are all needed, raise -XX:MaxDirectMemorySize.")
}

func usage(o rule.Outcome, readings []rule.Reading, limit int64) rule.Outcome {
	if len(readings) < 2 {
		return o
	}
	return o.Because("They went from %s to %s, of the %s allowed.", units.Bytes(readings[0].Value), units.Bytes(readings[len(readings)-1].Value), units.Bytes(limit))
}

func directGrowth(p *rule.Probe, rise rule.Rise, limit int64) rule.Outcome {
	// A buffer is freed only by a collection, so without any they pile up even if nothing keeps them.
	collections := int64(len(p.Within(rise.Span()).Collections()))
	o := rule.Found(rule.Grade(collections >= 2, false), onward(p, rise), "Direct buffers grow by %s", rate(rise))
	o = headingFor(rising(o, "Their memory", rise), rise, limit, "its limit")
	if collections < 2 {
		return o.Because("The heap was hardly collected, so they may be garbage that waits to be freed.").MayBe("a leak of direct buffers")
	}
	return o.Because("%s in that time did not free them.", units.Plural(collections, "collection"))
}

// blamingBuffers names the code that makes the buffers: by those that ran short, or else by any sample that caught it.
func blamingBuffers(p *rule.Probe, o rule.Outcome, short *rule.Stacks) rule.Outcome {
	short.Join(p.SampledIf(p.Through("java.nio.DirectByteBuffer.<init>", allocateDirect), traces...))
	if p.Has("jdk.MethodTrace") {
		short.Join(p.StacksOf(rule.JDK("MethodTrace"), "method = "+allocateDirect))
	}
	blame := p.Blame(short)
	if blame.Weight == 0 || p.Through(nettyAllocation...)(blame.Stack) {
		return blamingPooledBuffers(p, o)
	}
	if p.Through("sun.nio.ch.Util.getTemporaryDirectBuffer")(blame.Stack) {
		return p.Blaming(o, blame).Because("They are probably the copies that the JDK keeps, one for each thread, of the heap buffers of %s.", blame.Site()).
			Try("Read and write in smaller pieces, or start the JVM with -Djdk.nio.maxCachedBufferSize=262144.")
	}
	o.Title += ", probably in " + blame.Method()
	return p.Blaming(o, blame).Because("Most of the allocations that were seen are in %s.", blame.Site()).
		Try("Reuse the buffers of %s, or let go of them when their work is done.", blame.Method())
}

// withoutSite says how to find the code: a buffer takes so little of the heap and of the CPU that samples often miss it.
func withoutSite(p *rule.Probe, o rule.Outcome) rule.Outcome {
	o = o.Because("No sample caught the code that makes them.").Try("Look for calls of ByteBuffer.allocateDirect whose buffers are kept.")
	if p.Rec.Info.JVMs[p.Selection.JVM-1].Major >= 25 {
		return o.Try("To have the caller named here, record with jdk.MethodTrace#filter=java.nio.ByteBuffer::allocateDirect.")
	}
	return o.Try("To see what keeps them, run jcmd PID GC.heap_dump heap.hprof, which pauses the JVM, and look at what refers to each DirectByteBuffer.")
}

// nettyAllocation has the ways into Netty's pool, which makes a direct buffer too seldom for a sample to catch that.
var nettyAllocation = []string{"io.netty.buffer.PooledByteBufAllocator.newDirectBuffer", "io.netty.buffer.AbstractByteBufAllocator.directBuffer"}

func blamingPooledBuffers(p *rule.Probe, o rule.Outcome) rule.Outcome {
	taken := p.SampledIf(p.Through(nettyAllocation...), traces...)
	if taken.Total() == 0 {
		return withoutSite(p, o)
	}
	blame := p.Blame(taken.Only(func(stack store.StackID) bool { return p.Origin().Site(stack).Own }))
	if blame.Weight > 0 {
		o.Title += ", probably in " + blame.Method()
	}
	return p.Blaming(o, blame).Because("They are probably the memory of Netty's ByteBufs.").Because("Samples show %s taking those.", blame.Site()).
		Try("Call release() on each ByteBuf. To see which are lost, start the JVM with -Dio.netty.leakDetection.level=advanced.")
}
