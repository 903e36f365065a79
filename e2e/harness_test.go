package e2e

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
)

// The other tests prove something only if the harness acts and notices as it
// claims, so it is tried here on a page that has no policy.
func practicePage(t *testing.T) *browser.Page {
	t.Helper()
	page := browser.NewTab(t)
	page.Visit(browser.FileURL(browser.File(t, "practice.html", []byte(`<!doctype html>
		<output></output> <button>Save all</button> <button>Save</button> <button hidden>Save</button>
		<input value="old"> <select><option>one<option>two</select>
		<a download="note.txt" href="data:,hello">Get it</a>
		<table><tr><th>Name<th>Count<tr><td>first<td>1<tr><td>second<td>2</table>
		<script>
			const say = text => { document.querySelector('output').textContent = text; };
			for (const button of document.querySelectorAll('button')) button.onclick = event => say(button.textContent + ' ' + event.isTrusted);
			onkeydown = event => { if (event.ctrlKey || event.key === 'Escape') { say(event.ctrlKey + ' ' + event.key); event.preventDefault(); } };
			onchange = event => say(event.target.value);
			onwheel = event => say('wheel ' + event.deltaY);
			ondragover = event => event.preventDefault();
			ondrop = event => { event.preventDefault(); event.dataTransfer.files[0].text().then(say); };
			oncontextmenu = () => navigator.clipboard.writeText('copied').then(() => say('menu'));
		</script>`))))
	return page
}

func TestHarnessActs(t *testing.T) {
	page := practicePage(t)
	page.Click("text=Save")
	page.WaitText("output", "Save true")
	page.Fill("input", `a ~ "é"`)
	page.Press("Enter")
	page.WaitMatch("output", `^a ~ "é"$`)
	page.Press("k", browser.Ctrl)
	page.WaitText("output", "true k")
	page.Press("Escape")
	page.WaitText("output", "false Escape")
	page.Select("select", "two")
	page.WaitText("output", "two")
	page.Wheel(page.At("table", 0.5, 0.5), 120)
	page.WaitText("output", "wheel 120")
	page.Drop(browser.File(t, "dropped.txt", []byte("from the desktop")))
	page.WaitText("output", "from the desktop")

	page.Drag(page.At("text=second", 0, 0.5), page.At("text=second", 1, 0.5))
	page.WaitUntil("String(getSelection()) === 'second'")
	if row := page.Row("table", "second"); !reflect.DeepEqual(row, map[string]string{"Name": "second", "Count": "2"}) {
		t.Errorf("the row is %q", row)
	}
	if name, content := page.Download(func() { page.Click("text=Get it") }); name != "note.txt" || string(content) != "hello" {
		t.Errorf("downloaded %q with %q", name, content)
	}
	page.RightClickAt(page.At("table", 0.5, 0.5))
	page.WaitText("output", "menu")
	if copied := page.Clipboard(); copied != "copied" {
		t.Errorf("the clipboard has %q", copied)
	}
}

func TestHarnessNoticesProblems(t *testing.T) {
	server, _ := witness(t)
	page := practicePage(t)
	page.ExpectProblems()
	const misbehave = `console.error('complaint of WHO'); fetch('SERVER/WHO', { mode: 'no-cors' }); setTimeout(() => { throw new Error('fault of WHO'); })`
	script := func(who string) string { return strings.NewReplacer("WHO", who, "SERVER", server).Replace(misbehave) }
	browser.Eval[any](page, script("page"))
	start := func(source string) string {
		return fmt.Sprintf("void (self.worker = new Worker(URL.createObjectURL(new Blob([%q]))));", source)
	}
	browser.Eval[any](page, start(start(script("helper"))+script("worker")))

	page.Eventually(func() error {
		heard := page.Problems()
		for _, who := range []string{"page", "worker", "helper"} {
			for _, want := range []string{"complaint of " + who, "fault of " + who, "network request: " + server + "/" + who} {
				if !strings.Contains(heard, want) {
					return fmt.Errorf("did not hear %q in:\n%s", want, heard)
				}
			}
		}
		return nil
	})
}
