package requests

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

func wantText(t *testing.T, element *viewtest.Element, want string) {
	t.Helper()
	if got := element.Text(); !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}

func TestSearchLinksAndBack(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.ServicePool), Entry)
	wantText(t, page.Find(".time-sentence"), "waiting for the connection pool in HikariCP")
	page.Find("Search the tables").Enter("paymentclient")
	rows := page.Find(".requests-table").All(".row")
	if len(rows) < 2 {
		t.Fatalf("the search leaves %q", page.Find(".requests-table").Text())
	}
	wantText(t, rows[0], "CheckoutServlet")
	wantText(t, rows[1], "PaymentClient.authorize")

	page.Do(func() { page.App.Go(app.ShowView{ID: Entry.ID, Section: "connection pool (HikariCP)"}) })
	wantText(t, page.Find(".pane"), "OrderRepository.byCustomer")
	page.Find(".pane").Find("Flame graph").Click()
	if during := page.App.Selection.During; during.Part != "connection pool (HikariCP)" || during.Entry != "" {
		t.Errorf("the link selects %+v", during)
	}
	page.Back()
	if page.App.Selection.During.IsSet() {
		t.Error("Back keeps the selection")
	}
}
