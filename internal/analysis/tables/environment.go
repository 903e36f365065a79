package tables

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	flagEvents = `BooleanFlag IntFlag UnsignedIntFlag LongFlag UnsignedLongFlag DoubleFlag StringFlag
		BooleanFlagChanged IntFlagChanged UnsignedIntFlagChanged LongFlagChanged UnsignedLongFlagChanged DoubleFlagChanged StringFlagChanged`
	flagColumns = "Flag: name; Value: last(newValue|value); Origin: last(origin)"
	keyAndValue = "Name: key; Value: last(value)"
)

// The tables that What changed compares.
var (
	jvmFacts      = table{id: "jvm-information", title: "JVM", tab: "JVM", source: source{events: "JVMInformation VirtualizationInformation", keep: protocol.Latest}, fill: listFields}
	machineFacts  = table{id: "system-information", title: "Machine", tab: "Machine", source: source{events: "OSInformation CPUInformation PhysicalMemory SwapSpace", keep: protocol.Latest}, fill: listFields}
	containerInfo = table{id: "container-configuration", title: "Container", tab: "Container", source: containerLimits, fill: listFields}
	arguments     = table{id: "jvm-arguments", title: "JVM arguments", tab: "Arguments", source: source{events: "JVMInformation", keep: protocol.Latest}, fill: listArguments, none: "The JVM had none."}
	flags         = table{id: "jvm-flags", title: "JVM flags", tab: "All flags", source: source{events: flagEvents, keep: protocol.Latest}, columns: flagColumns, sort: "Flag", rising: true, named: true}
	properties    = table{
		id: "system-properties", title: "System properties", tab: "Properties", source: source{events: "InitialSystemProperty", keep: protocol.Latest},
		columns: keyAndValue, sort: "Name", rising: true, named: true,
	}
	variables = table{
		id: "environment-variables", title: "Environment variables", tab: "Variables", source: source{events: "InitialEnvironmentVariable", keep: protocol.Latest},
		columns: keyAndValue, sort: "Name", rising: true, named: true,
	}
	recorderSettings = table{id: "active-settings", title: "Recording settings", tab: "Settings", source: source{events: "ActiveSetting", keep: protocol.Latest}, fill: listSettings}
)

var environment = page{
	id: "environment", note: "The values in force at the end of the range",
	figures: []figure{
		{label: "Processors", source: source{events: "CPUInformation", keep: protocol.Latest}, value: "last(hwThreads)", note: "cores: #", detail: "last(cores)"},
		{label: "Memory", source: source{events: "PhysicalMemory", keep: protocol.Latest}, value: "last(totalSize)", note: "# in use", detail: "last(usedSize)"},
		{label: "Container processors", source: containerLimits, value: "last(effectiveCpuCount)", note: "that the JVM may use"},
		{label: "Container memory", source: containerLimits, value: "last(memoryLimit) if memoryLimit > 0", note: "limit"},
		{label: "Heap limit", source: heapLimits, value: "last(maxSize)", note: "initially #", detail: "last(initialSize)"},
	},
	blocks: []block{
		{title: "Configuration", rows: 12, tables: []*table{
			&jvmFacts, &machineFacts, &containerInfo,
			{id: "gc-configuration", title: "Collector", tab: "Collector", source: source{events: "GCConfiguration GCHeapConfiguration", keep: protocol.Latest}, fill: listFields},
			{id: "compiler-configuration", title: "Compiler", tab: "Compiler", source: source{events: "CompilerConfiguration CodeCacheConfiguration", keep: protocol.Latest}, fill: listFields},
		}},
		{title: "Options", rows: 12, tables: []*table{
			&arguments,
			{
				id: "jvm-flags-set", title: "Flags that are not at their defaults", tab: "Flags set", source: source{events: flagEvents, where: `origin != "Default"`, keep: protocol.Latest},
				columns: flagColumns, sort: "Flag", rising: true, named: true,
			},
			&flags,
			{
				id: "agents", title: "Agents", tab: "Agents", source: source{events: "JavaAgent NativeAgent", keep: protocol.Latest}, sort: "Agent", rising: true,
				columns: "Agent: name; Kind: eventType; Options: last(options); Loaded late: last(dynamic); Start-up time: last(initializationDuration)",
			},
		}},
		{title: "Process", rows: 12, tables: []*table{
			&properties, &variables,
			{
				id: "native-libraries", title: "Native libraries", tab: "Libraries", source: source{events: "NativeLibrary", keep: protocol.Latest},
				columns: "Library: name; Address: last(baseAddress)", sort: "Library", rising: true,
			},
			{
				id: "system-processes", title: "Other processes", tab: "Other processes", source: source{events: "SystemProcess", keep: protocol.Latest},
				columns: "PID: pid; Command: last(commandLine); Last seen: max(startTime)", sort: "PID", rising: true,
			},
		}},
		{title: "Recorder", rows: 12, tables: []*table{
			&recorderSettings,
			{
				id: "active-recordings", title: "Recordings", tab: "Recordings", source: source{events: "ActiveRecording", keep: protocol.Latest}, sort: "ID", rising: true,
				columns: "ID: id; Name: last(name); Destination: last(destination); Started: last(recordingStart); Maximum age: last(maxAge); Maximum size: last(maxSize)",
			},
		}},
	},
}

// listFields turns the fields of configuration events into rows.
func listFields(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	panel.Columns = textColumns("Name", "Value")
	for _, name := range j.types(&t.source) {
		fields := slices.DeleteFunc(filter.Fields(j.declared(name)), func(f *filter.Field) bool {
			return slices.Contains([]string{"startTime", "duration", "eventThread", "stackTrace"}, f.Name)
		})
		expressions := make([]string, len(fields))
		for i, field := range fields {
			expressions[i] = "last(" + field.Name + ")"
		}
		groups, err := j.measure(ctx, &source{events: name, keep: t.keep}, 0, expressions...)
		if err != nil {
			return err
		}
		for i, field := range fields {
			if label, text := field.Label, j.describe(groups.Total.Values[i], field.Unit); text != "" {
				if slices.Contains([]string{"jdk.CPUInformation", "jdk.PhysicalMemory", "jdk.SwapSpace", "jdk.VirtualizationInformation", "jdk.CodeCacheConfiguration"}, name) {
					label = j.rec.Type(name).Label + ": " + label
				}
				addRow(panel, protocol.RowLead{Type: name}, texts(label, text)...)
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

func listArguments(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	panel.Columns = textColumns("Argument")
	groups, err := j.measure(ctx, &t.source, 0, "last(jvmArguments)")
	if err != nil {
		return err
	}
	// The JVM joins its arguments with spaces. A secret can hold " -" too, and is not split there.
	line := groups.Total.Values[0].Text
	secrets, from := vitals.Passwords(line), 0
	for at := range len(line) + 1 {
		ends := at == len(line) || strings.HasPrefix(line[at:], " -") && !slices.ContainsFunc(secrets, func(s [2]int) bool { return s[0] <= at && at < s[1] })
		if argument := line[from:at]; ends && strings.TrimSpace(argument) != "" {
			addRow(panel, protocol.RowLead{Type: "jdk.JVMInformation"}, texts(strings.TrimSpace(argument))...)
			from = at
		}
	}
	return nil
}

func listSettings(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	settings, err := j.rec.Settings(ctx, j.selection)
	panel.Columns = textColumns("Setting", "Value")
	for _, eventType := range slices.Sorted(maps.Keys(settings)) {
		lead := protocol.RowLead{}
		if j.rec.Count(j.selection.JVM, eventType) > 0 {
			lead.Type = eventType
		}
		for _, name := range slices.Sorted(maps.Keys(settings[eventType])) {
			addRow(panel, lead, texts(cmp.Or(eventType, "unknown")+"#"+name, settings[eventType][name])...)
		}
	}
	return err
}
