package command

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestDiff(t *testing.T) {
	shop, regressed := fixture.Path(t, fixture.Shop25), fixture.Path(t, fixture.ShopRegressed)
	accepting := fileWith(t, "accepting.json", []byte(`{"version": 1, "accepted": [{"id": "cpu", "subject": "Shop.validateAddress"}]}`))
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{shop, regressed, "--fail-on", "warning"}, FailOnMet, "Warning: Shop.validateAddress is new"},
		{[]string{shop, regressed, "--fail-on", "critical", "--format", "json"}, Succeeded, `"subject": "Shop.validateAddress"`},
		{[]string{shop, regressed, "--fail-on", "warning", "--config", accepting}, Succeeded, "but those that the project file accepts"},
		{[]string{regressed, shop, "--fail-on", "warning", "--format", "markdown"}, Succeeded, "## Improvements"},
		{[]string{shop, shop, "--fail-on", "warning"}, Succeeded, "No regression stands out"},
		{[]string{shop, shop, "--baseline-from", "2s", "--baseline-to", "5s", "--from", "6s", "--to", "9s"}, Succeeded, "the lock Shop$Ledger"},
		{[]string{shop, regressed, "--per", "second"}, Succeeded, "Amounts are per second."},
		{[]string{shop, regressed, "--per", "shop.Ordr"}, WrongUsage, `did you mean "shop.Order"?`},
		{[]string{shop, regressed, "--baseline-from", "100s"}, WrongUsage, "in the baseline: the range lies outside"},
		{[]string{shop}, WrongUsage, "name two recordings"},
	} {
		r := piped(t, nil, append([]string{"diff"}, c.args...)...)
		if text := strings.Join(strings.Fields(r.stdout+r.stderr), " "); r.status != c.status || !strings.Contains(text, c.want) {
			t.Errorf("%q ended with %d: %s", c.args[1:], r.status, text)
		}
	}
}
