package widget

import (
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// MyCodeSwitch returns the switch that folds the frames of libraries.
func MyCodeSwitch(_ *app.App, on bool, flip func()) *ui.Node {
	return ui.Div("my-code",
		ui.Button("button quiet", "My code", flip).State("aria-pressed", on).
			Tip("Fold each run of frames that are not the application’s into one, named after its library"))
}
