package profile

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestAnEmptyKindOffersTheApplicationsEventsToo(t *testing.T) {
	var offered []string
	for _, kind := range alternatives([]protocol.ProfileKind{
		{ID: "cpu", BuiltIn: true}, {ID: "rare", Custom: true, Events: 1}, {ID: "common", Custom: true, Events: 90},
		{ID: "alloc", BuiltIn: true, Events: 2}, {ID: "jdk.ActiveSetting", Events: 300},
	}) {
		offered = append(offered, kind.ID)
	}
	if got := strings.Join(offered, " "); got != "alloc common rare" {
		t.Errorf("offered %s", got)
	}
}
