package browser

import (
	"errors"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// answerDialog agrees to leave the page, unless the test wants to stay. The page has no other dialog.
func (w *watcher) answerDialog(dialog *page.EventJavascriptDialogOpening) {
	if dialog.Type != page.DialogTypeBeforeunload {
		w.problems = append(w.problems, "dialog: "+dialog.Message)
	}
	answer := page.HandleJavaScriptDialogParams{Accept: !w.stay}
	w.stay = false
	go func() { _, _ = chromedp.Call(w.tab, page.HandleJavaScriptDialog, answer) }() // it fails only if the tab has closed
}

// Stay takes steps that would leave the page, waits until the browser asks whether to, and says no.
func (p *Page) Stay(steps func()) {
	p.t.Helper()
	w := p.watcher
	w.mutex.Lock()
	w.stay = true
	w.mutex.Unlock()
	steps()
	p.Eventually(func() error {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if w.stay {
			return errors.New("the browser did not ask before leaving")
		}
		return nil
	})
}
