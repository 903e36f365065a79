//go:build js && wasm

package browser

import (
	"github.com/hack-pad/safejs"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report"
)

// openReport opens what the page carries, if it is a report.
func (h *host) openReport() {
	carried := window.get("jfrscopeHost").get("report")
	if carried.absent() {
		return
	}
	var files [2]protocol.File
	for slot, name := range [...]string{"recording", "baseline"} {
		if blob := carried.get(name); !blob.absent() {
			files[slot].Handle = blob.js
		}
	}
	h.shell.OpenReport([]byte(carried.get("state").text()), files)
}

func (h *host) page() value { return value{h.OfflineCopy().(safejs.Value)} }

func (h *host) PageSize() int64 {
	if h.pageSize == 0 {
		h.pageSize = sizeOf(h.page())
	}
	return h.pageSize
}

func (h *host) Report(elements protocol.Handle) protocol.Handle {
	head := h.page().call("slice", 0, -len(report.PageEnd))
	return construct("Blob", []any{head.js, elements, report.PageEnd}, map[string]any{"type": "text/html"}).js
}
