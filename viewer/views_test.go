package viewer

import (
	"regexp"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

var notANumber = regexp.MustCompile(`\bNaN\b|\bInf(inity)?\b|%!`)

// A panic in a view fails the test too.
func TestEveryViewShowsSomethingForAnySelection(t *testing.T) {
	selections := map[string]protocol.Selection{
		"all":            {},
		"a nanosecond":   {Range: protocol.Range{From: 1e9, To: 1e9 + 1}},
		"no such thread": {ThreadNames: []string{"nobody"}},
		"a filter":       {Where: "duration > 10ms"},
	}
	for _, name := range []string{fixture.Shop8, fixture.Shop21ZGC, fixture.ShopSampling, fixture.Loom, fixture.Killed} {
		t.Run(name, func(t *testing.T) {
			page := viewtest.Show(t, viewtest.Open(t, name, fixture.Shop25), views()...)
			for _, view := range page.App.Views() {
				for described, selection := range selections {
					if !view.Listed() {
						continue
					}
					page.Do(func() {
						page.App.Selection = selection
						page.App.Go(app.ShowView{ID: view.ID})
					})
					// This recording is over by that moment, and an empty list of causes would read as an all-clear.
					refuses := view.ID == "changes" && name == fixture.Loom && described == "a nanosecond"
					if text := page.Text(); text == "" || notANumber.MatchString(text) || (len(page.All(".problem")) > 0) != refuses {
						t.Errorf("%s with %s shows: %.300s", view.ID, described, text)
					}
				}
			}
		})
	}
}
