package share

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// withSecrets returns a recording in which every secret, and nothing else, starts with S3.
func withSecrets() []byte {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("app.Http", "String url", "String authorization", "String password", "String body")
	c.DeclareEvent("app.Header", "String name", "String value")
	c.DeclareEvent("profiler.ProcessSample", "String name", "String cmdLine")
	c.DeclareEvent("jdk.InitialSystemProperty", "String key", "String value")
	c.DeclareEvent("jdk.JavaExceptionThrow", "String message")
	c.Event("app.Http", 0, "/login/harmless", "Basic S3dXNlcjpw", "S3a", `{"user":"u1","password":"S3b"}`)
	c.Event("app.Http", 0, "/login/harmless", "", "S3-typed-in", "")
	c.Event("app.Header", 0, "X-Api-Key", "S3c")
	c.Event("app.Header", 0, "Accept", "text/harmless")
	c.Event("profiler.ProcessSample", 0, "backup", "backup --to S3d")
	c.Event("jdk.InitialSystemProperty", 0, "dbPass", "S3-from-property")
	for _, message := range []string{
		"password: S3e", "Cannot connect to jdbc:oracle:thin:billing/S3f@db:1521/X", "Rejected header Authorization: Basic S3g",
		"S3-from-property was refused", "S3-typed-in was refused", "The password for harmless has expired",
	} {
		c.Event("jdk.JavaExceptionThrow", 0, message)
	}
	return c.Bytes()
}

var plantedSecret = regexp.MustCompile(`S3[\w-]+`)

func TestNoSecretSurvivesWhereverItStands(t *testing.T) {
	copied := copyOf(t, withSecrets(), protocol.Export{Scrub: protocol.Scrub{Secrets: true}})
	if left := plantedSecret.FindAll(copied, -1); left != nil {
		t.Errorf("the copy has %q", left)
	}
	for _, harmless := range []string{"/login/harmless", "text/harmless", "The password for harmless has expired", `{"user":"u1"`} {
		if !bytes.Contains(copied, []byte(harmless)) {
			t.Errorf("%s is gone", harmless)
		}
	}
}

func TestThePreviewShowsKeptTextAsTheCopyHasIt(t *testing.T) {
	for _, scrub := range []protocol.Scrub{{Secrets: true}, everything} {
		preview, err := Preview(t.Context(), slots(t, withSecrets()), protocol.PreviewCopy{Scrub: scrub})
		if left := plantedSecret.FindAllString(fmt.Sprint(preview), -1); err != nil || left != nil {
			t.Errorf("with %+v the preview has %q, %v", scrub, left, err)
		}
		if messages := preview.Found[protocol.SensitiveMessages].Examples; !slices.Contains(messages, "[removed] was refused") {
			t.Errorf("with %+v the messages are %q", scrub, messages)
		}
	}
}

// The text fields of the JDK that no option removes whole. They are the JVM's own words, or names of
// threads and class loaders. A new JDK's new field must be given a role, or be listed here.
const jdkFreeText = `ActiveRecording.name ActiveSetting.value CPUInformation.cpu CompilationFailure.failureMessage CompilerInlining.message
	ContainerConfiguration.containerType DumpReason.reason GCHeapMemoryPoolUsage.name SecurityProviderService.algorithm
	SecurityProviderService.provider SecurityProviderService.type SerializationMisdeclaration.message Shutdown.reason
	TLSHandshake.cipherSuite TLSHandshake.protocolVersion VirtualThreadPinned.blockingOperation VirtualThreadPinned.pinnedReason
	VirtualizationInformation.name X509Certificate.algorithm X509Certificate.keyType Deserialization.filterStatus`

func TestEveryTextFieldOfTheJDKIsAccountedFor(t *testing.T) {
	data := fixture.Bytes(t, fixture.Values25)
	reader, err := parser.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	chunk, err := reader.ReadChunk(reader.Chunks()[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	var free []string
	for _, eventType := range chunk.EventTypes() {
		name, isJDKs := strings.CutPrefix(eventType.ModernName, "jdk.")
		for _, field := range eventType.Fields {
			if isJDKs && droppedType(eventType.ModernName) == nil && field.Kind() == parser.String && roleOf(eventType, field) == freeText {
				free = append(free, name+"."+field.Name)
			}
		}
	}
	want := strings.Fields(jdkFreeText)
	slices.Sort(free)
	slices.Sort(want)
	if !slices.Equal(free, want) {
		t.Errorf("these stay with every option on:\n got %s\nwant %s", free, want)
	}
}
