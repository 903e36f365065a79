package events_test

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
)

func (p *page) ask(line string) {
	p.Find(".question-bar").Find(".field").Enter(line)
	p.Find(".question-bar").Find(".field").Press("Enter")
}

func TestAGroupedTablesLineGivesTheSameRowsWithoutTheSelection(t *testing.T) {
	p := show(t, fixture.Shop25)
	narrow := app.Narrow{Where: "eventThread ~ worker-1", During: protocol.During{Event: "shop.Order", Slowest: 0.5}}
	p.follow(app.ShowEvents{Type: "jdk.ExecutionSample", GroupBy: []string{"endpoint@shop.Order"}, Narrow: narrow})
	grouped, line := p.rows()[0].Text(), p.Find(".question-bar").Find(".field").Value()
	if want := "jdk.ExecutionSample where eventThread ~ worker-1 during slowest 50% of shop.Order by endpoint@shop.Order show count"; line != want {
		t.Errorf("the line is %q", line)
	}
	p.ask(line + " limit 1")
	if answer := p.rows(); len(answer) != 1 || answer[0].Text() != grouped || p.App.Selection.Where != "" || p.App.Selection.During.IsSet() {
		t.Errorf("%d rows, led by %q; want %q. The selection is %+v", len(answer), answer[0].Text(), grouped, p.App.Selection)
	}

	p.rows()[0].Click()
	p.Find(".pane").Find("Events").Click()
	p.has(p.footer(), grouped[strings.LastIndexByte(grouped, ' ')+1:]+" of ")
}

func TestAMistakenQuestionIsExplainedAndCannotBeSaved(t *testing.T) {
	p := show(t, fixture.Shop25)
	p.follow(app.ShowEvents{Type: "shop.Order", GroupBy: []string{"endpoint"}})
	p.ask("shop.Order by endpont")
	p.has(p.Find(".events-main").Text(), "did you mean endpoint?")
	if strings.Contains(p.Find(".question-bar").Text(), "Save") {
		t.Error("it can be saved")
	}
	p.Back()
	p.has(p.footer(), "in 4 groups")
}

func TestGroupsAreExportedAndCopiedAsNumbers(t *testing.T) {
	p := show(t, fixture.Shop25)
	p.follow(app.ShowEvents{Type: "shop.Order", GroupBy: []string{"endpoint"}})
	p.Choose("These groups as CSV")
	p.Choose("Copy these groups")
	count := strings.ReplaceAll(units.Count(orders(t, "/cart")), ",", "")
	p.has(p.Clipboard, "\n/cart\t"+count+"\t")
	if strings.Contains(p.Clipboard[strings.IndexByte(p.Clipboard, '\n'):], "ns") || len(p.Downloads) != 1 {
		t.Errorf("%d files, and the copy is %s", len(p.Downloads), p.Clipboard)
	}
	for _, file := range p.Downloads {
		p.has(string(file), "\n/cart,"+count+",")
	}
}

func TestTheDetailsCloseWhenTheFilterLeavesTheirEventOut(t *testing.T) {
	p := show(t, fixture.Shop25)
	p.rows()[0].Click()
	endpoint := p.rows()[0].All(".cell")[3].Text()
	p.filter("endpoint = " + endpoint)
	p.has(p.Find(".pane").Text(), endpoint)
	p.filter("endpoint != " + endpoint)
	if len(p.All(".pane")) > 0 {
		t.Errorf("the details still show %s", p.Find(".pane").Text())
	}
}
