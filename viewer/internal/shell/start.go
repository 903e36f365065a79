package shell

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const (
	whatItIs = "Opens JDK Flight Recorder recordings in this tab: the file never leaves your machine."

	lockIcon widget.Icon = "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 015 0v2.5"
	fileIcon widget.Icon = "M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3M5.5 12h5M5.5 10h3.5M6.5 8h1.5"
)

func logo() *ui.Node {
	return ui.El("span", "logo", ui.El("i", ""), ui.El("i", ""), ui.El("i", ""))
}

func (s *Shell) startScreen() *ui.Node {
	a := s.App
	var refusal *ui.Node
	if s.refusal != nil {
		refusal = ui.Div("refusal", alertIcon.Render(), ui.Tag("p", "", s.refusal.Error())).Role("alert")
	}
	recipe := func(when, command string) *ui.Node {
		return ui.Div("recipe", ui.Tag("h3", "", when), widget.CodeBlock(a, "the command", command))
	}
	return ui.El("main", "start", ui.Div("start-column",
		ui.El("h1", "start-title", logo(), ui.Text("jfrscope")),
		ui.Tag("p", "start-intro", whatItIs),
		refusal,
		ui.Div("start-drop", fileIcon.Render(),
			ui.Tag("p", "start-ask", "Drop a recording anywhere"),
			ui.Tag("p", "muted", "One .jfr file or several, a folder, or an archive (gz, zip, tar, zst, lz4)"),
			widget.Actions(
				ui.Button("button primary", "Choose a file", s.choosers[protocol.Current].Click),
				ui.Button("button", "Open an example", s.openExample))),
		ui.El("p", "start-privacy", lockIcon.Render(), ui.Text("This page makes no network request, and its security policy has the browser block any.")),
		widget.Section("Make a recording",
			recipe("Of a JVM that is running", "jcmd <pid> JFR.start settings=profile duration=60s filename=app.jfr"),
			recipe("From its start", "java -XX:StartFlightRecording=settings=profile,filename=app.jfr -jar app.jar")),
		ui.Div("start-foot", ui.Button("link", "Download for offline use", s.downloadPage), widget.Spacer(), s.projectButton()).Add(s.tools()...)))
}

func (s *Shell) loadingScreen() *ui.Node {
	l := s.loads[protocol.Current]
	return ui.El("main", "loading", ui.Div("loading-card", ui.Tag("h1", "", "Opening "+l.name), l.bar(),
		ui.Div("loading-status", ui.Span("muted", l.status()), s.cancel(protocol.Current))))
}

func (s *Shell) cancel(slot protocol.Slot) *ui.Node {
	return ui.Button("button", "Cancel", func() { s.cancelLoad(slot) })
}

func (l *load) bar() *ui.Node {
	percent := int(100 * l.Done / max(l.Total, 1))
	return ui.Div("progress", ui.Div("").Style("width", strconv.Itoa(percent)+"%")).
		Role("progressbar").Label("Opening "+l.name).AttrInt("aria-valuenow", percent)
}

func (l *load) status() string {
	if l.Total == 0 {
		return "Starting"
	}
	text := "Read "
	if l.Unpacking {
		text = "Unpacked "
	}
	text += units.Bytes(l.Done) + " of " + units.Bytes(l.Total)
	switch seconds := (l.left + 1e9 - 1) / 1e9; {
	case seconds > 90:
		text += " · about " + units.Count((seconds+30)/60) + " min left"
	case seconds > 0:
		text += " · about " + units.Count(seconds) + " s left"
	}
	return text
}
