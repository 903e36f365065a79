package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// witness starts a loopback server that counts the requests made to it.
func witness(t *testing.T) (url string, requests *atomic.Int32) {
	t.Helper()
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	t.Cleanup(server.Close)
	return server.URL, requests
}

// The recording has markup in its values, labels, descriptions and thread names,
// and secrets in its environment. The harness fails the test on any request.
func TestHostileRecordingLeavesNoTrace(t *testing.T) {
	page, address := browser.NewTab(t), hostPage(t)
	page.BeforeLoad(`{
		window.kept = [];
		for (const [owner, name] of [[History.prototype, 'pushState'], [History.prototype, 'replaceState'], [Storage.prototype, 'setItem']]) {
			const real = owner[name];
			owner[name] = function (...args) { kept.push(args); return real.apply(this, args); };
		}
	}`)
	page.Visit(address)
	page.WaitReady()
	page.Open(fixture.Path(t, fixture.Values25))
	page.OpenBaseline(fixture.Path(t, fixture.Values8))

	staysText := func(where string) {
		t.Helper()
		page.Settle()
		if browser.Eval[bool](page, `'injected' in window || document.querySelector('#app :is(img[src=x], script, [onerror])') !== null`) {
			t.Errorf("%s: text from the recording became markup", where)
		}
	}
	views := browser.Eval[[]string](page, "probe.all('nav a').map(link => link.getAttribute('href'))")
	if len(views) == 0 {
		t.Fatal("found no views")
	}
	for _, view := range views {
		page.Click(fmt.Sprintf("nav a[href=%q]", view))
		staysText(view)
	}
	page.Press("k", browser.Ctrl)
	page.Type("onerror")
	page.WaitText("dialog", `<img src=x onerror="window.injected=1">`)
	staysText("the palette")
	page.Press("Enter")
	staysText("the thread")
	page.Click("nav >> text=Events")
	page.Click(`main >> text=<b>Text</b> & "label"`)
	page.Click("main >> text=<script>window.injected=1</script>")
	staysText("the event")

	exportEveryFormat(t, page)
	staysText("the exports")

	kept := browser.Eval[string](page, "JSON.stringify([kept, location.hash, history.state, { ...localStorage }, { ...sessionStorage }])")
	if !regexp.MustCompile(`^([][{},\d-]|null|""|"#[a-z-]+")*$`).MatchString(strings.ReplaceAll(kept, address, "")) {
		t.Errorf("the address, history or storage holds more than numbers and the names of views: %s", kept)
	}
	page.WaitUntil(`Promise.all([document.cookie, location.search, window.name, indexedDB.databases(), caches.keys(), navigator.serviceWorker.getRegistrations(),
		navigator.storage.getDirectory().then(root => Array.fromAsync(root.keys()))]).then(stores => stores.every(store => store.length === 0))`)
	if title := browser.Eval[string](page, "document.title"); strings.Contains(title, "values") {
		t.Errorf("the title, which goes into the browser's history, names the recording: %q", title)
	}
}

// exportEveryFormat takes the list from the page, so that a new format is covered too.
func exportEveryFormat(t *testing.T, page *browser.Page) {
	t.Helper()
	_, err := page.TryExport(browser.Options{"format": "no such"})
	_, list, found := strings.Cut(fmt.Sprint(err), "use one of ")
	if !found {
		t.Fatalf("the page does not list its formats: %v", err)
	}
	for _, format := range regexp.MustCompile(`\w+`).FindAllString(list, -1) {
		options := browser.Options{"format": format, "profile": "demo.Text"}
		switch format {
		case "csv":
			options["events"] = []string{"demo.Text"}
		case "table":
			options["view"] = "environment-variables"
		}
		if file, err := page.TryExport(options); len(file) == 0 {
			t.Errorf("%s: an empty export, %v", format, err)
		}
	}
}

func TestPolicyBlocksRequests(t *testing.T) {
	server, requests := witness(t)
	page := browser.Start(t)
	page.ExpectProblems()
	// Each attempt ends, as blocked or not, before the script does.
	const attempts = `(async server => {
		const ended = target => new Promise(resolve => { target.onload = target.onerror = target.onopen = resolve; });
		const request = new XMLHttpRequest();
		const attempts = [
			() => fetch(server, { mode: 'no-cors' }),
			() => { request.open('POST', server); request.send('data'); return ended(request); },
			() => ended(new WebSocket(server.replace('http', 'ws'))),
			() => import(server + '/script.js'),
			() => navigator.sendBeacon(server, 'data'),
			() => ended(Object.assign(new Image(), { src: server })),
			() => ended(document.body.appendChild(Object.assign(document.createElement('iframe'), { src: server }))),
		];
		await Promise.allSettled(attempts.map(async attempt => attempt()));
	})(%s)`
	for name, from := range map[string]*browser.Page{"page": page, "worker": page.Workers(1)[0]} {
		browser.Eval[any](from, attempts, server)
		if count := requests.Load(); count > 0 {
			t.Fatalf("the %s made %d requests", name, count)
		}
	}
	if complaints := page.Problems(); !strings.Contains(complaints, "default-src 'none'") {
		t.Errorf("it was not the policy that stopped them:\n%s", complaints)
	}

	// Without the policy, the same attempts arrive.
	unprotected := practicePage(t)
	unprotected.ExpectProblems()
	browser.Eval[any](unprotected, "void "+attempts, server)
	unprotected.Eventually(func() error {
		if requests.Load() == 0 {
			return errors.New("the server cannot be reached at all")
		}
		return nil
	})
}
