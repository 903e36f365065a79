package e2e

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/command"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/units"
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

	page.Fill(`input[aria-label="Search the file"]`, "import")
	page.Press("Enter")
	page.WaitText(selectedLine, "java.util.regex.Pattern")
	page.WaitText(".search-status", "1 of 3")
	page.Click("text=blocked:15")

	page.OpenBaseline(fixture.Path(t, fixture.ServiceHealthy))
	page.WaitMatch(selectedLine+" .change.more", `^\+[789]\d\.\d$`)
	page.Screenshots("source")
	page.Audit()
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
	if browser.Eval[int](page, `document.images.length`) != 0 {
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

func TestTheJDKsLinesWeighWhatJFRPrints(t *testing.T) {
	java, _ := filepath.EvalSymlinks(filepath.Join(os.Getenv("JDK25"), "bin", "java"))
	archive := filepath.Join(java, "..", "..", "lib", "src.zip")
	if _, err := os.Stat(archive); err != nil {
		browser.Missing(t, "JDK25 does not name a JDK with its source")
	}
	printed := fixture.RunJFR(t, fixture.Bytes(t, fixture.Chunks), "print", "--stack-depth", "2048", "--events", "jdk.ExecutionSample")
	totals := map[string]int{}
	inHashMap := regexp.MustCompile(`java\.util\.HashMap[.$].*line: (\d+)`)
	for sample := range strings.SplitSeq(printed, "jdk.ExecutionSample {") {
		lines := map[string]bool{}
		for _, match := range inHashMap.FindAllStringSubmatch(sample, -1) {
			lines[match[1]] = true
		}
		for line := range lines {
			totals[line]++
		}
	}

	page := browser.Open(t, fixture.Chunks)
	page.Drop(archive)
	page.WaitText(".notice", "source files from src.zip")
	page.Click("nav >> text=Profile")
	page.Select(`select[aria-label="Kind of profile"]`, "CPU")
	page.Click("text=Methods")
	page.Fill(".search input", "java.util.HashMap.getNode")
	page.Settle()
	page.Click(".row >> text=getNode")
	page.Click(".pane >> text=Source")
	page.WaitText(".source-listing", "final Node<K,V> getNode")
	page.Settle()
	shown := browser.Eval[map[string]string](page, `Object.fromEntries([...document.querySelectorAll('.source-line')].map(
		line => [line.querySelector('.source-number').textContent, line.querySelector('.source-total').title]))`)
	weighed := 0
	for line, tip := range shown {
		want := ""
		if totals[line] > 0 {
			want = units.Plural(int64(totals[line]), "sample")
			weighed++
		}
		if tip != want {
			t.Errorf("line %s weighs %q, want %q", line, tip, want)
		}
	}
	if weighed < 3 {
		t.Errorf("only %d lines with a weight are on screen", weighed)
	}
}

func TestALargeProjectAndALinkTemplate(t *testing.T) {
	project := t.TempDir()
	files := fstest.MapFS{}
	for i := range 1200 {
		files[fmt.Sprintf("core/src/main/java/org/p%d/C%d.java", i/50, i)] = &fstest.MapFile{}
	}
	err := errors.Join(os.CopyFS(project, files), os.CopyFS(filepath.Join(project, "web/src/main/java/com/acme/shop"), os.DirFS(fixture.ServiceSource(t))))
	if err != nil {
		t.Fatal(err)
	}
	page := browser.Open(t, fixture.ServiceRegex)
	page.Click(".finding-stack >> text=Emails.blocked:15")
	page.WaitText(".empty", "Add source to see Emails.java")
	page.Drop(browser.File(t, "jfrscope.json", []byte(`{"version": 1, "source": {"link": "vscode://file/shop/{path}:{line}"}}`)))
	page.WaitFor(`a[href="vscode://file/shop/com/acme/shop/Emails.java:15"]`)
	page.Drop(project)
	page.WaitText(selectedLine, "email.matches")
	page.WaitMatch(".footer", `1,2\d\d source files`)
}

func TestSourceGoesIntoAReportOnlyIfTicked(t *testing.T) {
	page := browser.Open(t, fixture.ServiceRegex)
	page.Drop(fixture.ServiceSource(t))
	page.WaitFor(".snippet")
	for _, ticked := range []bool{false, true} {
		page.Click("header >> text=Share")
		if ticked {
			page.Click(".save-copy >> text=Include")
		}
		page.Settle()
		name, content := page.Download(func() { page.Click(".save-copy .primary") })
		report := browser.NewTab(t)
		report.Visit(browser.FileURL(browser.File(t, name, content)))
		report.Click(".finding-stack >> text=Emails.blocked:15")
		if ticked {
			report.WaitText(selectedLine, "email.matches(DENIED)")
		} else {
			report.WaitText(".empty", "Add source to see Emails.java")
		}
	}
}

func TestTheCommandServesSourceAndAStackLeadsToIt(t *testing.T) {
	output, stdout := io.Pipe()
	program := command.Program{Stdout: stdout, Stderr: t.Output()}
	built := builtPage(t)
	program.Page = func(context.Context, io.Writer) ([]byte, error) { return built, nil }
	arguments := []string{fixture.Path(t, fixture.ServiceRegex), "--source", fixture.ServiceSource(t), "--addr", "127.0.0.1:0", "--no-open"}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		program.Run(t.Context(), arguments)
		_ = stdout.Close()
	})
	line, _ := bufio.NewReader(output).ReadString('\n')
	address := regexp.MustCompile(`http://\S+`).FindString(line)

	page := browser.NewTab(t)
	page.ExpectProblems()
	page.Visit(address)
	page.WaitText(".snippet .blamed", "email.matches(DENIED)")
	page.Click("nav >> text=I/O")
	page.Click(".row")
	page.Click(`.stack-line[aria-label^="Source of com.acme.shop"]`)
	page.WaitText(".source-path", "service/")
	page.WaitFor(selectedLine + " .weighed")
	for problem := range strings.Lines(page.Problems()) {
		if !strings.HasPrefix(problem, "network request: "+address) {
			t.Error(problem)
		}
	}
}
