package widget

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// FilterIcon is a funnel.
const FilterIcon Icon = "M2.5 3.5h11l-4.2 5v4.2l-2.6-1.4V8.5z"

// Short writes a value as a cell shows it, with a long text cut.
func Short(a *app.App, value protocol.Value, unit protocol.Unit) string {
	return cut(a.Clock.Format(value, unit), longestCell)
}

// FilterCell returns content for Rows.Cell: a value as usual, with a funnel that
// shows under the pointer. The keyboard reaches the same through Rows.Menu.
func FilterCell(a *app.App, column Column, value protocol.Value, filter func()) *ui.Node {
	content := ui.Text(Short(a, value, column.Unit))
	if column.Code && value.Kind == protocol.Text {
		content = Name(cut(value.Text, longestCell))
	}
	funnel := ui.El("span", "funnel").Tip("Filter by this value").State("aria-hidden", true).OnClick(filter)
	return ui.Div("filter-cell", content, funnel).Tip(cut(a.Clock.Exact(value, column.Unit), longestTip))
}
