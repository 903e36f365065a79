package command

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/jfrscope/jfrscope/internal/document"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/report"
	"github.com/jfrscope/jfrscope/internal/report/reporttest"
	"github.com/jfrscope/jfrscope/internal/secret"
)

// smallPage has the places of the real page that the command changes.
const smallPage = `<meta content="default-src 'none'; form-action 'none'"><body>` + report.PageEnd

func program(stdin []byte, stdout, stderr io.Writer) Program {
	page := func(context.Context, io.Writer) ([]byte, error) { return []byte(smallPage), nil }
	return Program{Stdin: bytes.NewReader(stdin), Stdout: stdout, Stderr: stderr, Version: "v9.9.9", Page: page}
}

type result struct {
	status         int
	stdout, stderr string
}

func piped(t *testing.T, stdin []byte, args ...string) result {
	var stdout, stderr strings.Builder
	status := program(stdin, &stdout, &stderr).Run(t.Context(), args)
	return result{status, stdout.String(), stderr.String()}
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	r := piped(t, nil, args...)
	if r.status != Succeeded {
		t.Fatalf("%q ended with %d: %s", args, r.status, r.stderr)
	}
	return r.stdout
}

func fileWith(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWrongUsageAndBadInputAreNamed(t *testing.T) {
	shop := fixture.Path(t, fixture.Shop8)
	own := fileWith(t, "own.jfr", fixture.Bytes(t, fixture.Values8))
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"findigs", shop}, WrongUsage, `did you mean "findings"?`},
		{[]string{"findings"}, WrongUsage, "name a recording, or pipe one in"},
		{[]string{"findings", "--nope", shop}, WrongUsage, "See jfrscope findings --help"},
		{[]string{"findings", shop, "--format", "xml"}, WrongUsage, "use one of text, markdown, json"},
		{[]string{"findings", shop, "--where", "a = 1"}, WrongUsage, "--where has no meaning for findings"},
		{[]string{"findings", shop, "--from", "1h"}, WrongUsage, "outside the recording"},
		{[]string{"findings", shop, "--from", "2s", "--to", "1s"}, WrongUsage, "--to must be later"},
		{[]string{"findings", shop, "--threads", "mian"}, WrongUsage, `did you mean "main"?`},
		{[]string{"findings", shop, "--jvm", "2"}, WrongUsage, "the recording has 1 JVM"},
		{[]string{"findings", "missing.jfr"}, Failed, "cannot read missing.jfr"},
		{[]string{"findings", t.TempDir()}, Failed, "holds no files"},
		{[]string{"findings", fileWith(t, "notes.txt", []byte("no recording"))}, Failed, "notes.txt"},
		{[]string{"findings", shop, "--config", fileWith(t, "p.json", []byte(`{"version": 1, "acepted": []}`))}, Failed, `column 16: unknown key "acepted"`},
		{[]string{"findings", shop, "-format", "json"}, WrongUsage, "write --format, with two dashes"},
		{[]string{"view", "gc", shop, "--rows", "-1"}, WrongUsage, "--rows takes a count"},
		{[]string{"report", shop, "--scrub", "paths,addresses"}, WrongUsage, "write --scrub=paths,addresses"},
		{[]string{"findings", shop, "--from", "20:00"}, WrongUsage, "past the end of the recording"},
		{[]string{"view", shop}, WrongUsage, "name a table first"},
		{[]string{"view", shop, "hot-methods"}, WrongUsage, "name a table first"},
		{[]string{"view"}, WrongUsage, "name a table"},
		{[]string{"view", "hot-metods", shop}, Failed, "hot-methods"},
		{[]string{"view", "hot-methods", shop, "--where", "duration >"}, WrongUsage, "--where"},
		{[]string{"export", shop}, WrongUsage, "--format"},
		{[]string{"export", shop, "--format", "json", "--scrub"}, WrongUsage, "--scrub has no meaning"},
		{[]string{"export", shop, "--format", "diff"}, WrongUsage, "--baseline"},
		{[]string{"export", own, "--format", "jfr", "-o", own}, WrongUsage, "would overwrite the recording"},
		{[]string{"report", shop, "--scrub=path"}, WrongUsage, "paths"},
		{[]string{"report", "-", "--baseline", "-"}, Failed, "standard input"},
		{[]string{shop, "-o", "page.html"}, WrongUsage, "jfrscope report"},
		{[]string{shop, "-addr", "0.0.0.0:0"}, WrongUsage, "ssh -L"},
	} {
		r := piped(t, nil, c.args...)
		if r.status != c.status || !strings.Contains(r.stderr, c.want) || r.stdout != "" {
			t.Errorf("%q: %+v, want status %d and %q", c.args, r, c.status, c.want)
		}
	}
}

func TestReleasedFlagsKeepTheirSpelling(t *testing.T) {
	for flags, want := range map[string]string{
		"-version": "jfrscope v9.9.9\n", "--version": "jfrscope v9.9.9\n", "-h": "--no-open", "-help": "--no-open",
		"-o -": smallPage, "--o=-": smallPage, "-no-open -addr=:0 -o -": smallPage,
	} {
		if got := output(t, strings.Fields(flags)...); !strings.Contains(got, want) {
			t.Errorf("%s prints %s", flags, got)
		}
	}
}

func TestFailOnCountsWhatIsNotAccepted(t *testing.T) {
	stuck := fixture.Path(t, fixture.Stuck)
	t.Chdir(t.TempDir())
	failing := piped(t, nil, "findings", "--fail-on", "critical", stuck, "--format", "json")
	var findings []struct{ ID, Severity string }
	if err := json.Unmarshal([]byte(failing.stdout), &findings); err != nil || failing.status != FailOnMet {
		t.Fatalf("a recording with a deadlock gives %+v, %v", failing, err)
	}
	var settings project.Project
	for _, finding := range findings {
		if finding.Severity == "critical" {
			settings = settings.WithAccepted(project.Accepted{ID: finding.ID})
		}
	}
	if err := os.WriteFile(project.FileName, settings.Format(), 0o600); err != nil {
		t.Fatal(err)
	}
	if text := output(t, "findings", stuck, "--fail-on", "critical"); !strings.Contains(strings.ToLower(text), "deadlock") {
		t.Errorf("an accepted finding is not shown: %s", text)
	}
	if r := piped(t, nil, "findings", stuck, "--fail-on", "warning"); r.status != FailOnMet {
		t.Errorf("the warnings that are not accepted give %d", r.status)
	}
}

func stacksOf(collapsed string) map[string]int64 {
	stacks := map[string]int64{}
	for line := range strings.Lines(collapsed) {
		space := strings.LastIndexByte(line, ' ')
		weight, _ := strconv.ParseInt(strings.TrimSpace(line[space:]), 10, 64)
		stacks[strings.TrimPrefix(line[:space], "[truncated];")] += weight
	}
	return stacks
}

func TestEveryWayInGivesTheJDKsStacks(t *testing.T) {
	packed, err := os.ReadFile(fixture.Path(t, fixture.Shop25))
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Dir(fileWith(t, "app.jfr", fixture.Bytes(t, fixture.Shop25)))
	export := []string{"export", "--format", "collapsed", "--profile", "cpu"}
	for way, r := range map[string]result{
		"a gzipped file": piped(t, nil, append(export, fixture.Path(t, fixture.Shop25))...),
		"a folder":       piped(t, nil, append(export, folder)...),
		"a pipe":         piped(t, fixture.Bytes(t, fixture.Shop25), export...),
		"a dash":         piped(t, packed, append(export, "-")...),
	} {
		if !maps.Equal(stacksOf(r.stdout), fixture.Collapsed(t, fixture.Shop25, "jdk.ExecutionSample")) || r.stderr != "" {
			t.Errorf("%s gives other stacks than the JDK, and says %q", way, r.stderr)
		}
	}
}

func TestTheSelectionsFlagsNarrowAsTheJDKCounts(t *testing.T) {
	want := 0
	for _, sample := range fixture.Samples(t, fixture.Shop25, "jdk.ExecutionSample") {
		if sample.Start >= 2e9 && sample.Start < 4e9 && strings.HasPrefix(sample.Thread, "http-worker-") {
			want++
		}
	}
	table := output(t, "view", "jdk.ExecutionSample", "--from", "2s", fixture.Path(t, fixture.Shop25), "--to", "0:04", "--threads", "http-worker-*", "--format", "csv")
	rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	if err != nil || len(rows)-1 != want || want == 0 {
		t.Errorf("%d rows, want %d; %v", len(rows)-1, want, err)
	}
}

func TestTextFitsTheWidthWithoutColour(t *testing.T) {
	t.Setenv("COLUMNS", "60")
	shop := fixture.Path(t, fixture.Shop25)
	for _, args := range [][]string{{"findings", shop}, {"view", "hot-methods", shop}, {"view", "gc", shop}} {
		text := output(t, args...)
		for line := range strings.Lines(text) {
			isCommand := strings.Contains(line, "jcmd ") || strings.Contains(line, "-XX:") // it is there to be copied
			if runewidth.StringWidth(line) > 60 && !isCommand || strings.Contains(line, "\x1b") {
				t.Errorf("%s prints %q", args[:2], line)
			}
		}
	}
}

func TestARecordingsTextStaysText(t *testing.T) {
	const hostile = "\x1b]0;title\a\u009b2J\u202e|<img src=x>[a](b)\r\n# x"
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("app.Note", "String text")
	c.Event("app.Note", 0, hostile)
	file := fileWith(t, "hostile.jfr", c.Bytes())
	for format, want := range map[string]string{"text": `\u001b]0;title\u0007`, "markdown": `\|`} {
		text := output(t, "view", "app.Note", file, "--format", format)
		isLive := func(r rune) bool { return r != '\n' && document.IsControl(r) }
		if strings.ContainsFunc(text, isLive) || !strings.Contains(text, want) || strings.Contains(text, "\n# x") {
			t.Errorf("as %s: %q", format, text)
		}
		if format == "markdown" && (strings.Contains(text, "|<img") || strings.Contains(text, "[a](b)")) {
			t.Errorf("markup got through: %s", text)
		}
	}
	if r := piped(t, nil, "findings", file, "--threads", hostile); strings.ContainsAny(r.stderr, "\x1b\a\u009b") {
		t.Errorf("a message has %q", r.stderr)
	}
}

func TestTextHoldsNoSecret(t *testing.T) {
	shop := fixture.Path(t, fixture.Shop8)
	for _, args := range [][]string{{"findings"}, {"view", "environment-variables"}, {"view", "jvm-information"}, {"view", "jdk.InitialSystemProperty"}} {
		for _, format := range []string{"text", "markdown"} {
			text := output(t, append(args, shop, "--format", format)...)
			if strings.Contains(text, fixture.Secrets[0]) || strings.Contains(text, fixture.Secrets[1]) {
				t.Errorf("%s as %s shows a secret", args, format)
			}
		}
	}
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("app.Login", "String password", "String url")
	c.Event("app.Login", 0, "abc", "https://db/login?token=typed-in-a-url")
	text := output(t, "view", "app.Login", fileWith(t, "login.jfr", c.Bytes()))
	if strings.Contains(text, "abc") || !strings.Contains(text, "https://db/login?token="+secret.Masked+"\n") {
		t.Errorf("an event reads %q", text)
	}
}

func TestAFailedExportLeavesTheOldFile(t *testing.T) {
	target := fileWith(t, "out.txt", []byte("the old one"))
	r := piped(t, nil, "export", fixture.Path(t, fixture.Shop8), "--format", "collapsed", "--profile", "nonsense", "-o", target)
	content, _ := os.ReadFile(target)
	files, _ := os.ReadDir(filepath.Dir(target))
	if r.status != Failed || string(content) != "the old one" || len(files) != 1 {
		t.Errorf("%+v left %q among %d files", r, content, len(files))
	}
}

func TestReport(t *testing.T) {
	r := piped(t, nil, "report", fixture.Path(t, fixture.ShopRegressed), "--baseline", fixture.Path(t, fixture.Shop25),
		"--note", "See "+fixture.Secrets[0], "--where", "duration > 1ms", "--scrub-pattern", "ledger-*")
	if r.status != Succeeded || !strings.HasPrefix(r.stdout, "<meta content") || !strings.HasSuffix(r.stdout, "</script>"+report.PageEnd) {
		t.Fatalf("status %d: %s", r.status, r.stderr)
	}
	parts := reporttest.Read(t, []byte(r.stdout))
	parts.Lacks(t, append([]string{"ledger-audit"}, fixture.Secrets...)...)
	if place := parts.State.Places[0]; place.Note != "See [removed]" || place.View != "changes" || place.Where != "duration > 1ms" {
		t.Errorf("it opens on %+v", place)
	}
	if !strings.Contains(r.stderr, "removed: environment variables (") || !strings.Contains(r.stderr, "kept, unless --scrub names them: file paths") {
		t.Errorf("it says %s", r.stderr)
	}
	carried := piped(t, parts.Baseline, "export", "--format", "collapsed", "--profile", "cpu").stdout
	if !maps.Equal(stacksOf(carried), fixture.Collapsed(t, fixture.Shop25, "jdk.ExecutionSample")) {
		t.Error("the report's baseline has other stacks than the JDK")
	}
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"__complete rep": "report", "__complete view hot-m": "hot-methods", "__complete export --format pa": "parquet",
		"__complete findings --fail-on c": "critical", "__complete export --profile al": "alloc", "completion bash": "__complete", "completion zsh": "compdef",
	} {
		if got := output(t, strings.Fields(line)...); !strings.Contains(got, want) {
			t.Errorf("%s offers %.200s", line, got)
		}
	}
}
