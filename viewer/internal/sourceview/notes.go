package sourceview

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// fit keeps the verdict on whether a file fits its weights.
type fit struct {
	text    *source.Text
	list    *protocol.LineList
	warning string
}

// of returns a warning, or "" if the file fits.
func (last *fit) of(f file) string {
	if last.text != f.text || last.list != f.list {
		*last = fit{f.text, f.list, misfitWarning(f.text, f.list)}
	}
	return last.warning
}

// notes says why the listing may mislead.
func (v *view) notes(f file) *ui.Node {
	if f.text == nil || f.list == nil {
		return nil
	}
	warning := v.fit.of(f)
	var notes []string
	if f.text.Garbled {
		notes = append(notes, "This file is not UTF-8, so some characters show as �. Its lines are not affected.")
	}
	if f.compared && f.list.Moved {
		notes = append(notes, "The baseline ran another version of this file. Its lines were matched by what they call, so a change may be a line off.")
	}
	if f.list.Unnumbered > 0 {
		notes = append(notes, units.Share(f.list.Unnumbered, f.list.Total)+" of the profile passes this file at a line that was not recorded.")
	}
	if count := len(f.list.Lines); count > 0 && f.list.Lines[count-1].Number > len(f.text.Lines) && f.text.InlinesBeyond() {
		notes = append(notes, "Lines past the end of this file stand for the code of inline functions.")
	}
	if warning == "" && notes == nil {
		return nil
	}
	return ui.Div("source-notes",
		ui.If(warning != "", ui.Tag("p", "source-misfit", warning).Role("alert")),
		ui.If(notes != nil, ui.Tag("p", "muted", strings.Join(notes, " "))))
}

func misfitWarning(text *source.Text, list *protocol.LineList) string {
	var sightings []source.Sighting
	for _, line := range list.Lines {
		if line.Total == 0 { // only the baseline has it
			continue
		}
		sighting := source.Sighting{Method: methodName(line.Methods[0]), Line: line.Number}
		if len(line.Calls) > 0 && line.Calls[0].Named {
			sighting.Calls = methodName(line.Calls[0].Method)
		}
		sightings = append(sightings, sighting)
	}
	misfits := text.Misfits(sightings)
	if misfits == nil {
		return ""
	}
	example := misfits[0].Method + " at line " + strconv.Itoa(misfits[0].Line)
	if misfits[0].Calls != "" {
		example += ", calling " + misfits[0].Calls
	}
	return "This is probably another version of the source: " + strconv.Itoa(len(misfits)) + " of " +
		units.Plural(int64(len(sightings)), "recorded line") + " cannot be what the file has there, such as " + example +
		". The weights may stand beside the wrong code."
}

func methodName(signature string) string {
	frame, _ := source.FrameOf(signature, 0)
	return frame.Method
}
