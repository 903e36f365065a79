package profile

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func through(stacks map[string]int64, frame string) (sum int64) {
	for stack, weight := range stacks {
		if slices.Contains(strings.Split(stack, ";"), frame) {
			sum += weight
		}
	}
	return sum
}

func TestTimeAgreesWithTheProgramsStopwatch(t *testing.T) {
	open, truth := analysistest.Open(t, fixture.ServicePool), fixture.Stopwatch(t, fixture.ServicePool)
	stacks := collapsed(t, open, protocol.Export{Profile: "time"})
	for _, method := range []string{"com.acme.shop.OrdersServlet.doGet", "com.acme.shop.PaymentClient.authorize"} {
		if got := float64(through(stacks, method)) / 1e9; math.Abs(got/truth[method]-1) > 0.25 {
			t.Errorf("%.1f s in %s, and its stopwatch says %.1f s", got, method, truth[method])
		}
	}
	if waiting := through(stacks, "[waiting for a pool]"); waiting < total(stacks)*3/4 {
		t.Errorf("only %d of %d ns wait for the pool", waiting, total(stacks))
	}
}

func TestThePartsOfTimeAddUp(t *testing.T) {
	open := analysistest.Open(t, fixture.ServicePool)
	summary := func(spec protocol.ProfileSpec) protocol.ProfileSummary {
		spec.Kind = "time"
		s := flameOf(t, open, protocol.Flame{Spec: spec}).Summary
		self := int64(0)
		for _, row := range methods(t, open, spec) {
			self += row.Self
			if row.Symbol.Class == protocol.StateLeaf && row.Self > 0 {
				t.Errorf("%+v: %s has the self weight of methods", spec, row.Symbol.Name)
			}
		}
		if s.Total == 0 || s.Time.Measured+s.Time.Estimated != s.Total || self != s.Total {
			t.Errorf("%+v: %+v and %d of self weight, in a total of %d", spec, s.Time, self, s.Total)
		}
		return s
	}
	working, part := summary(protocol.ProfileSpec{}), protocol.Selection{Range: protocol.Range{From: 3e9, To: 7e9}}
	if all := summary(protocol.ProfileSpec{Idle: true}); working.Time.Idle == 0 || all.Total != working.Total+working.Time.Idle {
		t.Errorf("%d with idle time, %d without, and %d idle", all.Total, working.Total, working.Time.Idle)
	}
	inside, outside := summary(protocol.ProfileSpec{Selection: part}), summary(protocol.ProfileSpec{Selection: part, Outside: true})
	if lost := working.Total - inside.Total - outside.Total; lost < 0 || lost > working.Events {
		t.Errorf("a range and the rest lack %d ns of the whole", lost)
	}
	for _, group := range []protocol.Grouping{protocol.ByPool, protocol.ByEntryPoint, protocol.ByField} {
		if got := summary(protocol.ProfileSpec{Group: group, GroupBy: "eventType", MyCode: true, Leaf: true}); got.Total != working.Total {
			t.Errorf("grouping %d makes %d of %d", group, got.Total, working.Total)
		}
	}
}
