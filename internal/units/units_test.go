package units

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValues(t *testing.T) {
	whole, float := protocol.IntValue, protocol.FloatValue
	for _, c := range []struct {
		value        protocol.Value
		unit         protocol.Unit
		short, exact string
	}{
		{whole(1331439862), protocol.Bytes, "1.24 GiB", "1,331,439,862 B"},
		{whole(1023), protocol.Bytes, "1,023 B", "1,023 B"},
		{whole(1<<20 - 1), protocol.Bytes, "1.00 MiB", "1,048,575 B"},
		{whole(-2048), protocol.Bytes, "-2.00 KiB", "-2,048 B"},
		{whole(38_500_000), protocol.Duration, "38.5 ms", "38,500,000 ns"},
		{whole(999_700), protocol.Duration, "1.00 ms", "999,700 ns"},
		{whole(9_996_000), protocol.Duration, "10.0 ms", "9,996,000 ns"},
		{whole(90e9), protocol.Duration, "90.0 s", "90,000,000,000 ns"},
		{whole(119_600e6), protocol.Duration, "2 min", "119,600,000,000 ns"},
		{whole(-151e9), protocol.Duration, "-2 min 31 s", "-151,000,000,000 ns"},
		{whole(hour - 1), protocol.Duration, "1 h", "3,599,999,999,999 ns"},
		{whole(3*hour + 290e9), protocol.Duration, "3 h 5 min", "11,090,000,000,000 ns"},
		{whole(52 * hour), protocol.Duration, "2 d 4 h", "187,200,000,000,000 ns"},
		{whole(0), protocol.Duration, "0 s", "0 ns"},
		{whole(math.MaxInt64), protocol.Duration, "forever", "forever"},
		{whole(math.MinInt64), protocol.Plain, "-9223372036854775808", "-9223372036854775808"},
		{protocol.UintValue(math.MaxUint64), protocol.Count, "18,446,744,073,709,551,615", "18,446,744,073,709,551,615"},
		{protocol.UintValue(math.MaxUint64), protocol.Address, "0xffffffffffffffff", "0xffffffffffffffff"},
		{float(float64(float32(0.1))), protocol.Plain, "0.1", "0.1"},
		{float(1 << 40), protocol.Plain, "1099511627776", "1099511627776"},
		{float(0.385), protocol.Fraction, "38.5%", "38.5%"},
		{float(0.99999), protocol.Fraction, ">99.9%", "99.999%"},
		{float(0.00001), protocol.Fraction, "<0.01%", "0.001%"},
		{float(12345.5), protocol.PerSecond, "12.3k/s", "12,345.5/s"},
		{float(2.4e9), protocol.Hertz, "2.40 GHz", "2,400,000,000 Hz"},
		{whole(6_042_000_001), protocol.Instant, "6.042 s", "6.042000001 s"},
		{protocol.BoolValue(true), protocol.Plain, "true", "true"},
		{protocol.TextValue("1234"), protocol.Bytes, "1234", "1234"},
		{protocol.Value{}, protocol.Bytes, Missing, Missing},
	} {
		expect(t, Format(c.value, c.unit), c.short)
		expect(t, Exact(c.value, c.unit), c.exact)
	}
	expect(t, Share(1, 0), Missing)
	expect(t, Plural(1, "class")+", "+Plural(1200, "class")+", "+Plural(2, "entry")+", "+Plural(0, "key"), "1 class, 1,200 classes, 2 entries, 0 keys")
}

func TestClock(t *testing.T) {
	local := Clock{Mode: Local, Start: 1_700_000_000_250_000_000, Offset: -(3*hour + 30*minute)}
	utc := local
	utc.Mode = UTC
	expect(t, utc.Time(second), "22:13:21.250")
	expect(t, local.ExactTime(1), "2023-11-14 18:43:20.250000001 UTC-03:30")
	expect(t, Clock{}.Time(-1500e6), "-1.500 s")
	expect(t, Clock{Length: 5 * minute}.Time(2*second), "0:02.000")
	expect(t, Clock{}.Time(hour+2*second), "1:00:02.000")
	expect(t, Clock{}.Range(protocol.Range{From: 6 * second, To: 9 * second}), "6.0–9.0 s")
	expect(t, Clock{}.Range(protocol.Range{From: 30 * second, To: 200 * second}), "0:30–3:20")
	var labels []string
	for _, tick := range utc.Ticks(protocol.Range{To: 15 * second}, 4) {
		labels = append(labels, tick.Label)
	}
	expect(t, strings.Join(labels, " "), "22:13:25 22:13:30 22:13:35")
}

func TestWhatReadsAsZeroHasNoSign(t *testing.T) {
	const justBefore = -200_000
	expect(t, Clock{}.Time(justBefore), "0.000 s")
	expect(t, Clock{Length: hour}.Time(justBefore), "0:00:00.000")
	expect(t, Clock{}.Range(protocol.Range{From: justBefore, To: 3 * second}), "0.0–3.0 s")
	expect(t, Clock{}.ExactTime(justBefore), "-0.000200000 s")
	expect(t, Clock{}.Time(-second), "-1.000 s")
	expect(t, Percent(-1e-6), "0.00%")
	expect(t, Plus(Percent(1e-6)), "≈0")
	expect(t, Plus(Percent(0.5)), "+50.0%")
	expect(t, Number(math.Copysign(0, -1), protocol.Bytes), "0 B")
}

func TestClockOverDays(t *testing.T) {
	elapsed := Clock{Length: 7 * day}
	utc := Clock{Mode: UTC, Start: 1_700_000_000e9, Length: 7 * day}
	ticks := func(c Clock, from, to protocol.Nanos) string {
		var labels []string
		for _, tick := range c.Ticks(protocol.Range{From: from, To: to}, 4) {
			labels = append(labels, tick.Label)
		}
		return strings.Join(labels, "|")
	}
	expect(t, ticks(elapsed, 0, 7*day), "0|2 d|4 d|6 d")
	expect(t, ticks(elapsed, 0, 2*day), "0|12 h|1 d|1 d 12 h|2 d")
	expect(t, ticks(utc, 0, 3*day), "Nov 15|Nov 16|Nov 17")
	expect(t, elapsed.Time(5*day+3*hour+second), "5 d 03:00:01.000")
	expect(t, utc.Time(day), "Nov 15 22:13:20.000")
}

func TestAxis(t *testing.T) {
	for _, c := range []struct {
		top  float64
		unit protocol.Unit
		want string
	}{
		{1, protocol.Fraction, "0|50%|100%"},
		{1.3 * (1 << 30), protocol.Bytes, "0|0.5 GiB|1 GiB|1.5 GiB"},
		{38e6, protocol.Duration, "0|10 ms|20 ms|30 ms|40 ms"},
		{91e9, protocol.Duration, "0|30 s|60 s|90 s|120 s"},
		{1500e9, protocol.Duration, "0|10 min|20 min|30 min"},
		{2, protocol.Count, "0|1|2"},
		{math.NaN(), protocol.Count, "0|1"},
	} {
		var labels []string
		for _, tick := range Axis(c.top, c.unit, 4) {
			labels = append(labels, tick.Label)
		}
		expect(t, strings.Join(labels, "|"), c.want)
	}
}

func TestTicksStayFewAndDistinct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		from := random.Int64N(2*hour) - hour
		span := protocol.Range{From: from, To: from + 20 + int64(math.Pow(10, 15*random.Float64()))}
		ticks := Clock{Mode: TimeMode(random.IntN(3)), Start: random.Int64N(2e18)}.Ticks(span, 8)
		if len(ticks) < 2 || len(ticks) > 9 {
			t.Fatalf("%v has %d ticks", span, len(ticks))
		}
		for i, tick := range ticks {
			if tick.At < span.From || tick.At > span.To || i > 0 && tick.Label == ticks[i-1].Label {
				t.Fatalf("%v has ticks %v", span, ticks)
			}
		}
		top := math.Pow(10, 20*random.Float64()-4)
		if axis := Axis(top, protocol.Unit(random.IntN(11)), 4); len(axis) > 5 || axis[len(axis)-1].Value < top*0.999999 {
			t.Fatalf("an axis to %g has ticks %v", top, axis)
		}
	}
}

func TestSetting(t *testing.T) {
	for value, want := range map[string]string{
		"5ms": "5 ms", "5 ms": "5 ms", "5000000 ns": "5 ms", "1500 ns": "1500 ns", "1000 ms": "1000 ms", "150/s": "150/s",
		"0 ms": "", "0": "", "": "", "off": "", "everyChunk": "",
	} {
		expect(t, Setting(value), want)
	}
}
