package server

import (
	"context"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

func TestARehearsalSaysNothingUnlessItFails(t *testing.T) {
	for example, fails := range map[string]bool{string(fixture.Bytes(t, fixture.ServicePool)): false, "no recording": true} {
		r := newRig()
		<-r.server.Rehearse(analysis.NewSession(), []byte(example))
		if (r.logged != "") != fails || len(r.posted) > 0 {
			t.Errorf("it logged %q, and posted %d messages", r.logged, len(r.posted))
		}
	}
}

func TestTheFirstJobEndsTheRehearsal(t *testing.T) {
	r, rehearsal := newRig(), newRig()
	r.answer = func(context.Context, string) error { return nil }
	rehearsal.answer = func(ctx context.Context, _ string) (err error) {
		for err == nil {
			err = pace.GiveWay(ctx)
		}
		return err
	}
	ended := r.server.Rehearse(rehearsal, nil)
	r.begin(wire.Ask, protocol.Request{Name: "first"})
	reply, failure := r.next()
	<-ended
	if string(reply.Body) != "first" || r.logged != "" {
		t.Errorf("the answer is %q %s, and the log has %q", reply.Body, failure, r.logged)
	}
}
