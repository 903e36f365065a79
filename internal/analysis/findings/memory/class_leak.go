package memory

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// classLeak finds classes that are defined at an even rate and outlive collections that could have unloaded them.
func classLeak(p *rule.Probe) rule.Outcome {
	classes, unloaded := p.Readings("ClassLoadingStatistics", "", "loadedClassCount"), p.Readings("ClassLoadingStatistics", "", "unloadedClassCount")
	if len(classes) < 5 || len(unloaded) != len(classes) {
		return rule.CannotTell("It takes five readings of jdk.ClassLoadingStatistics.", protocol.Need{Event: "jdk.ClassLoadingStatistics"})
	}
	for i := range classes {
		classes[i].Value -= unloaded[i].Value
	}
	rise := rule.SteadyRise(classes)
	if rise.Growth() < max(500, rise.From.Value/20) {
		return rule.RuledOut("The classes went from %s to %s, with no steady rise.", units.Count(classes[0].Value), units.Count(classes[len(classes)-1].Value))
	}
	loader, added := growingLoaders(p)
	unloading := slices.DeleteFunc(slices.Clone(p.Within(rise.Span()).Collections()), func(c javaheap.Collection) bool { return c.IsYoung() })
	if added < 50 && p.Age(rise.From.At) < 10*rule.Minute {
		return rule.CannotTell("Classes are being loaded, as in any JVM that is less than ten minutes old.")
	}
	// The last collection that could unload them shows what is kept, and not merely left over.
	if len(unloading) > 0 {
		after := slices.IndexFunc(classes, func(r rule.Reading) bool { return r.At > unloading[len(unloading)-1].End })
		if after >= 0 && 4*(classes[after].Value-rise.From.Value) < rise.Growth() {
			return rule.RuledOut("Many classes are defined, but collections unload them.")
		}
	}
	defining := p.SampledIf(p.Through("java.lang.ClassLoader.defineClass", "java.lang.ClassLoader.<init>"), traces...)
	blame := p.Blame(defining.Map(func(stack store.StackID) store.StackID { return pastConstructors(p, p.Origin().Site(stack).Frame) }))
	o := rule.Found(protocol.Warning, onward(p, rise), "Classes keep piling up")
	if added >= 50 {
		o.Title = "Class loaders keep piling up"
		o = o.Because("There are %s more of %s than at first.", units.Count(added), loader)
	}
	if added >= 50 && len(unloading) == 0 {
		o.Severity = protocol.Info
		o = o.Because("No collection of the old generation had the chance to unload them.").MayBe("a leak of class loaders")
	}
	if blame.Weight > 0 {
		o.Title += ", made by " + blame.Method()
	}
	o = o.Because("The loaded classes rose from %s to %s in %s.", units.Count(rise.From.Value), units.Count(rise.To.Value), units.Duration(rise.Span().Length()))
	space := rule.SteadyRise(metaspaceUsed.Of(p))
	if space.Growth() > 0 {
		o = headingFor(o.Because("Metaspace grows by %s.", rate(space)), space, metaspaceLimit(p), "its limit")
	}
	s := suspectOf(p, rise.Span())
	if s.isSteady() {
		o = o.Because("%s keeps sampled objects from that time alive.", s.field)
	}
	return p.Blaming(o, blame).Because("Most of the samples that caught them being made are under %s.", blame.Site()).
		WithChart(p.LevelOf("Loaded classes", protocol.Count, classes, 0)).
		Try("Define each class once and reuse it, or let go of its loader: one object, thread or cache entry keeps all of a loader's classes alive.").
		See(rule.InSection(rule.VMView, "class-loaders")).Explains("heap-growth").Needing(gcRoots)
}

// growingLoaders returns the class of loader whose number grew most between the first count and the last, and by how much.
func growingLoaders(p *rule.Probe) (class string, added int64) {
	// The JVM counts them as each chunk begins and ends, so this is about the whole recording.
	events := rule.JDK("ClassLoaderStatistics")
	whole := p.Within(protocol.Range{})
	counts := whole.Run(rule.Ask{Events: events}).Total.Span
	count := func(from protocol.Nanos) map[protocol.Value]int64 {
		byClass := map[protocol.Value]int64{}
		q := rule.Ask{Events: events, GroupBy: rule.By("classLoader.type", "classLoaderData")}
		for _, row := range p.Within(protocol.Range{From: from, To: from + rule.Second}).Run(q).Rows {
			byClass[row.Values[0]]++
		}
		return byClass
	}
	before, after := count(counts.From), count(counts.To-rule.Second)
	for _, row := range whole.Run(rule.Ask{Events: events, GroupBy: rule.By("classLoader.type")}).Rows {
		more := after[row.Values[0]] - before[row.Values[0]]
		// Before JDK 18, reflection makes a loader for each method that is called often.
		if more > added && rule.ShortClass(row.Values[0]) != "DelegatingClassLoader" {
			class, added = cmp.Or(rule.Name(row.Values[0]), "an unknown kind"), more
		}
	}
	return class, added
}
