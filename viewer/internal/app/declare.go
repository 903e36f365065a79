package app

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// Declared is what views said during this render. It is emptied before each one,
// so a key, a tooltip or an export is there for just as long as it is declared.
type Declared struct {
	Keys       []Key
	Exports    []Command
	OwnExports int // how many of them are the current view's
	Commands   []Command
	Notes      []string
	Marks      []Mark
	Badges     []Badge
	Tip        Tooltip
	Ignored    Chip
	UsesOneJVM bool
	Share      func() // opens the dialog that saves a report
	escapes    [2]func()
}

// A Command is an entry of a menu or of the palette. The zero Command is a separator.
type Command struct {
	Label   string
	Hint    string // shown beside the label: a key, a count, a kind
	Checked bool
	Run     func() // nil greys the entry out
}

// A Key is a shortcut, and its line under "?".
type Key struct {
	Chords string // alternatives, parted by spaces: "/ Mod+f"
	Help   string
	Run    func() // nil only lists it, for keys and gestures that an element handles
}

// A Chip is a part of the selection.
type Chip uint8

// The chips, to be combined with |.
const (
	RangeChip Chip = 1 << iota
	ThreadsChip
	FilterChip
	DuringChip
)

// A Severity is how much a mark or badge matters.
type Severity uint8

// The severities.
const (
	Info Severity = iota
	Warning
	Critical
)

// Class returns the CSS class that gives the severity's colour as --severity.
func (s Severity) Class() string { return [...]string{"info", "warning", "critical"}[s] }

// A Mark points out a stretch of time on the strip.
type Mark struct {
	Range    protocol.Range
	Severity Severity
	Label    string
	Link     Link // followed on a click; nil selects Range
}

// A Badge is a count beside a view's name.
type Badge struct {
	View     string
	Count    int
	Severity Severity
}

// A Tooltip is content beside a point of the window.
type Tooltip struct {
	PageX, PageY float64
	Content      *ui.Node
}

// An EscapeStep says how soon Esc does something.
type EscapeStep uint8

// Esc closes a menu or dialog, then does what Closes, then what Unzooms, and at
// last clears the selection chip by chip.
const (
	Closes EscapeStep = iota
	Unzooms
)

// Key declares a shortcut; see [ui.Event] for chords. While the user types, only
// chords with Mod count. The first to declare a chord has it.
func (d *Declared) Key(chords, help string, run func()) {
	d.Keys = append(d.Keys, Key{chords, help, run})
}

// OnEscape declares what Esc does. Call it only while there is something to undo.
// The last to declare a step has it.
func (d *Declared) OnEscape(step EscapeStep, run func()) { d.escapes[step] = run }

// OfferExport adds an entry to the Export menu and the palette.
func (d *Declared) OfferExport(label, hint string, run func()) {
	d.Exports = append(d.Exports, Command{Label: label, Hint: hint, Run: run})
}

// OfferCommand adds an entry to the palette.
func (d *Declared) OfferCommand(label string, run func()) {
	d.Commands = append(d.Commands, Command{Label: label, Hint: "This view", Run: run})
}

// Footer adds to the line under the view, which says what its numbers rest on.
func (d *Declared) Footer(notes ...string) {
	for _, note := range notes {
		if note != "" {
			d.Notes = append(d.Notes, note)
		}
	}
}

// Mark puts a mark on the strip.
func (d *Declared) Mark(mark Mark) { d.Marks = append(d.Marks, mark) }

// Badge puts a count beside a view's name.
func (d *Declared) Badge(view string, count int, severity Severity) {
	d.Badges = append(d.Badges, Badge{view, count, severity})
}

// Tooltip shows content beside a point of the window; see widget.Tip.
func (d *Declared) Tooltip(pageX, pageY float64, content *ui.Node) {
	d.Tip = Tooltip{pageX, pageY, content}
}

// Ignores greys out the chips that have no effect on what the view shows.
func (d *Declared) Ignores(chips Chip) { d.Ignored |= chips }

// HandleKey acts on a key that no element consumed.
func (a *App) HandleKey(e *ui.Event) {
	run := a.shortcut(e)
	if run == nil {
		return
	}
	e.Consume()
	if fault := a.guard(run); fault != "" {
		a.Notify(fault)
	}
	a.Invalidate()
}

func (a *App) shortcut(e *ui.Event) func() {
	switch {
	case e.Key == "Escape":
		return a.stepOut
	case a.Menu != nil || a.Dialog != nil || e.Typing && !e.Mod:
		return nil
	}
	for _, key := range a.Keys {
		if key.Run != nil && e.Key != " " && strings.Contains(" "+key.Chords+" ", " "+e.Key+" ") {
			return key.Run
		}
	}
	return nil
}

func (a *App) stepOut() {
	switch {
	case a.Menu != nil:
		a.Menu = nil
	case a.Dialog != nil:
		a.Dialog = nil
	case a.escapes[Closes] != nil:
		a.escapes[Closes]()
	case a.escapes[Unzooms] != nil:
		a.escapes[Unzooms]()
	case a.Selection.Where != "":
		a.SetFilter("")
	case a.Selection.During.IsSet():
		a.SetDuring(protocol.During{})
	case a.Selection.HasThreads():
		a.SelectThreads("", nil, nil)
	default:
		a.SelectRange(protocol.Range{})
	}
}
