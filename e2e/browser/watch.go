package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// A watcher hears the events of a tab and of its workers.
type watcher struct {
	tab      context.Context
	mutex    sync.Mutex
	expected string // the request that Visit is about to make
	problems []string
	ignore   bool
	stay     bool     // refuse the next question whether to leave the page
	workers  []worker // that the tab itself runs, oldest first
}

type worker struct {
	session target.SessionID // the tab's, whose end tells that the worker has ended
	ctx     context.Context  // nil until the worker is watched
}

func (w *watcher) expectRequest(address string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.expected, _, _ = strings.Cut(address, "#")
}

func (w *watcher) hear(event any) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	report := func(kind string, detail any) { w.problems = append(w.problems, fmt.Sprint(kind, ": ", detail)) }
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if address := e.Request.URL; address == w.expected {
			w.expected = ""
		} else if !strings.HasPrefix(address, "blob:") && !strings.HasPrefix(address, "data:") {
			report("network request", address)
		}
	case *network.EventWebSocketCreated:
		report("network request", e.URL)
	case *network.EventWebTransportCreated:
		report("network request", e.URL)
	case *runtime.EventExceptionThrown:
		report("uncaught exception", &chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails})
	case *runtime.EventConsoleAPICalled:
		// Go prints a panic with console.log, and the page has nothing else to print.
		var words []string
		for _, arg := range e.Args {
			words = append(words, strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(string(arg.Value))+arg.Description)
		}
		report("console."+string(e.Type), strings.Join(words, " "))
	case *log.EventEntryAdded:
		if e.Entry.Level == log.EntryLevelError && e.Entry.Source != log.EntrySourceWorker {
			report("console error", e.Entry.Text)
		}
	case *page.EventJavascriptDialogOpening:
		w.answerDialog(e)
	case *inspector.EventTargetCrashed:
		report("crash", "the tab died")
	}
}

func (w *watcher) failsTest() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return len(w.problems) > 0 && !w.ignore
}

// ExpectProblems is for a test that causes console output, exceptions or
// requests on purpose: they no longer fail it.
func (p *Page) ExpectProblems() {
	p.watcher.mutex.Lock()
	defer p.watcher.mutex.Unlock()
	p.watcher.ignore = true
}

// Problems returns the console output, exceptions and requests so far, a line each.
func (p *Page) Problems() string {
	w := p.watcher
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return strings.Join(w.problems, "\n")
}

// watchWorkers holds back each worker that parent starts until its events are heard too.
func (w *watcher) watchWorkers(parent context.Context) error {
	err := chromedp.Listen(parent, func(event any) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		switch e := event.(type) {
		case *target.EventAttachedToTarget:
			if parent == w.tab {
				w.workers = append(w.workers, worker{session: e.SessionID})
			}
			go w.attach(e)
		case *target.EventDetachedFromTarget:
			w.workers = slices.DeleteFunc(w.workers, func(running worker) bool { return running.session == e.SessionID })
		}
	})
	if err == nil {
		_, err = chromedp.Call(parent, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	}
	return err
}

func (w *watcher) attach(started *target.EventAttachedToTarget) {
	ctx, _ := chromedp.NewContext(w.tab, chromedp.WithTargetID(started.TargetInfo.TargetID), chromedp.WithListener(w.hear)) // ends with the tab
	err := w.watchWorkers(ctx)
	if err == nil {
		_, err = chromedp.Call(ctx, runtime.RunIfWaitingForDebugger, struct{}{})
	}
	if err != nil {
		return // it was terminated meanwhile
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for i := range w.workers {
		if w.workers[i].session == started.SessionID {
			w.workers[i].ctx = ctx
		}
	}
}

// Workers waits until the page runs exactly count workers, and returns them, oldest
// first. Of a Page's methods, a worker takes only [Eval] and WaitUntil.
func (p *Page) Workers(count int) (workers []*Page) {
	p.t.Helper()
	w := p.watcher
	p.Eventually(func() error {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		workers = nil
		for _, running := range w.workers {
			if running.ctx != nil {
				workers = append(workers, &Page{t: p.t, ctx: running.ctx, watcher: w})
			}
		}
		if len(workers) != count || len(w.workers) != count {
			return fmt.Errorf("%d workers run, want %d", len(w.workers), count)
		}
		return nil
	})
	for _, running := range workers {
		running.WaitUntil("globalThis.jfrscopeHost")
	}
	return workers
}
