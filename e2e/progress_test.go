package e2e

import (
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// slowLoad makes a worker's chunks slow enough for a partial picture, and keeps back
// the end of the load until finish() is called. A message starts with its job and its kind.
const slowLoad = `(({ read }) => {
	jfrscopeHost.read = (address, length, ...rest) => {
		if (length > 100000) for (const end = Date.now() + 450; Date.now() < end;);
		return read(address, length, ...rest);
	};
	const loadJob = 2, done = 11, send = self.postMessage.bind(self);
	self.postMessage = message => {
		if (message.bytes[0] === loadJob && message.bytes[1] === done) self.finish = () => send(message);
		else send(message);
	};
})(jfrscopeHost)`

func openPartly(t *testing.T) (page, worker *browser.Page) {
	t.Helper()
	page = browser.Start(t)
	worker = page.Workers(1)[0]
	browser.Eval[any](worker, slowLoad)
	page.Drop(browser.File(t, "slow.jfr", fixture.Bytes(t, fixture.Chunks)))
	page.WaitMatch("header", `Partial Read [\d.]+ .iB of [\d.]+ .iB`)
	page.WaitFor("[role=progressbar]")
	page.WaitFor(".flame canvas")
	return page, worker
}

func TestSlowLoadShowsAPartialPictureAndThenTheWhole(t *testing.T) {
	page, worker := openPartly(t)
	page.WaitText(".chips", "read so far")
	page.WaitText(".overview-findings", "Checking")
	worker.WaitUntil("self.finish")
	browser.Eval[any](worker, "finish()")
	page.WaitText("header", eventsByJDK(t, fixture.Chunks))
	page.WaitGone("[role=progressbar]")
	page.WaitText(".findings", "ruled out")
}

func TestCancelDropsAPartialPicture(t *testing.T) {
	page, _ := openPartly(t)
	page.Click("header >> text=Cancel")
	page.WaitFor("text=Choose a file")
	opensWhole(t, page, fixture.Chunks, fixture.Path(t, fixture.Chunks))
}
