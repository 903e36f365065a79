package rerecord

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

var (
	throws = protocol.Need{Event: "jdk.JavaExceptionThrow"}
	dumps  = protocol.Need{Event: "jdk.ThreadDump", Setting: "period", Value: "10 s"}
)

func TestAdviceSuitsTheJDK(t *testing.T) {
	for _, c := range []struct {
		jvm  protocol.JVM
		need protocol.Need
		want string
	}{
		{protocol.JVM{Major: 17}, throws, "Record with `settings=profile,jdk.JavaExceptionThrow#enabled=true`."},
		{protocol.JVM{Major: 25}, throws, "Record with `settings=profile`, and do not switch off `jdk.JavaExceptionThrow`."},
		{protocol.JVM{Major: 21}, dumps, "Record with `settings=profile,jdk.ThreadDump#period=10s`."},
		{protocol.JVM{Major: 11}, throws, "Copy the JDK's profile.jfc to jfrscope.jfc, enable `jdk.JavaExceptionThrow` in it, " +
			"and record with `settings=jfrscope.jfc`."},
		{protocol.JVM{Major: 8, Name: "Oracle JDK 8u60"}, throws, "That takes JDK 11 or later."},
		{protocol.JVM{Major: 21}, protocol.Need{Event: "jdk.CPUTimeSample"}, "That takes JDK 25 or later."},
		{protocol.JVM{Major: 21}, protocol.Need{Event: "jdk.SocketRead", Setting: "throttle", Value: "off"}, "Record with `settings=profile`."},
		{protocol.JVM{Major: 11}, protocol.Need{Setting: "path-to-gc-roots", Value: "true"}, "Record with `settings=profile,path-to-gc-roots=true`."},
		{protocol.JVM{Major: 21}, protocol.Need{JVMOption: "-XX:+Some"}, "Start the JVM with `-XX:+Some`."},
	} {
		if got := Advice(c.jvm, c.need); got != c.want {
			t.Errorf("%+v on JDK %d: got %q, want %q", c.need, c.jvm.Major, got, c.want)
		}
	}
}

// Before JDK 17, an event's setting on the command line is an error.
func TestOldAndUnknownJDKsGetAFile(t *testing.T) {
	for _, release := range []int{0, 8, 11, 16} {
		plan := For(protocol.JVM{Major: release}, throws, dumps, throws)
		var file struct {
			Events []struct {
				Name     string   `xml:"name,attr"`
				Settings []string `xml:"setting"`
			} `xml:"event"`
		}
		err := xml.Unmarshal([]byte(plan.JFC), &file)
		if err != nil || len(file.Events) != 2 || file.Events[0].Name != throws.Event || file.Events[1].Settings[0] != "10 s" {
			t.Errorf("JDK %d: %v in\n%s", release, err, plan.JFC)
		}
		if strings.Contains(plan.Command, "#") || !strings.Contains(plan.Command, FileName) {
			t.Errorf("JDK %d: %s", release, plan.Command)
		}
	}
}
