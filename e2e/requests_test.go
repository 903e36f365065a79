package e2e

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestFromTheFirstScreenToThePaymentCallAndItsEvidence(t *testing.T) {
	page := browser.Open(t, fixture.ServicePool)
	page.Resize(1440, 900, 1)
	page.WaitMatch(".overview-time", `waiting for the connection pool in HikariCP ?, mostly at OrderRepository\.byCustomer`)
	page.WaitText(".overview-profile", "Time profile")
	page.WaitUntil(`document.querySelector('.overview-profile').textContent.includes('PaymentClient.authorize')`)
	page.Click(".overview-time >> text=connection pool (HikariCP)")
	page.WaitText(".pane", "OrderRepository.byCustomer")
	page.Press("Escape")
	page.WaitGone(".pane")
	page.Screenshots("requests")

	page.WaitMatch(".requests-table", `(?s)CheckoutServlet\.doGet.*PaymentClient\.authorize`)
	time := page.Row(".requests-table .table", "PaymentClient.authorize")["Time"]
	got, _ := strconv.ParseFloat(strings.Trim(time, "≈ s"), 64)
	if want := fixture.Stopwatch(t, fixture.ServicePool)["com.acme.shop.PaymentClient.authorize"]; math.Abs(got/want-1) > 0.15 {
		t.Errorf("the payment took %s, and by its stopwatch %.1f s", time, want)
	}
	page.Click(".requests-table >> text=PaymentClient.authorize")
	page.WaitMatch(".pane h2", "^CheckoutServlet.doGet → service")
	page.Screenshots("requests-cell")
	page.Audit()

	follow := func(link, where, want string) {
		page.Click(".pane >> " + link)
		page.WaitText(where, want)
		page.WaitText(".chip-text", "CheckoutServlet.doGet")
		page.Back()
		page.WaitGone(".chip-text")
	}
	follow("text=Flame graph", "main", "PaymentClient.authorize")
	follow("text=Lanes", ".headline", "PaymentClient.authorize")
	follow("text=Events", "main", "Bytes Read")
	page.Click(".pane .requests-item")
	page.WaitMatch(".why-verdict", "^It was mostly waiting for the service")
}

func TestAHealthyServiceIsMostlyIdleAndItsCallsCanBeExplained(t *testing.T) {
	page := browser.Open(t, fixture.ServiceHealthy)
	page.Click("nav >> text=Requests")
	page.WaitMatch(".time-sentence", `On average, 0\.\d+ threads were working`)
	if tables := strings.Join(page.Texts(".requests-table"), " "); strings.Contains(tables, "new connections") || strings.Contains(tables, "empty queue") {
		t.Errorf("idling counts as work: %s", tables)
	}
	page.Click(".requests-name >> text=CheckoutServlet")
	page.Click(".pane .requests-item")
	page.WaitText(".why-about", "com.acme.shop.CheckoutServlet.doGet")
	page.WaitFor(".why-verdict")
	page.Press("Escape")

	page.Click(".chip button")
	page.Click(".threads >> text=Pools")
	page.WaitText(".pool-verdict", "It nearly always had an idle thread")
	page.Screenshots("threads-pools")
	page.Audit()
	page.Drag(page.At(".pool-use .chart-picture", 0.3, 0.5), page.At(".pool-use .chart-picture", 0.6, 0.5))
	secondsSelected(page, func(from, to float64) bool { return to > from })
	page.Click(".pool-use >> text=Requests")
	page.WaitMatch(".chips", `exec-\*`)
	page.WaitText(".requests-table", "OrdersServlet.doGet")
}
