package analysis

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// An Exporter writes one format. A bufio.Writer keeps its first error until it is
// flushed, so an exporter need not check each write.
type Exporter func(context.Context, store.Slots, protocol.Export, *bufio.Writer) error

type format struct {
	write Exporter
	takes Options
}

// Options is a set of the options of an export.
type Options uint16

// The options.
const (
	RangeOption Options = 1 << iota
	ThreadsOption
	WhereOption
	DuringOption
	EventsOption
	StackDepthOption
	ProfileOption
	ViewOption
	ScrubOption

	SelectionOptions = RangeOption | ThreadsOption | WhereOption | DuringOption
)

// optionNames is in the order of the options' bits.
var optionNames = [][]string{{"from", "to"}, {"threads"}, {"where"}, {"during"}, {"events"}, {"stackDepth"}, {"profile"}, {"view"}, {"scrub"}}

// Names lists the options as window.jfrscope.export spells them.
func (o Options) Names() (names []string) {
	for i := range optionNames {
		if o&(1<<i) != 0 {
			names = append(names, optionNames[i]...)
		}
	}
	return names
}

// misleadingIfIgnored returns those of an export's options without which its result would mislead.
func misleadingIfIgnored(export protocol.Export) (set Options) {
	if export.Selection.During.IsSet() {
		set |= DuringOption
	}
	if !reflect.ValueOf(export.Scrub).IsZero() {
		set |= ScrubOption
	}
	return set
}

// Formats lists the names of the export formats.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// OptionsTakenBy returns the options that have an effect on a format.
func OptionsTakenBy(name string) (Options, error) {
	f, known := formats[name]
	if !known {
		return 0, fmt.Errorf("there is no export format %q: use one of %s", name, strings.Join(Formats(), ", "))
	}
	return f.takes, nil
}

// CheckOptions refuses a script's export if its format would ignore During or scrubbing, as the result
// would mislead. Released scripts pass one set of the other options to several formats, so those may be idle.
func CheckOptions(export protocol.Export) error {
	takes, err := OptionsTakenBy(export.Format)
	if err != nil {
		return err
	}
	if ignored := misleadingIfIgnored(export) &^ takes; ignored != 0 {
		return fmt.Errorf(`The format %q does not take "%s". Its options are: %s.`,
			export.Format, strings.Join(ignored.Names(), `" or "`), strings.Join(takes.Names(), ", "))
	}
	return nil
}

// Export writes a file to out, piece by piece.
func (s *Session) Export(ctx context.Context, export protocol.Export, out io.Writer) error {
	if _, err := OptionsTakenBy(export.Format); err != nil {
		return err
	}
	return s.ExportWith(ctx, formats[export.Format].write, export, out)
}

// ExportWith is [Session.Export] for a format that the page does not carry.
func (s *Session) ExportWith(ctx context.Context, write Exporter, export protocol.Export, out io.Writer) error {
	s.marks.Restore(&export)
	export, err := withinCut(s.slots, export)
	if err != nil {
		return err
	}
	defer s.slots.BeginQuestion()()
	buffered := bufio.NewWriterSize(out, 64<<10)
	if err := write(ctx, s.slots, export, buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
