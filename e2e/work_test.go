package e2e

import (
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestABadFileLeavesTheWorkInProgress(t *testing.T) {
	page := browser.Open(t, fixture.Shop8)
	page.OpenBaseline(fixture.Path(t, fixture.Values8))
	page.Drag(page.At(".strip canvas", 0.3, 0.5), page.At(".strip canvas", 0.7, 0.5))
	page.Settle()
	before := page.Texts(".chip")
	for _, input := range []string{"Recording", "Baseline"} {
		page.Choose("input[aria-label="+input+"]", browser.File(t, input+".txt", []byte("no recording")))
		page.WaitText(".notice", input+".txt")
	}
	page.Screenshots("bad-file-over-work")
	if after := page.Texts(".chip"); len(before) < 2 || !slices.Equal(after, before) {
		t.Errorf("the chips were %q, and are %q", before, after)
	}
}
