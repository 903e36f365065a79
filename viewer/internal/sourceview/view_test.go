package sourceview

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

func emails(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(fixture.ServiceSource(t), "Emails.java"))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func add(t *testing.T, page *viewtest.Page, name, content string) {
	t.Helper()
	root, err := source.FromFolder(name, fstest.MapFS{"Emails.java": {Data: []byte(content)}})
	if err != nil {
		t.Fatal(err)
	}
	page.Do(func() { page.App.AddSource(root) })
}

func shows(t *testing.T, element *viewtest.Element, want string) {
	t.Helper()
	if !strings.Contains(element.Text(), want) {
		t.Errorf("%q is not in %q", want, element.Text())
	}
}

func TestWithoutSourceALineHasItsWeightAndCanBeCopied(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.ServiceRegex), Entry)
	shows(t, page.Find(".empty"), "Add source to see Emails.java")
	shows(t, page.Find(".shares"), "String.matches")
	page.Find("Copy as a stack-trace line").Click()
	if want := "at com.acme.shop.Emails.blocked(Emails.java:15)"; page.Clipboard != want {
		t.Errorf("copied %q, want %q", page.Clipboard, want)
	}
}

func TestTwoFilesAreAskedAboutAndTheWrongOneIsSaidToBe(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.ServiceRegex), Entry)
	add(t, page, "right", emails(t))
	add(t, page, "later", "// One more line.\n"+emails(t))
	shows(t, page.Find(".empty"), "2 files declare com.acme.shop.Emails")
	page.Find("later/Emails.java").Click()
	shows(t, page.Find(".source-misfit"), "probably another version")
	page.Find("Choose another").Click()
	page.Find("right/Emails.java").Click()
	shows(t, page.Find(".source-listing"), "email.matches(DENIED)")
	if len(page.All(".source-misfit")) > 0 {
		t.Error("the right file is said not to fit")
	}
}

// Every line that the recordings have of the service must fit the files that it was built from.
func TestTheRightSourceAlwaysFits(t *testing.T) {
	root, err := source.FromFolder("service", os.DirFS(fixture.ServiceSource(t)))
	if err != nil {
		t.Fatal(err)
	}
	page := viewtest.Show(t, viewtest.Open(t, fixture.ServicePool), Entry)
	page.Do(func() { page.App.AddSource(root) })
	for _, file := range root.Files {
		for _, kind := range []string{"time", "alloc"} {
			frame := source.Frame{Class: "com.acme.shop." + strings.TrimSuffix(file.Path, ".java")}
			page.Do(func() { page.App.Go(app.ShowSource{Frame: frame, Profile: protocol.ProfileSpec{Kind: kind}}) })
			shows(t, page.Find(".source-name"), file.Path)
			for _, warning := range page.All(".source-misfit") {
				t.Errorf("%s: %s", file.Path, warning.Text())
			}
		}
	}
}

func TestARangeIsComparedWithTheRestAsInTheProfile(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.ServiceRegex), Entry)
	add(t, page, "shop", emails(t))
	link, _ := app.SourceOf("com.acme.shop.Emails.blocked", 0, protocol.ProfileSpec{Kind: "cpu", Baseline: &protocol.Comparison{Outside: true}})
	link.Range = protocol.Range{From: 2e9, To: 7e9}
	page.Do(func() { page.App.Go(link) })
	shows(t, page.Find(".facts"), "within noise") // the fault is there throughout
	page.Find("Remove: Compared with the rest").Click()
	if len(page.All(".change")) > 0 {
		t.Error("changes are shown without a comparison")
	}
}
