package legacy_test

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/legacy"
	"github.com/jfrscope/jfrscope/parser"
)

func open(t *testing.T, data []byte) *parser.Chunk {
	t.Helper()
	reader, err := parser.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	chunk, err := reader.ReadChunk(reader.Chunks()[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	return chunk
}

func TestCorpus(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		if public.Version != "0.9" {
			continue
		}
		t.Run(public.Name, func(t *testing.T) {
			data := public.Bytes(t)
			chunk := open(t, data)
			if damage := chunk.Damage(); len(damage) > 0 {
				t.Errorf("damage: %v", damage)
			}
			var records int64
			for event := range chunk.Events() {
				if !event.Valid() {
					t.Fatalf("a %s is not valid", event.Type().Name)
				}
				if event.Type().Name != "jdk.ActiveSetting" || event.Field("name").Text() == "enabled" {
					records++
				}
			}
			if records != public.Events {
				t.Errorf("%d records, want %d", records, public.Events)
			}
			if printout := public.Baseline(t, "printout"); printout != "" {
				compareWithPrintout(t, chunk, printout)
			}
			t.Run("the JDK reads the conversion", func(t *testing.T) {
				if len(data) > 200_000 {
					t.Skip("slow to print")
				}
				modern, _, _ := legacy.Convert(data)
				samples, _ := chunk.Count(chunk.Type("jdk.ExecutionSample"))
				if got := strings.Count(fixture.RunJFR(t, modern, "print"), "jdk.ExecutionSample {"); got != samples {
					t.Errorf("it prints %d samples of %d", got, samples)
				}
			})
		})
	}
}

var (
	printedEvent = regexp.MustCompile(`(?s)<event name="[^"]*" path="([^"]*)">(.*?)</event>`)
	printedField = regexp.MustCompile(`(?s)\n  <(\S+) name="[^"]*">(.*?)</`)
	printedFrame = regexp.MustCompile(`<frame method="([^"]*)" modifier="[^"]*" line="([^"]*)" type="([^"]*)"`)
)

// compareWithPrintout pairs each event that Mission Control printed with one of ours that agrees in every field.
func compareWithPrintout(t *testing.T, chunk *parser.Chunk, printout string) {
	t.Helper()
	unpaired := slices.Collect(chunk.Events())
	for _, printed := range printedEvent.FindAllStringSubmatch(printout, -1) {
		fields := printedField.FindAllStringSubmatch(printed[2], -1)
		var stack []string
		for _, frame := range printedFrame.FindAllStringSubmatch(printed[2], -1) {
			stack = append(stack, strings.Join(frame[1:], " "))
		}
		stack = withoutRecorder(stack)
		var closest []string
		found := slices.IndexFunc(unpaired, func(event parser.Event) bool {
			if event.Type().Name != printed[1] {
				return false
			}
			var wrong []string
			for _, field := range fields {
				if ours, same := sameField(chunk, event, field[1], field[2]); !same {
					wrong = append(wrong, fmt.Sprintf("%s is %q, not %q", field[1], ours, field[2]))
				}
			}
			if ours := withoutRecorder(stackOf(event)); !slices.Equal(ours, stack) {
				wrong = append(wrong, fmt.Sprintf("the stack is %q, not %q", ours, stack))
			}
			if closest == nil || len(wrong) < len(closest) {
				closest = wrong
			}
			return wrong == nil
		})
		if found < 0 {
			t.Fatalf("no %s like Mission Control's; in the closest, %s", printed[1], closest)
		}
		unpaired = slices.Delete(unpaired, found, found+1)
	}
	if len(unpaired) > 0 {
		t.Errorf("Mission Control lacks %d events, such as a %s", len(unpaired), unpaired[0].Type().Name)
	}
}

// withoutRecorder drops the recorder's own frames, some of which Mission Control hides.
func withoutRecorder(frames []string) []string {
	return slices.DeleteFunc(frames, func(frame string) bool { return strings.HasPrefix(frame, "oracle.jrockit.jfr.") })
}

func stackOf(event parser.Event) (frames []string) {
	for frame := range event.Field("stackTrace").Field("frames").Items() {
		method := frame.Field("method")
		frames = append(frames, fmt.Sprintf("%s#%s%s %d %s",
			strings.ReplaceAll(method.Field("type").Field("name").Text(), "/", "."), method.Field("name").Text(), method.Field("descriptor").Text(),
			frame.Field("lineNumber").Int(), strings.ToUpper(strings.ReplaceAll(frame.Field("type").Text(), " ", "_"))))
	}
	return frames
}

func sameField(chunk *parser.Chunk, event parser.Event, name, theirs string) (ours string, same bool) {
	number, _, _ := strings.Cut(theirs, " ")
	sameMoment := func(moment time.Time) (string, bool) {
		nanos, _ := strconv.ParseInt(number, 10, 64)
		// Mission Control holds moments in floating point on the way.
		return moment.String(), moment.Sub(time.Unix(0, nanos)).Abs() < time.Microsecond
	}
	value := event.Field(name)
	switch {
	case name == "(endTime)":
		return sameMoment(event.Start().Add(event.Duration()))
	case name == "startTime":
		return sameMoment(event.Start())
	case name == "settingFor":
		subject := slices.IndexFunc(chunk.EventTypes(), func(t *parser.Type) bool { return t.ID == event.Field("id").Int() })
		return "", subject >= 0 && chunk.EventTypes()[subject].Label == theirs
	case name == "value" && event.Type().Name == "jdk.ActiveSetting", name == "name" && event.Type().Name == "jdk.ActiveSetting":
		return value.Text(), strings.EqualFold(value.Text(), theirs)
	case name == "eventThread" && event.Type().Field(name) == nil:
		value = event.Field("sampledThread")
		if event.Type().Field("thread") != nil {
			value = event.Field("thread")
		}
	case name == "javalangthread":
		value = event.Field("thread")
	}
	switch value.Kind() {
	case parser.Bool:
		ours = strconv.FormatBool(value.Bool())
	case parser.Int:
		ours = strconv.FormatInt(value.Int(), 10) + printedUnits[event.Type().Field(name).Unit]
	case parser.Float:
		n, _ := strconv.ParseFloat(number, 64)
		return fmt.Sprint(value.Float()), math.Abs(n-value.Float()) < 1e-12
	case parser.Struct:
		ours = value.Field("osName").Text()
		if value.Type().Name == "java.lang.Class" {
			ours, theirs = javaName(value.Field("name").Text()), strings.TrimPrefix(theirs, "(default package).")
		}
	case parser.Null:
		return "null", theirs == "null" || theirs == "Unknown Thread Name"
	default:
		ours = value.Text()
	}
	return ours, ours == theirs || ours == html.UnescapeString(theirs)
}

var printedUnits = map[parser.Unit]string{
	parser.Bytes: " B", parser.SpanMillis: " ms", parser.SpanNanos: " ns", parser.SpanTicks: " ticks", parser.TimestampMillis: " epochms",
}

func javaName(internal string) string {
	item, isArray := strings.CutPrefix(internal, "[")
	switch {
	case !isArray:
		return strings.ReplaceAll(internal, "/", ".")
	case len(item) == 1:
		return map[string]string{"B": "byte", "C": "char", "I": "int", "J": "long", "F": "float", "D": "double", "S": "short", "Z": "boolean"}[item] + "[]"
	case item[0] == 'L':
		item = item[1 : len(item)-1]
	}
	return javaName(item) + "[]"
}
