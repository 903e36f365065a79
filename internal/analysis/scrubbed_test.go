package analysis

import (
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func scrubbedCopy(t *testing.T, recording []byte) []byte {
	s, _ := sessionWith(t, recording)
	return savedCopy(t, s, protocol.Export{Format: "jfr", Scrub: protocol.Scrub{Secrets: true}})
}

// A report's reader must find what its sender did, and no all-clear for what was removed.
func TestAScrubbedCopyHasTheSameFindings(t *testing.T) {
	judge := func(recording []byte) (titles []string, options protocol.Outcome) {
		s, _ := sessionWith(t, recording)
		list, err := Ask(t.Context(), s, protocol.Findings{})
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range list.Findings {
			if finding.ID != "secrets" && finding.ID != "risky-flags" {
				titles = append(titles, finding.Title)
			}
		}
		return titles, list.Checks[slices.IndexFunc(list.Checks, func(c protocol.Check) bool { return c.ID == "risky-flags" })].Outcome
	}
	for _, name := range []string{fixture.ServicePool, fixture.Stuck} {
		want, _ := judge(fixture.Bytes(t, name))
		got, options := judge(scrubbedCopy(t, fixture.Bytes(t, name)))
		if !slices.Equal(got, want) || len(want) == 0 || options != protocol.CannotTell {
			t.Errorf("the copy of %s has %q, want %q; its options are %v", name, got, want, options)
		}
	}
}

func TestAScrubbedCopyKeepsTheMainClassAlone(t *testing.T) {
	for given, want := range map[string]string{
		"com.acme.orders.Main --tenant zeta": "com.acme.orders.Main [removed]", "shop/com.acme.Main": "shop/com.acme.Main",
		"zeta.jar --port 80": "[removed]", "/srv/zeta/Main.java": "[removed]",
	} {
		c := jfrwrite.New()
		c.DeclareJava()
		c.DeclareEvent("jdk.JVMInformation", "String javaArguments")
		c.DeclareEvent("jdk.InitialEnvironmentVariable", "String key", "String value")
		c.Event("jdk.JVMInformation", 0, given)
		c.Event("jdk.InitialEnvironmentVariable", 0, "HOSTNAME", "orders")
		if copied := string(scrubbedCopy(t, c.Bytes())); !strings.Contains(copied, want) || strings.Contains(copied, "zeta") {
			t.Errorf("%s is not copied as %s", given, want)
		}
	}
}
