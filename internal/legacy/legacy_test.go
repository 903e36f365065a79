package legacy_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/legacy"
	"github.com/jfrscope/jfrscope/parser"
)

// A list is stored with its length, and a seq without.
type (
	list []any
	seq  []any
)

// encode stores an int in four bytes, a string as utf, and the rest at their own width.
func encode(values ...any) (out []byte) {
	for _, value := range values {
		switch value := value.(type) {
		case int:
			out = binary.BigEndian.AppendUint32(out, uint32(value))
		case string:
			out = append(binary.BigEndian.AppendUint16(out, uint16(len(value))), value...)
		case list:
			out = append(append(out, encode(len(value))...), encode(value...)...)
		case seq:
			out = append(out, encode(value...)...)
		default:
			out, _ = binary.Append(out, binary.BigEndian, value)
		}
	}
	return out
}

func record(kind int, values ...any) []byte {
	payload := encode(values...)
	return append(encode(8+len(payload), kind), payload...)
}

// The data types.
const (
	boolean, i16, i32, u32, i64, u64, utf, utf16, listOf, structure, structList uint8 = 0, 3, 5, 6, 7, 8, 11, 12, 13, 14, 15
)

func field(name string, data uint8, content, index int) seq {
	return seq{name, "", "", uint8(0), data, content, index, 0}
}

func eventType(id int, path string, hasAll bool, structure int) seq {
	return seq{id, "", "", path, hasAll, hasAll, hasAll, false, structure, 0}
}

func producer(uri string, structures, events, pools list) seq {
	return seq{1, "", "", uri, list{}, structures, events, pools}
}

// chunkOf has a clock of 1000 ticks a second that starts at tick 5000.
func chunkOf(producers list, records ...[]byte) []byte {
	body := slices.Concat(records...)
	metadata := record(0, producers, int64(1e12), int64(1e12+9000), int64(5000), int64(1000), int64(0), "en", 3_600_000)
	return slices.Concat([]byte("FLR\x00\x00\x00\x00\x09"), encode(int64(16+len(body))), body, metadata)
}

const (
	enterID, settingID, requestID = 20, 21, 4000
	methods, words                = 32, 4001
)

var producers = list{
	producer("http://www.oracle.com/hotspot/jvm/",
		list{
			list{field("klass", u64, 10, 0), field("previousOwner", i64, 8, 0)},
			list{field("name", utf, 0, 0)},
			list{field("thread", u32, 7, 0)},
			list{field("truncated", boolean, 0, 0), field("frames", structList, 0, 4)},
			list{field("method", u64, methods, 0), field("line", i32, 0, 0)},
			list{field("class", u64, 10, 0), field("name", utf, 0, 0)},
			list{field("id", i32, 0, 0), field("enabled", boolean, 0, 0), field("threshold", i64, 4, 0), field("period", i64, 3, 0)},
			list{field("name", utf, 0, 0), field("modifiers", i16, 0, 0)},
		},
		list{eventType(enterID, "java/monitor_enter", true, 0), eventType(settingID, "recordings/recording_setting", false, 6)},
		list{
			seq{7, "Thread", "", u32, 1}, seq{8, "JavaThread", "", u64, 2}, seq{9, "StackTrace", "", u64, 3},
			seq{10, "Class", "", u64, 7}, seq{methods, "Method", "", u64, 5},
		}),
	producer("http://example.com/",
		list{
			list{field("word", i32, words, 0), field("class", utf16, 0, 0), field("duration", i64, 3, 0), field("codes", listOf, 0, int(i16))},
			list{field("utf", utf, 0, 0)},
		},
		list{eventType(requestID, "web/Slow request", false, 0)},
		list{seq{words, "LocalPool", "", i32, 1}}),
}

func request(ticks int64) []byte {
	return record(requestID, ticks, 1, list{uint16('é')}, int64(30), list{int16(-2), int16(3)})
}

var sample = chunkOf(producers,
	record(enterID, int64(6500), int64(6000), 100, int64(1), int64(2), int64(55)),
	record(settingID, int64(5000), enterID, true, int64(20_000_000), int64(math.MinInt64)),
	request(6000),
	record(1, int64(7000), int64(0),
		7, list{seq{100, "worker"}, seq{101, "holder"}}, 8, list{seq{int64(55), 101}},
		9, list{seq{int64(1), false, list{seq{int64(3), -1}}}}, 10, list{seq{int64(2), "shop/Ledger", int16(1)}},
		methods, list{seq{int64(3), int64(2), "add"}}, words, list{seq{1, "first"}}),
	request(7500),
	record(2, int64(7600), 100, 4096),
	record(1, int64(8000), int64(0), words, list{seq{1, "second"}}),
)

func TestConversion(t *testing.T) {
	chunk := open(t, sample)
	of := func(name string, i int) parser.Event { return chunk.EventsOf(chunk.Type(name)).At(i) }
	enter, first := of("jdk.JavaMonitorEnter", 0), of("web.Slow_request", 0)
	frame := slices.Collect(enter.Field("stackTrace").Field("frames").Items())[0]
	took, _ := first.Field("durationValue").Duration()
	for name, pair := range map[string][2]any{
		"version":                     {chunk.Minor, 9},
		"length":                      {chunk.Duration, 9 * time.Second},
		"time zone":                   {chunk.UTCOffset(), time.Hour},
		"damage":                      {len(chunk.Damage()), 0},
		"start":                       {enter.Start().UnixMilli(), int64(1e12 + 1000)},
		"duration":                    {enter.Duration(), 500 * time.Millisecond},
		"thread":                      {enter.Field("eventThread").Field("osName").Text(), "worker"},
		"thread that is not Java's":   {enter.Field("eventThread").Field("javaName").Kind(), parser.Null},
		"thread by its Java id":       {enter.Field("previousOwner").Field("javaName").Text(), "holder"},
		"Java id":                     {enter.Field("previousOwner").Field("javaThreadId").Int(), int64(55)},
		"renamed field":               {enter.Field("monitorClass").Field("name").Text(), "shop/Ledger"},
		"frame's class":               {frame.Field("method").Field("type").Field("name").Text(), "shop/Ledger"},
		"unknown line":                {frame.Field("lineNumber").Int(), int64(-1)},
		"settings that are set":       {chunk.EventsOf(chunk.Type("jdk.ActiveSetting")).Len(), 2},
		"setting's value":             {of("jdk.ActiveSetting", 1).Field("value").Text(), "20000000 ns"},
		"setting's subject":           {of("jdk.ActiveSetting", 1).Field("id").Int(), enter.Type().ID},
		"key before its redefinition": {first.Field("word").Text(), "first"},
		"key after its redefinition":  {of("web.Slow_request", 1).Field("word").Text(), "second"},
		"application's field name":    {first.Field("class").Text(), "é"},
		"field named duration":        {took, 30 * time.Millisecond},
		"list":                        {slices.Collect(first.Field("codes").Items())[0].Int(), int64(-2)},
		"lost buffer":                 {of("jdk.DataLoss", 0).Field("amount").Int(), int64(4096)},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestDamageIsReported(t *testing.T) {
	chunk := open(t, chunkOf(producers, request(1), record(999), record(requestID, int64(1)), record(1, int64(0), int64(0), 77, 1, 0), request(2), encode(0, 0)))
	if events, _ := chunk.Count(chunk.Type("web.Slow_request")); events != 2 || len(chunk.Damage()) != 3 {
		t.Errorf("%d events, damage %v", events, chunk.Damage())
	}

	cut := slices.Concat(sample, sample[:len(sample)-30])
	reader, err := parser.NewReader(bytes.NewReader(cut), int64(len(cut)))
	if err != nil || len(reader.Chunks()) != 1 || len(reader.Damage()) != 1 || !strings.Contains(reader.Damage()[0].Reason, "format 0.9") {
		t.Errorf("a second chunk cut short: %+v, %v", reader, err)
	}
}

func TestStructuresThatMultiplyEnd(t *testing.T) {
	var structures list
	for i := range 15 {
		structures = append(structures, slices.Repeat(list{field("f", structure, 0, i+1)}, 10))
	}
	wide := list{producer("", append(structures, list{}), list{eventType(3, "wide", false, 0)}, list{})}
	if _, _, err := legacy.Convert(chunkOf(wide, record(3, int64(0)))); err == nil {
		t.Error("10^15 empty structures were accepted")
	}
	circular := list{producer("", list{list{field("self", structure, 0, 0)}}, list{eventType(3, "circular", false, 0)}, list{})}
	if _, damage, err := legacy.Convert(chunkOf(circular, record(3, int64(0)))); err != nil || len(damage) != 1 {
		t.Errorf("a structure within itself: damage %v, error %v", damage, err)
	}
}

// convert checks that whatever is accepted becomes a chunk that parses.
func convert(t *testing.T, data []byte) {
	t.Helper()
	modern, _, err := legacy.Convert(data)
	if err != nil {
		return
	}
	if _, err := new(parser.Parser).Parse(modern); err != nil {
		t.Errorf("the conversion of %x does not parse: %v", data, err)
	}
}

func TestCorruption(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for at := range sample {
		convert(t, sample[:at])
		for _, b := range []byte{0, 0xff, byte(random.IntN(16))} {
			data := slices.Clone(sample)
			data[at] = b
			convert(t, data)
		}
	}
}

func FuzzConvert(f *testing.F) {
	f.Add(sample)
	f.Fuzz(convert)
}
