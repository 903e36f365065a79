package e2e

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

const selectedLine = ".source-line[aria-selected=true]"

func jarOf(t *testing.T, name, entry, content string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	file, err := archive.Create(entry)
	if err == nil {
		_, err = file.Write([]byte(content))
	}
	if err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	return browser.File(t, name, data.Bytes())
}

func TestAFindingLeadsToItsGuiltyLine(t *testing.T) {
	page := browser.Open(t, fixture.ServiceRegex)
	page.Drop(fixture.ServiceSource(t))
	page.WaitText(".notice", "source files from service")
	page.WaitText(".snippet .blamed", "email.matches(DENIED)")
	page.Click("text=Emails.java:15")
	page.WaitMatch(selectedLine, `(?s)^\s*[89]\d\.\d%.*15.*email\.matches\(DENIED\)`)
	page.Screenshots("source")
	page.Audit()

	page.Click("text=Copy as a stack-trace line")
	page.WaitText(".notice", "Copied")
	if copied := page.Clipboard(); copied != "at com.acme.shop.Emails.blocked(Emails.java:15)" {
		t.Errorf("copied %q", copied)
	}
	page.Click(selectedLine)
	page.Press("ArrowUp")
	page.WaitText(selectedLine, "static boolean blocked")
	page.Press("ArrowDown")
	page.Press("Enter")
	page.WaitText(".empty", "No file declares java.lang.String")
	page.Back()
	page.WaitText(selectedLine, "email.matches")

	page.OpenBaseline(fixture.Path(t, fixture.ServiceHealthy))
	page.WaitMatch(selectedLine+" .source-grew", `^\+[789]\d\.\d$`)
}

func TestSourceFromAnArchiveStaysText(t *testing.T) {
	emails, err := os.ReadFile(filepath.Join(fixture.ServiceSource(t), "Emails.java"))
	if err != nil {
		t.Fatal(err)
	}
	const markup = `<img src=x onerror="document.title=1">`
	content := strings.Replace(string(emails), "Checks addresses", markup+" caf\xe9", 1)
	page := browser.Open(t, fixture.ServiceRegex)
	page.Click("nav >> text=Source")
	page.Choose(`input[aria-label="Source archives"]`, jarOf(t, "shop-sources.jar", "com/acme/shop/Emails.java", content))
	page.WaitText(".source-listing", markup)
	page.WaitText(".source-notes", "not UTF-8")
	if browser.Eval[int](page, `() => document.images.length`) != 0 {
		t.Error("markup in a source file became an element")
	}

	notes := t.TempDir()
	if err := os.WriteFile(filepath.Join(notes, "notes.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		jarOf(t, "shop.jar", "com/acme/shop/Emails.class", ""): "compiled classes, but no source",
		notes: "no Java, Kotlin, Scala or Groovy source",
	} {
		page.Drop(path)
		page.WaitText("[role=alert]", want)
		page.WaitText(selectedLine, "email.matches") // the recording stays open
	}

	page.Drop(jarOf(t, "shop-sources.jar", "com/acme/shop/Emails.java", "\n\n"+string(emails)))
	page.WaitText(".source-misfit", "probably another version")
}
