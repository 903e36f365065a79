package share

import (
	"bytes"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// withText returns a recording by the user alice on the host prod-7, with some text in a custom event.
func withText(text string) []byte {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("jdk.InitialEnvironmentVariable", "String key", "String value")
	c.DeclareEvent("jdk.JVMInformation", "String jvmVersion", "String jvmArguments")
	c.DeclareEvent("jdk.SocketRead", "String host", "String address")
	c.DeclareEvent("demo.Note", "String text")
	for _, variable := range [][2]string{{"USER", "alice"}, {"LOGNAME", "root"}, {"HOSTNAME", "prod-7.example.com"}, {"DB_PASSWORD", "s3cr3t!x"}, {"MODE", "production"}} {
		c.Event("jdk.InitialEnvironmentVariable", 0, variable[0], variable[1])
	}
	c.Event("jdk.JVMInformation", 0, "11.0.9.1+1", "-Dapi.token=abcdef123 -cp /home/carol/app.jar")
	c.Event("jdk.SocketRead", 0, "db.example.com", "10.0.0.5")
	c.Event("demo.Note", 0, jfrwrite.UTF16(text))
	c.Sample(0, "alice's thread", "com.alice.Shop.run")
	return c.Bytes()
}

func TestText(t *testing.T) {
	secrets, paths, addresses := protocol.Scrub{Secrets: true}, protocol.Scrub{Paths: true}, protocol.Scrub{Addresses: true}
	patterns := func(patterns ...string) protocol.Scrub { return protocol.Scrub{Patterns: patterns} }
	for _, c := range []struct {
		scrub      protocol.Scrub
		text, want string // no want means no change
	}{
		{secrets, "alice, carol and malice", "[user 1], [user 2] and malice"},
		{secrets, "on PROD-7 and prod-7.example.com, not prod-70", "on [host 2] and [host 3], not prod-70"},
		{secrets, "cannot reach db.example.com:5432", "cannot reach [host 1]:5432"},
		{secrets, "login s3cr3t!x failed; xabcdef123", "login [removed] failed; x[removed]"},
		{secrets, `?user=a&password=pw&x=1 secret="two words"`, `?user=a&password=[removed]&x=1 secret="[removed]"`},
		{secrets, "postgres://shop:pw@db/orders", "postgres://shop:[removed]@db/orders"},
		{secrets, `/home/bob/x C:\Users\Jo Ann\y /tmp/hsperfdata_bob/1`, `/home/[user 1]/x C:\Users\[user 2]\y /tmp/hsperfdata_[user 1]/1`},
		{secrets, "root cause in production at /api/users/42 from 10.0.0.5", ""},
		{paths, `/a/b, "C:\x\y" file:/a/c /a/b.`, `[path 2], "[path 3]" [path 4] [path 2].`},
		{paths, "java/lang/String /cart 1/2/3 jrt:/java.base", ""},
		{addresses, "RMI(3)-10.0.0.5 /192.168.1.9:80 [fe80::1]", "RMI(3)-[address 1] /[address 2]:80 [[address 3]]"},
		{addresses, "see https://x.org/a?b=c. Or jo@x.org", "see [address 2]. Or [address 3]"},
		{addresses, "1.8.0.472 12:30:45 Shop::add java.base@25.0.2/Thread.java v1.2.3.4", ""},
		{patterns("acme"), "ACME and Acmeville", "[removed] and [removed]ville"},
		{patterns("cust-*"), "for cust-17, not cust 18", "for [removed] not cust 18"},
		{patterns("*.corp"), "at db.eu.corp now", "at [removed] now"},
		{patterns("a*z q"), "ab abz q", "ab [removed]"},
		{patterns("éa", "abc"), "İ ÉABCd", "İ [removed]d"},
		{everything, "/home/alice/s3cr3t!x.txt", "[path 1]"},
	} {
		want := c.want
		if want == "" {
			want = c.text
		}
		copied := copyOf(t, withText(c.text), protocol.Export{Scrub: c.scrub})
		if got := eventsOf(t, copied, "demo.Note")[0].Field("text").Text(); got != want {
			t.Errorf("%q became %q, want %q", c.text, got, want)
		}
	}
}

func TestOnlyPatternsTouchCode(t *testing.T) {
	copied := copyOf(t, withText(""), protocol.Export{Scrub: everything})
	if bytes.Count(copied, []byte("alice")) != 1 || cpuProfile(t, copied)["com.alice.Shop.run"] != 1 {
		t.Error("alice should stay in the class's name, and nowhere else")
	}
	if version := eventsOf(t, copied, "jdk.JVMInformation")[0].Field("jvmVersion").Text(); version != "11.0.9.1+1" {
		t.Errorf("the version became %s", version)
	}
	copied = copyOf(t, withText(""), protocol.Export{Scrub: protocol.Scrub{Patterns: []string{"Alice"}}})
	if bytes.Contains(copied, []byte("alice")) {
		t.Error("the pattern is still in the bytes")
	}
}

func TestPreviewCallsNothingKeptThatGoesWithTheTextAroundIt(t *testing.T) {
	// The only path is among the JVM's arguments.
	for secrets, want := range map[bool]int{true: 0, false: 1} {
		preview, err := Preview(t.Context(), slots(t, withText("")), protocol.PreviewCopy{Scrub: protocol.Scrub{Secrets: secrets}})
		if err != nil || preview.Found[protocol.SensitivePaths].Distinct != want {
			t.Errorf("with secrets %v: %+v, %v", secrets, preview.Found, err)
		}
	}
}

func FuzzScrub(f *testing.F) {
	f.Add("password='x /home/a 1.2.3.4 a://b:c@d ::1 \\Users\\", "*a* b")
	f.Fuzz(func(t *testing.T, text, pattern string) {
		options := everything
		options.Patterns = []string{pattern}
		s, err := newScrubber(t.Context(), slots(t, withText(text))[0], options, nil)
		if err != nil {
			return
		}
		text = strings.ToValidUTF8(text, "")
		for _, found := range s.find(&textField{}, text) {
			if found.from < 0 || found.from >= found.to || found.to > len(text) {
				t.Errorf("span %v in %q", found, text)
			}
		}
	})
}
