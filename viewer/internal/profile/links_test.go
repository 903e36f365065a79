package profile

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	engine "github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestALinkKeepsExactlyTheSamplesOfItsRow(t *testing.T) {
	open := analysistest.Open(t, fixture.Chunks)
	for _, granularity := range []protocol.Granularity{protocol.Methods, protocol.Classes, protocol.Packages} {
		table, err := engine.Methods(t.Context(), open, protocol.MethodTable{Spec: protocol.ProfileSpec{Granularity: granularity}, Order: protocol.ByTotalWeight, Limit: 30})
		if err != nil || len(table.Rows) == 0 {
			t.Fatal(table, err)
		}
		for _, row := range table.Rows {
			where := filterFor(row.Symbol)
			kept, err := engine.Flame(t.Context(), open, protocol.Flame{Spec: protocol.ProfileSpec{Selection: protocol.Selection{Where: where}}, MinShare: 1})
			if err != nil || where != "" && kept.Summary.Total != row.Total {
				t.Errorf("%s keeps %d samples of %d: %v", where, kept.Summary.Total, row.Total, err)
			}
		}
	}
}

func TestALinkFindsALambdaByItsAddress(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	for _, granularity := range []protocol.Granularity{protocol.Methods, protocol.Classes} {
		spec := protocol.ProfileSpec{Granularity: granularity, Raw: true}
		table, err := engine.Methods(t.Context(), open, protocol.MethodTable{Spec: spec, Search: protocol.Search{Text: "$$Lambda"}, Order: protocol.ByTotalWeight, Limit: 5})
		if err != nil || len(table.Rows) == 0 {
			t.Fatal(table, err)
		}
		for _, row := range table.Rows {
			spec.Selection.Where = filterFor(row.Symbol)
			kept, err := engine.Flame(t.Context(), open, protocol.Flame{Spec: spec, MinShare: 1})
			if err != nil || !strings.Contains(spec.Selection.Where, "0x") || kept.Summary.Total != row.Total {
				t.Errorf("%s keeps %d samples of %d: %v", spec.Selection.Where, kept.Summary.Total, row.Total, err)
			}
		}
	}
}
