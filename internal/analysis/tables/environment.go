package tables

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	flagEvents = `BooleanFlag IntFlag UnsignedIntFlag LongFlag UnsignedLongFlag DoubleFlag StringFlag
		BooleanFlagChanged IntFlagChanged UnsignedIntFlagChanged LongFlagChanged UnsignedLongFlagChanged DoubleFlagChanged StringFlagChanged`
	flagColumns         = "Flag: name; Value: last(newValue|value); Origin: last(origin)"
	sinceContainerStart = "Since the container started"
	keyAndValue         = "Name: key; Value: last(value)"
)

// The tables that What changed compares.
var (
	jvmFacts = table{
		id: "jvm-information", title: "JVM", tab: "JVM",
		source: source{events: jdk("JVMInformation VirtualizationInformation"), keep: protocol.Latest}, fill: listFields,
	}
	machineFacts = table{
		id: "system-information", title: "Machine", tab: "Machine",
		source: source{events: jdk("OSInformation CPUInformation PhysicalMemory SwapSpace VirtualizationInformation"), keep: protocol.Latest},
		fill:   listFields,
	}
	containerInfo = table{id: "container-configuration", title: "Container", tab: "Container", source: containerLimits, fill: listFields}
	arguments     = table{
		id: "jvm-arguments", title: "JVM arguments", tab: "Arguments", source: source{events: jdk("JVMInformation"), keep: protocol.Latest},
		fill: listArguments, none: "The JVM had none.",
	}
	flags = table{
		id: "jvm-flags", title: "JVM flags", tab: "All flags", source: source{events: jdk(flagEvents), keep: protocol.Latest},
		columns: columns(flagColumns), sort: "Flag", rising: true, named: 1,
	}
	properties = table{
		id: "system-properties", title: "System properties", tab: "Properties",
		source:  source{events: jdk("InitialSystemProperty"), keep: protocol.Latest},
		columns: columns(keyAndValue), sort: "Name", rising: true, named: 1,
	}
	variables = table{
		id: "environment-variables", title: "Environment variables", tab: "Variables",
		source:  source{events: jdk("InitialEnvironmentVariable"), keep: protocol.Latest},
		columns: columns(keyAndValue), sort: "Name", rising: true, named: 1,
	}
	recorderSettings = table{
		id: "active-settings", title: "Recording settings", tab: "Settings",
		source: source{events: jdk("ActiveSetting"), keep: protocol.Latest}, fill: listSettings,
	}
)

var environment = page{
	id: "environment", note: "The values in force at the end of the range",
	figures: []figure{
		{
			label: "Processors", source: source{events: jdk("CPUInformation"), keep: protocol.Latest}, value: measure("last(hwThreads)"),
			note: "cores: #", detail: measure("last(cores)"),
		},
		{
			label: "Memory", source: source{events: jdk("PhysicalMemory"), keep: protocol.Latest}, value: measure("last(totalSize)"),
			note: "# in use", detail: measure("last(usedSize)"),
		},
		{label: "Container processors", source: containerLimits, value: measure("last(effectiveCpuCount)"), note: "that the JVM may use"},
		{label: "Container memory", source: containerLimits, value: measure("last(memoryLimit) if memoryLimit > 0"), note: "limit"},
		{
			label: "Heap limit", source: heapLimits, value: measure("last(maxSize)"), note: "initially #",
			detail: measure("last(initialSize)"),
		},
	},
	blocks: []block{
		{title: "Configuration", rows: 12, tables: []*table{
			&jvmFacts, &machineFacts, &containerInfo,
			{
				id: "gc-configuration", title: "Collector", tab: "Collector",
				source: source{events: jdk("GCConfiguration GCHeapConfiguration"), keep: protocol.Latest}, fill: listFields,
			},
			{id: "heap-configuration", title: "Heap", tab: "Heap", source: heapLimits, fill: listFields},
			{
				id: "compiler-configuration", title: "Compiler", tab: "Compiler",
				source: source{events: jdk("CompilerConfiguration CodeCacheConfiguration"), keep: protocol.Latest}, fill: listFields,
			},
			{
				id: "cpu-tsc", title: "Time stamp counter", tab: "Clock",
				source: source{events: jdk("CPUTimeStampCounter"), keep: protocol.Latest}, fill: listFields,
			},
		}},
		{title: "Options", rows: 12, tables: []*table{
			&arguments,
			{
				id: "jvm-flags-set", title: "Flags that are not at their defaults", tab: "Flags set",
				source:  source{events: jdk(flagEvents), where: `origin != "Default"`, keep: protocol.Latest},
				columns: columns(flagColumns), sort: "Flag", rising: true, named: 1,
			},
			&flags,
			{
				id: "agents", title: "Agents", tab: "Agents", source: source{events: jdk("JavaAgent NativeAgent"), keep: protocol.Latest},
				sort: "Agent", rising: true,
				columns: columns(
					"Agent: name; Kind: eventType; Options: last(options); Loaded late: last(dynamic)",
					"Start-up time: last(initializationDuration)",
				),
			},
		}},
		{title: "Process", rows: 12, tables: []*table{
			&properties, &variables,
			{
				id: "native-libraries", title: "Native libraries", tab: "Libraries",
				source:  source{events: jdk("NativeLibrary"), keep: protocol.Latest},
				columns: columns("Library: name; Address: last(baseAddress)"), sort: "Library", rising: true,
			},
			{
				id: "native-library-failures", title: "Native libraries that failed to load or unload", tab: "Library failures",
				source: source{events: jdk("NativeLibraryLoad NativeLibraryUnload"), where: "success = false"}, each: true, sort: "Time",
				rising: true, none: "None failed.",
				columns: columns("Time: startTime; Operation: eventType; Library: name; Error: errorMessage"),
			},
			{
				id: "system-processes", title: "Other processes", tab: "Other processes",
				source:  source{events: jdk("SystemProcess"), keep: protocol.Latest},
				columns: columns("PID: pid; Command: last(commandLine); Last seen: max(startTime)"), sort: "PID", rising: true,
			},
		}},
		{title: "Container", tables: []*table{
			{
				id: "container-cpu-usage", title: "CPU time of the container", tab: "CPU",
				source: source{events: jdk("ContainerCPUUsage"), keep: protocol.Latest}, fill: listFields, note: sinceContainerStart,
			},
			{
				id: "container-cpu-throttling", title: "Throttling of the container", tab: "Throttling",
				source: source{events: jdk("ContainerCPUThrottling"), keep: protocol.Latest}, fill: listFields, note: sinceContainerStart,
			},
			{
				id: "container-memory-usage", title: "Memory of the container", tab: "Memory",
				source: source{events: jdk("ContainerMemoryUsage"), keep: protocol.Latest}, fill: listFields,
			},
			{
				id: "container-io-usage", title: "Block I/O of the container", tab: "I/O",
				source: source{events: jdk("ContainerIOUsage"), keep: protocol.Latest}, fill: listFields, note: sinceContainerStart,
			},
		}},
		{title: "Recorder", rows: 12, tables: recorderTables},
	},
}

// sharesATable has the types whose fields' labels need the type's beside them.
var sharesATable = jdk("CPUInformation PhysicalMemory SwapSpace VirtualizationInformation CodeCacheConfiguration")

// listFields turns the fields of configuration events into rows.
func listFields(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	panel.Columns = textColumns("Name", "Value")
	for _, name := range j.types(&t.source) {
		fields := slices.DeleteFunc(filter.Fields(j.declared(name)), func(f *filter.Field) bool {
			isCommon := slices.Contains([]string{"startTime", "duration", "eventThread", "stackTrace"}, f.Name)
			return isCommon || j.comparing && slices.Contains(notCompared[name], f.Name)
		})
		measures := make([]*protocol.Measure, len(fields))
		for i, field := range fields {
			measures[i] = &protocol.Measure{Op: protocol.OpLast, Path: field.Name}
		}
		values, err := j.read(ctx, &reading{source: source{events: []string{name}, keep: t.keep}, measures: measures})
		if err != nil {
			return err
		}
		for i, field := range fields {
			label, text := field.Label, j.describe(values[i], field.Unit)
			if slices.Contains(sharesATable, name) {
				label = j.rec.Type(name).Label + ": " + label
			}
			if text != "" {
				addRow(panel, protocol.RowLink{Types: []string{name}}, texts(label, text)...)
			}
		}
	}
	return nil
}

func (j *job) describe(v protocol.Value, unit protocol.Unit) string {
	switch {
	case v.Kind == protocol.Missing || v.Kind == protocol.Text:
		return strings.TrimSpace(v.Text)
	case unit == protocol.Instant:
		return units.Clock{Mode: units.UTC, Start: j.rec.Info.Start}.Date(v.Int())
	case v.Int() < 0 && (unit == protocol.Bytes || unit == protocol.Duration || v.Int() == -1):
		return "not set"
	default:
		return units.Format(v, unit)
	}
}

var jvmArguments = newReading("The JVM's arguments", source{events: jdk("JVMInformation"), keep: protocol.Latest}, "last(jvmArguments)")

func listArguments(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	panel.Columns = textColumns("Argument")
	values, err := j.read(ctx, jvmArguments)
	if err != nil {
		return err
	}
	// The JVM joins its arguments with spaces. A secret can hold " -" too, and is not split there.
	line := values[0].Text
	secrets, from := secret.Find("", line), 0
	for at := range len(line) + 1 {
		inSecret := slices.ContainsFunc(secrets, func(s secret.Span) bool { return s.From <= at && at < s.To })
		ends := at == len(line) || strings.HasPrefix(line[at:], " -") && !inSecret
		if argument := line[from:at]; ends && strings.TrimSpace(argument) != "" {
			addRow(panel, protocol.RowLink{Types: t.events}, texts(strings.TrimSpace(argument))...)
			from = at
		}
	}
	return nil
}

func listSettings(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	settings, err := j.rec.Settings(ctx, j.selection)
	panel.Columns = textColumns("Setting", "Value")
	for _, eventType := range slices.Sorted(maps.Keys(settings)) {
		link := protocol.RowLink{}
		if j.rec.Count(j.selection.JVM, eventType) > 0 {
			link.Types = []string{eventType}
		}
		for _, name := range slices.Sorted(maps.Keys(settings[eventType])) {
			addRow(panel, link, texts(cmp.Or(eventType, "unknown")+"#"+name, settings[eventType][name])...)
		}
	}
	return err
}
