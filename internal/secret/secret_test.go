package secret

import (
	"strings"
	"testing"
)

// check takes a text with each secret between « and ».
func check(t *testing.T, known *Known, name, marked string) {
	t.Helper()
	text := strings.NewReplacer("«", "", "»", "").Replace(marked)
	got := Replace(text, known.Find(name, text), func(secret string) string { return "«" + secret + "»" })
	if got != marked {
		t.Errorf("under %q\n got %s\nwant %s", name, got, marked)
	}
}

func TestNames(t *testing.T) {
	for name := range strings.FieldsSeq(`DB_PASSWORD shop.api.token javax.net.ssl.keyStorePassword STRIPE_KEY MYSQL_PWD PGPASSWORD
		jwt.signingKey dbPass DBPASS -Ddb.pw password2 authorization X-Api-Key APIKey Set-Cookie JSESSIONID SENTRY_DSN client_secret
		AccountKey AWS_SECRET_ACCESS_KEY otel.auth encryption.key.b64 SECRET_KEY_BASE cardPin`) {
		check(t, nil, name, "«abc»")
	}
	for name := range strings.FieldsSeq(`PWD OLDPWD DB_PASSWORD_FILE javax.net.ssl.keyStore key keyType cacheKey primary_key author
		bypass passengers mapping jwt.token.ttl maxTokens passwordEncoder InvalidTokenException SSH_AUTH_SOCK pinnedReason`) {
		check(t, nil, name, "abc")
	}
	check(t, nil, "auth.token.refresh", "true")
}

func TestForms(t *testing.T) {
	for _, marked := range []string{
		`password: «hunter2»`,
		`bad config: password = «hunter2» for shop`,
		`User(name=a, password=«hun;ter&2», age=3) {token=«abc»}`,
		`?user=a&password=«pw»&x=1 secret="«two words»" pwd => '«it''s»'`,
		`{"user":"u1","password":"«a\"b c»","pin":«1234»,"token": ["«abc»"]}`,
		`{"body":"{\"db\":{\"password\":\"«hunter2»\"}}"}`,
		`{"credentials": {"user": "a", "secret": "«b»"}}`,
		`{"url":"https://x/?api_key=«abc»","n":1}`,
		`{"name": "DB_PASSWORD", "value": "«hunter2»"}`,
		"key = \"DB_PASSWORD\"\n  value = \"«hunter2»\"",
		`<wsse:Password>«hunter2»</wsse:Password> <property name="db.password" value="«x y»"/> <entry key="token">«abc»</entry>`,
		"db:\n  password: «two words»\n  user: shop",
		`redirect=%2Flogin%3Fpassword%3D«hunter2»`,
		`user[password]=«hunter2»`,
		`-Xmx1g -Ddb.password=«a&b=;c» -Dx=1`,
		`-Dsecret="«two words»" Main --password «hunter2» --token -v -storepass «changeit»`,
		`-Dspring.application.json={"db":{"password":"«hunter2»"}} -Dx=1`,
		`-javaagent:apm.jar=apiKey=«abc»`,
		`postgres://shop:«p@ss;w»@db:5432/shop redis://:«123456»@cache amqp://a:«b/c»@mq/`,
		`jdbc:mysql://db/shop?user=a&password=«b»&ssl=1`,
		`jdbc:sqlserver://db:1433;user=a@b;PWD={«a;b»};x=1`,
		`Cannot connect to jdbc:oracle:thin:billing/«hunter2»@db:1521/X`,
		`DefaultEndpointsProtocol=https;AccountKey=«abc+/d==»;EndpointSuffix=x`,
		`https://b.example/o?sv=1&sig=«abcdefgh%2Bijklmnop»&X-Amz-Signature=«0123456789abcdef0»`,
		`Rejected header Authorization: Basic «dXNlcjpw» from shop`,
		`{Authorization=[Bearer «abc»], Accept=[json]}`,
		`"Authorization": "«Basic dXNlcjpw»"`,
		`Authorization: Digest «username="a", response="b"»`,
		`Cookie: «a=b; SID=c» sent`,
		`sent Bearer «abcDEF123456» and Basic «dXNlcjpwYXNz»`,
		`CREATE USER a IDENTIFIED BY '«b c»'; ALTER ROLE a PASSWORD '«d»'; update u set password='«e»' where id=1`,
		`login with password «hunter2» failed; setPassword("«abc»")`,
		`org.apache.kafka.PlainLoginModule required username="a" password="«b»";`,
		"-----BEGIN RSA " + "PRIVATE KEY-----\n«MIIB\nabc=\n»-----END RSA PRIVATE KEY-----",
		`/usr/bin/mysql -u billing -p«hunter2» shop`,
		`sshpass -p «hunter2» ssh a`,
		`docker login -u a -p «hunter2»`,
		`redis-cli -h cache -a «hunter2» ping`,
		`curl -s -u shop:«hunter2» https://x`,
		`sqlplus billing/«hunter2»@db`,
		`openssl rsa -passin pass:«hunter2»`,
	} {
		check(t, nil, "", marked)
	}
}

// The tokens are put together here, so that no scanner takes them for real ones.
func TestTokens(t *testing.T) {
	letters, digits := strings.Repeat("aB3", 12), strings.Repeat("0f", 16)
	for _, token := range []string{
		"AKIA" + strings.Repeat("A7", 8), "ghp_" + letters, "glpat-" + letters, "xoxb-12-" + letters, "sk_live_" + letters,
		"sk-ant-api03-" + letters, "AIza" + letters, "npm_" + letters, "hvs." + letters, "SK" + digits, "dapi" + digits,
		"SG." + letters + "." + letters, "eyJ" + letters + ".eyJ" + letters + "." + letters, "$2a$10$" + letters + letters,
	} {
		check(t, nil, "", "refused («"+token+"»), then «"+token+"» too")
	}
	check(t, nil, "", "POST https://hooks.slack.com/services/«T1/B2/"+letters+"» failed")
}

func TestHarmlessTextStays(t *testing.T) {
	for _, text := range []string{
		`The password for shop has expired. Password is incorrect. Basic authentication needs a Bearer token.`,
		`org.acme.BadCredentialsException: Bad credentials`,
		`at org.acme.Auth.checkPassword(TokenFilter.java:57) Auth.checkPassword:57 Auth::getToken org.acme.Token:12`,
		`Auth.checkPassword: 3.1 times the CPU`,
		`"token-refresher" #12 daemon prio=5 - locked <0x01> (a org.acme.Token)`,
		`select password from u where password = ? and token=$1 and foreign_key = 5`,
		`password=null token=**** secret=${SECRET} password=[removed] {"password":""}`,
		`https://example.com:8443/a@b jdbc:sqlserver://db:1433;user=a@b http://[::1]:80/a@b`,
		`PWD=/srv task-scheduler-pool-thread-1 npm_config_registry_of_the_team SKIP_LOCKED_ROWS_OF_THE_TABLE`,
		`docker run -p 8080:80 shop`,
		`mysql -u billing -p shop`,
	} {
		check(t, nil, "", text)
	}
}

func TestAKnownSecretIsFoundAnywhere(t *testing.T) {
	var known Known
	known.Learn("DB_PASSWORD", "s3cr3t!x")
	known.Learn("PGPASSWORD", "postgres")
	known.Learn("PIN", "1234")
	known.Learn("authorization", "Bearer abcDEF123456")
	known.Learn("JAVA_OPTS", "-Xmx1g -Dtoken=abcdef123")
	check(t, &known, "", "login «s3cr3t!x» failed; x«abcdef123» «abcDEF123456» 1234 -Xmx1g")
	check(t, &known, "", "org.postgresql.Driver, postgres-pool-1 and org.postgres.X refused «postgres».")
}

func TestAValueGoesByTheKeyBesideIt(t *testing.T) {
	if key, value := Pair([]string{"thread.name", "key", "last(value)"}); key != 1 || value != 2 {
		t.Errorf("the key is field %d, and the value %d", key, value)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("name", `-Dtoken="a" x://u:p@h --password b mysql -pc <secret>d</secret> Bearer abcDEF123`)
	f.Fuzz(func(t *testing.T, name, text string) {
		var known Known
		known.Learn(name, text)
		done := 0
		for _, span := range known.Find("", text) {
			if span.From < done || span.To <= span.From || span.To > len(text) {
				t.Fatalf("span %v after %d", span, done)
			}
			done = span.To
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for name, line := range map[string]string{
		"sql":     "select o.id, o.total from orders o join customer c on c.id = o.customer_id where c.name = 'customer 1234' order by 1",
		"dump":    "\tat org.springframework.security.web.authentication.AbstractAuthenticationFilter.doFilter(TokenFilter.java:227)\n",
		"secrets": `{"user":"u1","password":"hunter2"} `,
		"hints":   "mysql password: :// token>",
	} {
		text := strings.Repeat(line, 1<<16/len(line))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find("", text)
			}
		})
	}
}

func TestMarksLeadBackToTheirNumbers(t *testing.T) {
	cutShort := Mark(5)[:len(Masked)+6]
	text := "a " + Mark(0) + Mark(1234567) + " " + cutShort + " •" + Mark(9) + Masked
	got := ReplaceMarks(text, func(number int) string { return map[int]string{0: "zero", 1234567: "many"}[number] })
	if want := "a zeromany " + cutShort + " •" + Masked + Masked; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
