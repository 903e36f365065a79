package share

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
	"github.com/jfrscope/jfrscope/parser"
)

// A shorter name turns up in other text by chance.
const shortestName = 3

// knownWords are the names and secrets that a recording gives away in one
// place, and that may turn up in any other: a thread's name, a message, a dump.
type knownWords struct {
	names   map[string]string // from lower case to "user" or "host"
	lengths []int             // of the names
	starts  byteSet           // the same
	secrets secret.Known
	// underSecretKey has each "value" beside a key that is named like a secret, however short it is.
	underSecretKey map[string]bool
}

// setUp has the event types that say how a JVM was started, and their text fields.
var setUp = map[string][]string{
	"jdk.InitialEnvironmentVariable": {"value"},
	"jdk.InitialSystemProperty":      {"value"},
	"jdk.JVMInformation":             {"jvmArguments", "javaArguments"},
}

// nameSources has the other types of the JDK to learn from.
var nameSources = map[string][]string{
	"jdk.OSInformation":   {"osVersion"},
	"jdk.SystemProcess":   {"commandLine"},
	"jdk.NativeLibrary":   {"name"},
	"jdk.ActiveRecording": {"destination"},
	"jdk.SocketRead":      {"host"},
	"jdk.SocketWrite":     {"host"},
	"jdk.TLSHandshake":    {"peerHost"},
}

// KnownSecrets returns the secrets that the open recordings' JVMs were started with.
// It reads one chunk of each JVM, as the screen's first picture waits for it.
func KnownSecrets(ctx context.Context, open store.Slots) (*secret.Known, error) {
	type key struct{}
	var all *secret.Known
	for _, rec := range open {
		if rec == nil {
			continue
		}
		known, err := store.Remember(ctx, rec, key{}, func(ctx context.Context) (*secret.Known, error) { return secretsOfSetUp(ctx, rec) })
		if err != nil {
			return nil, err
		}
		all = all.With(known)
	}
	return all, nil
}

func secretsOfSetUp(ctx context.Context, rec *store.Recording) (*secret.Known, error) {
	known := new(secret.Known)
	for _, typeName := range slices.Sorted(maps.Keys(setUp)) {
		first := map[protocol.JVMID]*store.Chunk{}
		scope := store.Scope{Types: []string{typeName}, Skip: func(chunk *store.Chunk, _ string) bool {
			if first[chunk.JVM] == nil && chunk.Count(typeName) > 0 {
				first[chunk.JVM] = chunk
			}
			return first[chunk.JVM] != chunk
		}}
		err := eachText(ctx, rec, scope, setUp[typeName], func(_ *parser.Type, _ *parser.Field, name, text string) { known.Learn(name, text) })
		if err != nil {
			return nil, err
		}
	}
	return known, nil
}

// eachText visits some text fields of a type, with the name that each value goes by: its key, or else its field's.
func eachText(ctx context.Context, rec *store.Recording, scope store.Scope, fields []string,
	visit func(owner *parser.Type, field *parser.Field, name, text string),
) error {
	return rec.Scan(ctx, scope, func(b *store.Batch) error {
		events, err := b.Events()
		if err != nil {
			return err
		}
		key, value := pairOf(events.Type)
		for _, fieldName := range fields {
			field := events.Type.Field(fieldName)
			if field == nil {
				continue
			}
			for i, row := range b.Rows {
				event, name := events.At(int(row)).Value(), fieldName
				if field == value {
					name = event.Get(key).Text()
				}
				visit(events.Type, field, name, event.Get(field).Text())
				if i%stepEvery == stepEvery-1 && pace.Step(ctx) != nil {
					return ctx.Err()
				}
			}
		}
		return nil
	})
}

// pairOf returns the text fields of a type that name and hold a value, if it has both.
func pairOf(t *parser.Type) (key, value *parser.Field) {
	var names []string
	for _, field := range t.Fields {
		if field.Kind() == parser.String {
			names = append(names, field.Name)
		}
	}
	k, v := secret.Pair(names)
	if k < 0 {
		return nil, nil
	}
	return t.Field(names[k]), t.Field(names[v])
}

// learn reads the whole recording, whatever part of it is being copied.
func (k *knownWords) learn(ctx context.Context, rec *store.Recording) error {
	if k.names == nil {
		k.names, k.underSecretKey = map[string]string{}, map[string]bool{}
	}
	for i := range rec.Info.Types {
		t := &rec.Info.Types[i]
		fields := append(slices.Clone(setUp[t.Name]), nameSources[t.Name]...)
		if !strings.HasPrefix(t.Name, "jdk.") {
			fields = secretFields(rec, t.Name)
		}
		if len(fields) == 0 {
			continue
		}
		if err := eachText(ctx, rec, store.Scope{Types: []string{t.Name}}, fields, k.learnFrom); err != nil {
			return err
		}
	}
	return nil
}

// secretFields returns the fields of another producer's type that hold secrets, or may by their key.
func secretFields(rec *store.Recording, typeName string) (names []string) {
	seen := map[*parser.Type]bool{}
	for _, chunk := range rec.Chunks {
		t := chunk.Declared(typeName)
		if chunk.Count(typeName) == 0 || seen[t] {
			continue
		}
		seen[t] = true
		_, value := pairOf(t)
		for _, field := range t.Fields {
			if field.Kind() == parser.String && !slices.Contains(names, field.Name) && (field == value || secret.IsName(field.Name)) {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

func (k *knownWords) learnFrom(owner *parser.Type, field *parser.Field, name, text string) {
	if text == "" {
		return
	}
	lower := lowerInPlace(text)
	if roleOf(owner, field) == hostName {
		k.addName(lower, "host")
		return
	}
	for _, home := range findHomes(nil, lower) {
		k.addName(lower[home.from:home.to], "user")
	}
	k.secrets.Learn(name, text)
	if name != field.Name && secret.IsValue(name, text) {
		k.underSecretKey[strings.Clone(text)] = true
	}
	// Some JVMs give the machine's name between the system's and its release.
	if _, uname, _ := strings.Cut(lower, "uname:"); owner.ModernName == "jdk.OSInformation" {
		if words := strings.Fields(uname); len(words) > 1 && isLetter(words[1][0]) {
			k.addOwnHost(words[1])
		}
	}
	switch name {
	case "USER", "USERNAME", "LOGNAME", "SUDO_USER", "user.name":
		k.addName(lower, "user")
	case "HOSTNAME", "HOST", "COMPUTERNAME", "USERDOMAIN", "java.rmi.server.hostname":
		k.addOwnHost(lower)
	}
}

func (k *knownWords) addOwnHost(lower string) {
	if short, _, _ := strings.Cut(lower, "."); isHostName(lower) {
		k.addName(lower, "host")
		k.addName(short, "host")
	}
}

func (k *knownWords) addName(lower, label string) {
	switch lower {
	case "root", "admin", "administrator", "user", "app", "java", "nobody", "default", "public", "shared":
		return // these name nobody, and are common words
	}
	if len(lower) < shortestName || k.names[lower] == "user" || !isHostName(lower) {
		return
	}
	k.names[strings.Clone(lower)], k.starts[lower[0]] = label, true
	if !slices.Contains(k.lengths, len(lower)) {
		k.lengths = append(k.lengths, len(lower))
	}
}

// findNames looks for names as whole words, in any case.
func (k *knownWords) findNames(spans []span, lower string) []span {
	if len(k.names) == 0 {
		return spans
	}
	for from := until(lower, 0, &k.starts); from < len(lower); from = until(lower, from+1, &k.starts) {
		if inWord(lower, from-1) {
			continue
		}
		for _, length := range k.lengths {
			if to := from + length; to <= len(lower) && !inWord(lower, to) && k.names[lower[from:to]] != "" {
				spans = append(spans, span{from, to, protocol.SensitiveNames, k.names[lower[from:to]]})
			}
		}
	}
	return spans
}
