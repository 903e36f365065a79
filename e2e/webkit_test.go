package e2e

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// From disk, WebKit's workers can read no Blob: neither the chosen file, nor what they unpack or export.
func TestWebKitFromDisk(t *testing.T) {
	window := browser.StartWebKit(t)
	window.Visit(browser.FileURL(browser.PageFile()))
	window.Choose("input[aria-label=Recording]", fixture.Path(t, fixture.Shop25))
	window.Text("nav a")
	window.Settle()
	countsAs(t, window.Eval(`jfrscope.export({format: 'summary'}).then(blob => blob.text())`), fixture.Shop25)
	shopStacksAsJDK(t, window.Eval(exportCPU))

	window.Click(`nav a[href="#profile"]`)
	colours := window.Eval(`(canvas => String(new Set(new Uint32Array(
		canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size))(document.querySelector('.flame canvas'))`)
	if len(colours) < 2 {
		t.Errorf("the flame graph has %s colours", colours)
	}
	for view := range strings.FieldsSeq(window.Eval(`[...document.querySelectorAll('nav a')].map(link => link.hash).join(' ')`)) {
		window.Click(`nav a[href="` + view + `"]`)
		if problem := window.Eval(`document.querySelector('.problem')?.textContent ?? ''`); problem != "" || window.Text(".content") == "" {
			t.Errorf("%s is blank, or says %q", view, problem)
		}
	}
}
