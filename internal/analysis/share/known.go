package share

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// Anything shorter turns up in other text by chance.
const (
	shortestName     = 3
	shortestPassword = 6
)

// knownWords are the names and passwords that a recording gives away in one
// place, and that may turn up in any other: a thread's name, a message, a dump.
type knownWords struct {
	names     map[string]string // from folded text to "user" or "host"
	lengths   []int             // of the names
	passwords []string
}

// sources has the event types to learn from, and their text fields.
var sources = map[string][]string{
	"jdk.InitialEnvironmentVariable": {"value"},
	"jdk.InitialSystemProperty":      {"value"},
	"jdk.JVMInformation":             {"jvmArguments", "javaArguments"},
	"jdk.OSInformation":              {"osVersion"},
	"jdk.SystemProcess":              {"commandLine"},
	"jdk.NativeLibrary":              {"name"},
	"jdk.ActiveRecording":            {"destination"},
	"jdk.SocketRead":                 {"host"},
	"jdk.SocketWrite":                {"host"},
	"jdk.TLSHandshake":               {"peerHost"},
}

// learn reads the whole recording, whatever part of it is being copied.
func (k *knownWords) learn(ctx context.Context, rec *store.Recording) error {
	k.names = map[string]string{}
	for typeName, fields := range sources {
		err := rec.Scan(ctx, store.Scope{Types: []string{typeName}}, func(b *store.Batch) error {
			events, err := b.Events()
			if err != nil {
				return err
			}
			for _, name := range fields {
				field := events.Type.Field(name)
				for _, row := range b.Rows {
					k.learnFrom(events.At(int(row)), field)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *knownWords) learnFrom(event parser.Event, field *parser.Field) {
	text := event.Value().Get(field).Text()
	if text == "" {
		return
	}
	folded := foldCase(text)
	if roleOf(event.Type(), field) == hostName {
		k.addName(folded, "host")
		return
	}
	for _, home := range findHomes(nil, folded) {
		k.addName(folded[home.from:home.to], "user")
	}
	for _, password := range vitals.Passwords(text) {
		k.addPassword(text[password[0]:password[1]])
	}
	// Some JVMs give the machine's name between the system's and its release.
	if _, uname, _ := strings.Cut(folded, "uname:"); event.Type().ModernName == "jdk.OSInformation" {
		if words := strings.Fields(uname); len(words) > 1 && isLetter(words[1][0]) {
			k.addOwnHost(words[1])
		}
	}
	switch key := event.Field("key").Text(); key {
	case "USER", "USERNAME", "LOGNAME", "SUDO_USER", "user.name":
		k.addName(folded, "user")
	case "HOSTNAME", "HOST", "COMPUTERNAME", "USERDOMAIN", "java.rmi.server.hostname":
		k.addOwnHost(folded)
	default:
		if key != "" && vitals.LooksSecret(key, "") {
			k.addPassword(text)
		}
	}
}

func (k *knownWords) addOwnHost(folded string) {
	if short, _, _ := strings.Cut(folded, "."); isHostName(folded) {
		k.addName(folded, "host")
		k.addName(short, "host")
	}
}

func (k *knownWords) addName(folded, label string) {
	switch folded {
	case "root", "admin", "administrator", "user", "app", "java", "nobody", "default", "public", "shared":
		return // these name nobody, and are common words
	}
	if len(folded) < shortestName || k.names[folded] == "user" || !isHostName(folded) {
		return
	}
	k.names[strings.Clone(folded)] = label
	if !slices.Contains(k.lengths, len(folded)) {
		k.lengths = append(k.lengths, len(folded))
	}
}

func (k *knownWords) addPassword(text string) {
	if len(text) >= shortestPassword && !slices.Contains(k.passwords, text) {
		k.passwords = append(k.passwords, strings.Clone(text))
	}
}

// find looks for names as whole words in any case, and for passwords anywhere.
func (k *knownWords) find(spans []span, text, folded string) []span {
	for from := range len(folded) {
		if inWord(folded, from-1) {
			continue
		}
		for _, length := range k.lengths {
			if to := from + length; to <= len(folded) && !inWord(folded, to) && k.names[folded[from:to]] != "" {
				spans = append(spans, span{from, to, protocol.SensitiveNames, k.names[folded[from:to]]})
			}
		}
	}
	for _, password := range k.passwords {
		for at := 0; ; at += len(password) {
			i := strings.Index(text[at:], password)
			if i < 0 {
				break
			}
			at += i
			spans = append(spans, span{at, at + len(password), protocol.SensitivePasswords, ""})
		}
	}
	return spans
}
