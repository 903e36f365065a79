package terminal

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jfrscope/jfrscope/internal/document"
)

func methods(rows ...[]string) (d document.Document) {
	d.Add(document.Table{Columns: []document.Column{{Label: "Method", Code: true}, {Label: "Samples", Numeric: true}}, Rows: rows})
	return d
}

func TestATableGivesUpPackagesAndThenItsColumns(t *testing.T) {
	d := methods([]string{"com.acme.shop.Cart.total(int)", "1,284"}, []string{"日本.Main.run()", "7"})
	for width, want := range map[int]string{
		0: "Method                         Samples\n-----------------------------  -------\n" +
			"com.acme.shop.Cart.total(int)    1,284\n日本.Main.run()                      7\n",
		30: "Method                 Samples\n---------------------  -------\n…shop.Cart.total(int)    1,284\n日本.Main.run()              7\n",
		20: "Method:\n  com.acme.shop.Cart\n  .total(int)\nSamples: 1,284\n\nMethod:\n  日本.Main.run()\nSamples: 7\n",
	} {
		if got := Text(d, Screen{Width: width}); got != want {
			t.Errorf("in %d columns:\n%s\nwant\n%s", width, got, want)
		}
	}
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]+m")

func TestAnyTextFitsAndHasNoControlCharacter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word ", "com.acme.", "(", "界", "e\u0301", "\x1b[2J", "\r", "\n", "\t", "\u009b", "\u202e", "\xff", "/", strings.Repeat("x", 50)}
	text := func() (s string) {
		for range random.IntN(12) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 500 {
		d := methods([]string{text(), "12"}, []string{text(), "345"})
		d.Heading(1+random.IntN(3), document.Text(text()), document.Code(text()))
		d.Add(document.List{{document.Muted(text())}}, document.Stack{text()}, document.Paragraph{document.Text(text())})
		screen := Screen{Width: narrowestScreen + random.IntN(100)}
		plain := Text(d, screen)
		for line := range strings.SplitSeq(plain, "\n") {
			if width(line) > screen.Width || strings.ContainsFunc(line, document.IsControl) {
				t.Fatalf("in %d columns: %q", screen.Width, line)
			}
		}
		screen.Colour = true
		coloured := Text(d, screen)
		if coloured == plain || strings.Join(strings.Fields(colour.ReplaceAllString(coloured, "")), " ") != strings.Join(strings.Fields(plain), " ") {
			t.Fatalf("with colour %q, and without %q", coloured, plain)
		}
	}
}

func TestVisibleJoinsWhatIsWrittenInPieces(t *testing.T) {
	const text = "é\r\n界\x1b[2J\u009b\r"
	for size := 1; size <= len(text); size++ {
		var out strings.Builder
		w := Visible(&out)
		for at := 0; at < len(text); at += size {
			_, _ = w.Write([]byte(text[at:min(at+size, len(text))]))
		}
		if err := w.Close(); err != nil || out.String() != "é\n界"+`\u001b[2J\u009b\u000d` {
			t.Errorf("in pieces of %d: %q, %v", size, out.String(), err)
		}
	}
}

func TestOnlyLongWorkOnATerminalShowsProgress(t *testing.T) {
	for _, c := range []struct {
		screen Screen
		work   time.Duration
		want   string
	}{
		{Screen{IsTerminal: true, Width: 80}, StatusInterval + 1, "Read 1 MiB (0 s)\r                \rdone\n"},
		{Screen{IsTerminal: true, Width: 80}, StatusInterval - 1, "done\n"},
		{Screen{}, time.Minute, "done\n"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			status := NewStatus(&out, c.screen)
			status.Show("Read 1 MiB")
			time.Sleep(c.work)
			status.Clear()
			status.Say("done")
			time.Sleep(time.Minute)
			if out.String() != c.want {
				t.Errorf("%+v shows %q", c, out.String())
			}
		})
	}
}

func TestWhatIsNoTerminalHasNoColour(t *testing.T) {
	t.Setenv("COLUMNS", "72")
	if screen := ScreenOf(&strings.Builder{}); screen != (Screen{Width: 72}) {
		t.Errorf("%+v", screen)
	}
}
