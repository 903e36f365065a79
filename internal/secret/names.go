package secret

import "strings"

// nameHints has a part of every name that IsName accepts.
const nameHints = "pass pw secret token cred key auth salt pepper dsn cookie session jwt hmac otp pin mnemonic bearer"

// These are matched against a name's words, in lower case and parted by single spaces.
var (
	secretName = compile(`pass ?(?:word|wd|phrase|code)|secret|token|credential|authorization|(?:api|access|private) ?key|(?:store|key)pass|` +
		`(?:^| )(?:(?:db|user|admin|root)?(?:pass|pwd?)|auth|creds|salt|pepper|dsn|cookies?|j?session ?id|jwt|hmac|t?otp|pin|mnemonic|bearer|` +
		`\w+ keys?|(?:signing|encryption|master|license|app|auth)key)(?: b| base)?$`)
	// A name that ends like this tells about a secret, or about another kind of key.
	harmlessName = compile(`(?:file|path|dir|directory|location|url|uri|endpoint|type|provider|class|algorithm|enabled|required|length|size|` +
		`count|ttl|timeout|interval|expiry|expiration|validity|seconds|minutes|millis|name|tokens|tokenizer|encoder|policy|factory|manager|` +
		`service|filter|exception|error)$|(?:^| )(?:ms|time|java|kt|scala)$|` +
		`(?:^| )(?:primary|foreign|unique|generated|public|cache|partition|routing|sort|group|map|row|index|lookup|message|record|object|` +
		`duplicate|selection|idempotency|config|property|metric|lock|hot|first|last|max|min|num) keys?$`)
)

// IsName reports whether a field, variable, property or option is named like a secret.
func IsName(name string) bool {
	const longest = 300
	if name == "PWD" || len(name) > longest {
		return false
	}
	words := wordsOf(strings.TrimPrefix(name, "-D"))
	for hint := range strings.FieldsSeq(nameHints) {
		if strings.Contains(words, hint) {
			return secretName().MatchString(words) && !harmlessName().MatchString(words)
		}
	}
	return false
}

// IsValue reports whether all of a text is a secret, for the name that it stands under.
func IsValue(name, text string) bool {
	return text != "" && name != "" && IsName(name) && !isPlaceholder(text)
}

// wordsOf turns both DB_PASS2 and dbPass into "db pass".
func wordsOf(name string) string {
	isUpper := func(i int) bool { return name[i]-'A' < 26 }
	isLower := func(i int) bool { return i < len(name) && name[i]-'a' < 26 }
	words := make([]byte, 0, len(name)+4)
	for i := range len(name) {
		if !isLetter(name[i]) {
			continue
		}
		if len(words) > 0 && (!isLetter(name[i-1]) || isUpper(i) && (isLower(i-1) || isLower(i+1))) {
			words = append(words, ' ')
		}
		words = append(words, name[i]|0x20)
	}
	return string(words)
}

// Pair returns which of the fields name and hold a value, as in a header or a property, or -1 twice.
func Pair(fields []string) (key, value int) {
	key, value = -1, -1
	for i, field := range fields {
		words := wordsOf(field)
		switch last := words[strings.LastIndexByte(words, ' ')+1:]; {
		case last == "value":
			value = i
		case key < 0 && (last == "key" || last == "name" || last == "header") && !strings.Contains(field, "."):
			key = i
		}
	}
	if key < 0 || value < 0 {
		return -1, -1
	}
	return key, value
}
