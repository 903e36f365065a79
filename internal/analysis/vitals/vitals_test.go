package vitals

import (
	"strings"
	"testing"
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
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, span := range Passwords(text) {
			if span[0] < done || span[1] <= span[0] || span[1] > len(text) {
				t.Fatalf("span %v after %d", span, done)
			}
			done = span[1]
		}
	})
}
