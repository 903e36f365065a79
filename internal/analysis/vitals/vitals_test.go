package vitals

import (
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestMask(t *testing.T) {
	for _, c := range [][3]string{
		{"DB_PASSWORD", "hunter2", "*"},
		{"shop.api.token", "abc", "*"},
		{"javax.net.ssl.keyStorePassword", "changeit", "*"},
		{"STRIPE_KEY", "abc", "*"},
		{"MYSQL_PWD", "abc", "*"},
		{"PWD", "/srv", "/srv"},
		{"OLDPWD", "/srv", "/srv"},
		{"DB_PASSWORD_FILE", "/run/db", "/run/db"},
		{"javax.net.ssl.keyStore", "/etc/keys", "/etc/keys"},
		{"auth.token.refresh", "true", "true"},
		{"DATABASE_URL", "postgres://shop:p@ss;w@db:5432/shop", "postgres://shop:*@db:5432/shop"},
		{"HOME_PAGE", "https://example.com:8443/a@b", "https://example.com:8443/a@b"},
		{"", "jdbc:mysql://db/shop?user=a&password=b&ssl=1", "jdbc:mysql://db/shop?user=a&password=*&ssl=1"},
		{"", "jdbc:mysql://db/shop?password=b", "jdbc:mysql://db/shop?password=*"},
		{"JAVA_OPTS", "-Xmx1g -Ddb.password=a&b;c -Dx=1", "-Xmx1g -Ddb.password=* -Dx=1"},
		{"", `-Dsecret="two words" Main --password hunter2 --token -v`, `-Dsecret="*" Main --password * --token -v`},
		{"", "-javaagent:apm.jar=apiKey=abc", "-javaagent:apm.jar=apiKey=*"},
		{"CI", "ghp_" + strings.Repeat("x", 36), "*"},
	} {
		want := strings.ReplaceAll(c[2], "*", Masked)
		if got := Mask(c[0], c[1]); got != want || LooksSecret(c[0], c[1]) != (want != c[1]) {
			t.Errorf("Mask(%q, %q) = %q, want %q", c[0], c[1], got, want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add(`-Dtoken="a" x://u:p@h --password b`)
	f.Add("\nFound one Java-level deadlock:\n\"a\":\n (a B),\n held by \"c\"\nJava stack information\n\"a\":\n\tat X.y(")
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, span := range Passwords(text) {
			if span[0] < done || span[1] <= span[0] || span[1] > len(text) {
				t.Fatalf("span %v after %d", span, done)
			}
			done = span[1]
		}
		for _, threads := range ParseDeadlocks(text) {
			if len(threads) == 0 {
				t.Fatal("a deadlock without threads")
			}
		}
	})
}

func TestPlantedDeadlocksAreFoundOnce(t *testing.T) {
	open := analysistest.Open(t, fixture.Stuck, fixture.Shop25)
	found, err := Deadlocks(t.Context(), open[0], protocol.Selection{})
	const sync = "java.util.concurrent.locks.ReentrantLock$NonfairSync"
	want := [][]Waiter{
		{{"transfer-out", "Stuck$Account", "transfer-in", "Stuck.transfer"}, {"transfer-in", "Stuck$Account", "transfer-out", "Stuck.transfer"}},
		{{"index-reader", sync, "index-writer", "Stuck.reindex"}, {"index-writer", sync, "index-reader", "Stuck.reindex"}},
	}
	if err != nil || !slices.EqualFunc(found, want, func(d Deadlock, threads []Waiter) bool { return slices.Equal(d.Threads, threads) && d.Last > d.First }) {
		t.Errorf("found %v, %v", found, err)
	}
	if found, err := Deadlocks(t.Context(), open[1], protocol.Selection{}); len(found) > 0 || err != nil {
		t.Errorf("Shop has no deadlock, but found %v, %v", found, err)
	}
}
