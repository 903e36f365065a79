package cpu

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Every JVM loads classes for a moment, some 1,500 of them for the recorder. More, or for longer, is worth a card.
const notableClasses, notableWarmUp = 2500, 5 * rule.Second

// busyWhileStarting are the alarms about work that any start can raise.
var busyWhileStarting = []string{
	"cpu-saturation", "container-throttling", "deoptimization-storm", "exceptions", "small-file-io", "thread-churn",
	"hot-method", "allocation-hotspot",
}

func startUp(selected *rule.Probe) rule.Outcome {
	phase := warmup.Of(selected)
	switch {
	case !phase.Known:
		return rule.CannotTell("The recording does not say when the JVM started, or how many classes it loaded.",
			protocol.Need{Event: "jdk.JVMInformation"}, protocol.Need{Event: "jdk.ClassLoadingStatistics", Setting: "period", Value: "1 s"})
	case !phase.Found() || selected.Span.From >= phase.Range.To:
		return rule.RuledOut("The JVM had run for %s, and was loading few new classes.", units.Duration(selected.Age(selected.Span.From)))
	case selected.Age(phase.Range.To) < notableWarmUp && phase.Classes < notableClasses:
		return rule.RuledOut("The JVM had loaded its classes within %s of its start.", units.Duration(selected.Age(phase.Range.To)))
	}
	p := selected.Within(phase.Range)
	title := "The JVM was warming up until %s after its start"
	if phase.Unfinished {
		title = "The JVM was still starting when the recording ended, %s after its start"
	}
	o := rule.Found(protocol.Info, phase.Range, title, units.Duration(p.Age(phase.Range.To))).Remark().
		Because("By then it had loaded %s classes.", units.Count(phase.Classes))
	o = describeStartUpWork(p, describeCompilation(p, o)).
		Because("This stretch is not how the application runs once it is warm.").Try("%s", startUpRemedy(p))
	const passes = "This falls in the JVM's warm-up. Act on it only if it shows in a warm JVM too."
	if !phase.Unfinished { // or else nothing shows that the waits pass
		o = o.Excuses(passes, passingWaits...)
	}
	return o.Excuses(passes, busyWhileStarting...).See(protocol.Evidence{Label: "Time profile", Profile: "time"}, rule.VMView)
}

func describeCompilation(p *rule.Probe, o rule.Outcome) rule.Outcome {
	compiler := p.Run(rule.Ask{Events: rule.JDK("CompilerStatistics"), Measures: rule.Measures(
		rule.Measure(protocol.OpLast, "compileCount"), rule.Measure(protocol.OpLast, "totalTimeSpent"))}).All()
	if compiler.Int(0) == 0 || compiler.Int(1) == 0 {
		return o
	}
	return o.Because("The JIT had spent %s on %s.", units.Duration(compiler.Int(1)), units.Plural(compiler.Int(0), "compilation"))
}

func describeStartUpWork(p *rule.Probe, o rule.Outcome) rule.Outcome {
	f := profileOf(p, project.Time)
	if f.samples < leastSamples {
		return o
	}
	var loading, initialising cost
	code := p.Origin()
	// The innermost frame that loads or initialises a class counts, as each leads to the other.
	steps := p.Rec.Stacks.NewFrameSearch(func(frame store.StackID) bool { return startUpStep(code.Place(frame)) != otherStep })
	for _, w := range f.stacks {
		switch step := startUpStep(code.Place(steps.Innermost(w.stack))); {
		case w.state == threadtime.ClassLoading || step == loadsClass:
			loading.add(w.cost)
		case step == initialisesClass:
			initialising.add(w.cost)
		}
	}
	if f.share(loading)+f.share(initialising) < 0.01 {
		return o
	}
	if initialising.samples == 0 {
		return o.Because("Of the working threads' time, about %s went into loading classes or waiting for that.", units.Percent(f.share(loading)))
	}
	return o.Because("Of the working threads' time, about %s went into loading classes or waiting for that, and %s into static initialisers.",
		units.Percent(f.share(loading)), units.Percent(f.share(initialising)))
}

type step uint8

const (
	otherStep step = iota
	loadsClass
	initialisesClass
)

func startUpStep(place origin.Place) step {
	switch {
	case place.Method == staticInitialiser:
		return initialisesClass
	case strings.HasSuffix(place.Class, "Loader") && slices.Contains([]string{"loadClass", "defineClass"}, place.Method),
		place.Class == "java.lang.invoke.MethodHandleNatives" && strings.HasPrefix(place.Method, "link"):
		return loadsClass
	default:
		return otherStep
	}
}

// startUpRemedy is the best way to start faster that the JDK has and does not use yet.
func startUpRemedy(p *rule.Probe) string {
	const otherwise = "Send a few requests to a new instance before it takes traffic."
	major := p.JVM.Major
	switch {
	case p.Flag("AOTCache").Text != "":
		return "The JVM already starts from an AOT cache: make it anew whenever the application changes. " + otherwise
	case major >= 25:
		return "To start faster, run once with -XX:AOTCacheOutput=app.aot, and from then on with -XX:AOTCache=app.aot."
	case p.Flag("SharedArchiveFile").Text != "":
		return "The JVM already starts from an archive of classes: make it anew whenever the application changes. " + otherwise
	case major >= 19:
		return "To start faster, let the JVM keep its classes in an archive: -XX:+AutoCreateSharedArchive -XX:SharedArchiveFile=app.jsa."
	case major >= 13:
		return "To start faster, run once with -XX:ArchiveClassesAtExit=app.jsa, and from then on with -XX:SharedArchiveFile=app.jsa."
	case major >= 11:
		return "To start faster, list the classes with -XX:DumpLoadedClassList=app.lst, archive them with -Xshare:dump " +
			"-XX:SharedClassListFile=app.lst -XX:SharedArchiveFile=app.jsa, and run with the last of these options."
	default:
		return "To start faster, archive the JDK's classes with java -Xshare:dump, and run with -Xshare:auto. " + otherwise
	}
}

// slowInitialiser looks at all of the selection: a class can be first used long after the start.
func slowInitialiser(p *rule.Probe) rule.Outcome {
	const notable, slow = rule.Second, 2 * rule.Second
	f := profileOf(p, project.Time)
	if f.samples < leastSamples {
		return fewCPUSamples(p, profileOf(p, project.CPU))
	}
	var classes tally[string]
	code := p.Origin()
	initialisers := p.Rec.Stacks.NewFrameSearch(func(frame store.StackID) bool { return code.Place(frame).Method == staticInitialiser })
	for _, w := range f.stacks {
		initialiser := initialiserIn(p, initialisers, w.stack)
		if !initialiser.IsZero() && w.state != threadtime.ClassLoading {
			classes.add(initialiser.Class, w)
		}
	}
	top := classes.top()
	if top.weight < notable {
		return rule.RuledOut("No static initialiser ran for a second.")
	}
	initialiser := initialiserIn(p, initialisers, top.heaviest)
	site := p.Origin().Site(top.heaviest)
	own := p.Origin().OwnerOfClass(top.key).Kind == origin.Application
	class := top.key[strings.LastIndexByte(top.key, '.')+1:]
	o := rule.Found(rule.Grade(own && top.weight >= slow, false), p.During(top.when.extent(p)),
		"The static initialiser of %s ran for about %s", rule.Quoted(class), units.Duration(top.weight)).About(initialiser.Name()).
		Because("A thread that first uses %s runs it, and all others that need the class wait meanwhile.", rule.Quoted(top.key)).
		Because("Its costliest stack is where %s calls %s.", withLine(p.Origin().Place(site.Frame)), short(p.Origin().Place(site.Call))).
		Try("Move that work out of the initialiser: do it in the background or when its result is first needed, or do it at build time.")
	if 2*top.weight >= profileOf(p, project.CPU).weight {
		o = o.Explains("hot-method", "allocation-hotspot")
	}
	return f.charge(p, o, top.cost).WithStack(p.Stack(top.heaviest)).See(f.at(initialiser, false))
}

// initialiserIn returns the innermost static initialiser of the application in a stack, or else the outermost of any code.
func initialiserIn(p *rule.Probe, initialisers *store.FrameSearch, stack store.StackID) (found origin.Place) {
	for id := initialisers.Innermost(stack); id != store.NoStack; id = initialisers.Outer(id) {
		found = p.Origin().Place(id)
		if p.Origin().Owner(p.Rec.Stacks.Node(id).Method).Kind == origin.Application {
			break
		}
	}
	return found
}
