package secret

import "strings"

// The parts of the patterns. Each group is a place where the secret may stand. A pattern that
// can fail must stop before the next of its own hints, or the work grows with the square of the text.
const (
	// JSON within a JSON string has a backslash before each quote. A text may be cut before the closing one.
	quoted = `\\+"((?:[^"\\\n]|\\+[^"\\\n])*)|"((?:[^"\\\n]|\\.)*)|'((?:[^'\n]|'')*)`
	word   = quoted + `|(\S+)`
	// A password may hold any character, so a value ends early only where more of its URL, list or JSON clearly follows.
	bare = `([^\s:=>]\S*?)(?:[&;,][\w.;-]+=|,\\*"[\w.-]+\\*":|[&;,)}\]]*(?:\s|$)|\\*["'][,;)}\]]*(?:["\s]|$)|</)`

	closingQuote = `\\*["']?\]?`
	assigns      = closingQuote + `[ \t]*(?:=>|:=|==?|:|%3[Dd])[ \t]*`
)

var (
	// name=value, name: value, "name": "value", "name": ["value"], and ODBC's PWD={value}.
	assigned = anchored(assigns + `(?:\[?(?:` + quoted + `)|\{([^{}"\n]+)\}(?:;|$)|\{\s*\\*"|` + bare + `)`)
	// In a file of properties or YAML, the value is the rest of the line.
	assignedLine = anchored(`[ \t]*[:=][ \t]*(?:` + quoted + `|([^\s:][^\r\n]*))`)
	// -Dname=value and --name value. The JVM joins its arguments with spaces.
	option = anchored(`=(?:` + word + `)| +(?:` + quoted + `|([^\s-]\S*))`)
	// <name>value</name>, name="…" value="…", and {"name": "…", "value": "…"}.
	marked = anchored(`>(?:<!\[CDATA\[)?([^<>\s][^<>]*)(?:\]\]>)?</|\\*["'](?:>([^<>]+)</|[\s,]*\\*"?value` + assigns + `(?:` + quoted + `))`)
	// password 'value', setPassword("value"), and "with password hunter2".
	mentioned = anchored(`(?:\(| +(?:is |was )?)(?:` + quoted + `)| +(?:is |was )?([A-Za-z][^\s\d=:/]*\d[^\s,;]*)`)

	authorization = anchored(assigns + `\[?(?:(?i:digest|oauth|aws4-[\w-]+|signature) +([^\r\n]+)|` +
		`(?i:basic|bearer|negotiate|ntlm|token|api-?key|dpop|ssws|splunk) +` + bare + `)`)
	cookies = anchored(assigns + `\[?([\w.-]+=[^\s;]*(?:; *[\w.-]+=[^\s;]*)*)`)

	// Shop.checkPassword:57 is a place in code.
	javaMember = compile(`(?:^|\.)[A-Z]\w*[a-z]\w*\.[a-z]\w*$`)
	lineNumber = compile(`^:\d{1,5}\b`)
)

func forms() []rule {
	return []rule{
		{hints: nameHints, find: afterName},
		// scheme://user:password@host. Digits alone before a slash are a port. JSON may escape the slashes.
		{hints: `:// :\/\/`, find: matching(`:\\?/\\?/[^\s/:\["]*:(?:(\d+|\d*[^\d\s/;,?"][^\s/"]*)@|([^\d\s/@"][^\s@":]*)@[\w-]+[\w.-]*(?:[:/\s]|$))`)},
		// Signed URLs and OAuth, whose parameters have names that are harmless elsewhere.
		{hints: "?sig &sig ?key &key ?code &code -signature", find: matching(`(?i:[?&](?:sig|signature|key|code)|-signature)=([\w%+/=.~-]{16,})`)},
		{hints: "jdbc:oracle:", find: matching(`(?i:jdbc:oracle:)\w+:[^\s/@:]+/(?:"([^"]+)"|([^\s@/]+))@`)},
		{hints: "bearer basic", wordStart: true, find: afterScheme},
		{hints: "identified", wordStart: true, find: matching(`(?i:identified(?: with \w+)? by(?: password| values)?) +(?:` + quoted + `|([^\s;]+))`)},
		{hints: "-----begin", find: matching(`-----BEGIN[ A-Z0-9]* PRIVATE KEY(?: BLOCK)?-----\s*((?:[^-]|-[^-])+)`)},

		afterCommand("mysql mariadb 7z", ` -p(?:`+word+`)`),
		afterCommand("sshpass mongo docker podman helm cqlsh", ` (?:login .*?)?-p ?(?:`+quoted+`|(\d*[^\s\d:.]\S*))`),
		afterCommand("redis-cli valkey-cli", ` -a +(?:`+word+`)`),
		afterCommand("sqlcmd isql bcp", ` -P ?(?:`+word+`)`),
		afterCommand("ldap", ` -w +(?:`+word+`)`),
		afterCommand("curl", ` (?:-u|-U|--user|--proxy-user)[ =]?["']?[^\s:]*:([^\s"']+)`),
		afterCommand("sqlplus sqlldr expdp impdp rman", ` (?:userid=)?\w+/([^\s@/]+)(?:@|\s|$)`),
	}
}

func isNameAt(text string, i int) bool {
	return isWordAt(text, i) || i >= 0 && i < len(text) && (text[i] == '_' || text[i] == '.' || text[i] == '-')
}

// afterName finds the value that follows the name around a hint.
func afterName(text string, at int) (found Span, next int) {
	from, to := at, at
	for isNameAt(text, from-1) {
		from--
	}
	for isNameAt(text, to) {
		to++
	}
	name := text[from:to]
	if !mayHaveValue(name, text[to:]) {
		return Span{}, to
	}
	// In a connection string, PWD is not the working directory.
	if !IsName(name) && (name != "PWD" || from == 0 || text[from-1] != ';') {
		return Span{}, to
	}
	for _, form := range formsAfter(text, from, to) {
		found = form.at(text, to)
		if found.To > found.From {
			break
		}
	}
	return found, max(to, found.To)
}

// mayHaveValue rules out, quickly, most of the names in a stack trace.
func mayHaveValue(name, rest string) bool {
	switch {
	case len(rest) < 2:
		return false
	case rest[0] == '(':
		return strings.IndexByte(`"'\`, rest[1]) >= 0
	case rest[0] == ':' && isDigit(rest[1]) && strings.Contains(name, "."):
		return !lineNumber().MatchString(rest[:min(len(rest), 8)])
	}
	return strings.IndexByte("=: \t\"'\\>%]", rest[0]) >= 0
}

// formsAfter returns the patterns to try after a secret's name, the most specific first.
func formsAfter(text string, from, to int) []pattern {
	name := text[from:to]
	before := strings.TrimRight(text[:from], " \t")
	lower := strings.ToLower(name)
	switch {
	case strings.HasSuffix(name, "."), strings.HasSuffix(before, "</"):
		return nil
	case name[0] == '-' && (text[to] == '=' || text[to] == ' '):
		return []pattern{option}
	case text[to] != '=' && javaMember().MatchString(name):
		return nil
	case strings.HasSuffix(lower, "authorization") || strings.HasSuffix(lower, "auth"):
		return []pattern{authorization, assigned, marked}
	case strings.HasSuffix(lower, "cookie"):
		return []pattern{cookies, assigned, marked}
	case strings.HasSuffix(before, "\n"):
		return []pattern{assignedLine, assigned, marked, mentioned}
	}
	return []pattern{assigned, marked, mentioned}
}

var credentials = anchored(`(?i:bearer|basic)(?: +|%20)([\w+/=.~-]{8,})`)

// afterScheme finds the credentials of HTTP without their header's name.
func afterScheme(text string, at int) (Span, int) {
	found := credentials.at(text, at)
	// "Basic authentication" is prose.
	if found.To == found.From || !strings.ContainsAny(text[found.From+1:found.To], "0123456789=ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		return Span{}, found.To
	}
	return found, found.To
}

// afterCommand is the rule for programs that take a password in an option of one letter.
func afterCommand(programs, option string) rule {
	const reach = 1000
	p := anchored(`[\w.-]*(?: [^\n]*?)??(?:` + option + `)`)
	return rule{hints: programs, wordStart: true, find: func(text string, at int) (Span, int) {
		end := at
		for isNameAt(text, end) {
			end++
		}
		if end == len(text) || text[end] != ' ' {
			return Span{}, end
		}
		found := p.at(text[:min(len(text), at+reach)], at)
		if found.To == found.From {
			// Another call nearby would have been found too.
			line, _, _ := strings.Cut(text[at:min(len(text), at+reach/2)], "\n")
			return Span{}, at + len(line)
		}
		return found, found.To
	}}
}
