package filter

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// This file reads moments and lengths of time in the ways that package units writes them.

var (
	zonePattern = regexp.MustCompile(`(?i)^(?:UTC|GMT|Z|(?:UTC|GMT)?([+-]\d\d):?(\d\d))$`)
	// The groups are the sign, days, hours, minutes, seconds and their fraction.
	elapsedPattern  = regexp.MustCompile(`^([-−]?)(?:(\d{1,5}) ?d )?(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d)(\.\d{1,9})?$`)
	twoUnitsPattern = regexp.MustCompile(`^([\d,]+ ?[a-z]+) ?([\d.]+ ?[a-zµμ]+)$`)
	wallLayouts     = []string{time.DateTime, "2006-01-02 15:04", "Jan 2 15:04:05", "Jan 2 15:04", time.TimeOnly, "15:04"}
)

func isZone(word string) bool { return zonePattern.MatchString(word) }

func isMonth(word string) bool {
	_, err := time.Parse("Jan", word)
	return err == nil
}

// ParseMoment reads a moment of a recording as a filter does: "6s", "1:30", "14:03:22 UTC" or "2025-01-31T14:00:00Z".
func ParseMoment(recording *protocol.Recording, text string) (protocol.Nanos, error) {
	n, ok := parseNumber(strings.TrimFunc(text, protocol.IsBlank), protocol.Instant, recording)
	_, isElapsed := parseElapsed(strings.TrimFunc(text, protocol.IsBlank))
	if !ok && isElapsed {
		return 0, fmt.Errorf("%q is past the end of the recording, which lasts %s. A time of day needs its zone, as in 14:03:22 UTC+01:00",
			text, units.Duration(recording.Duration))
	}
	if !ok || n.whole > math.MaxInt64 {
		_, expected := scalesOf(protocol.Instant)
		return 0, fmt.Errorf("cannot read %q: write %s", text, expected)
	}
	if n.negative {
		return -int64(n.whole), nil
	}
	return int64(n.whole), nil
}

// parseTime reads the spellings of a time that are more than a number and a unit.
func parseTime(text string, unit protocol.Unit, recording *protocol.Recording) (nanos protocol.Nanos, ok bool) {
	if parts := twoUnitsPattern.FindStringSubmatch(text); parts != nil {
		large, okLarge := parseNumber(parts[1], protocol.Duration, recording)
		small, okSmall := parseNumber(parts[2], protocol.Duration, recording)
		return int64(large.whole + small.whole), okLarge && okSmall && large.float+small.float < math.MaxInt64
	}
	if at, ok := parseWallClock(text, recording); ok && unit == protocol.Instant {
		return int64(at.Sub(time.Unix(0, recording.Start))), true
	}
	nanos, ok = parseElapsed(text)
	// Far past the recording's end, 14:03:22 is surely a time of day, which needs its zone.
	const slack = protocol.Nanos(time.Minute)
	return nanos, ok && (unit == protocol.Duration || nanos <= recording.Duration+slack)
}

func parseElapsed(text string) (nanos protocol.Nanos, ok bool) {
	parts := elapsedPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	days, _ := strconv.Atoi(parts[2])
	span, err := time.ParseDuration(strconv.Itoa(24*days) + "h0" + parts[3] + "h" + parts[4] + "m" + parts[5] + parts[6] + "s")
	if parts[1] != "" {
		span = -span
	}
	return protocol.Nanos(span), err == nil
}

// parseWallClock takes a date or a year that is left out to be the one nearest to the recording.
func parseWallClock(text string, recording *protocol.Recording) (time.Time, bool) {
	if at, err := time.Parse(time.RFC3339Nano, strings.Replace(text, " ", "T", 1)); err == nil {
		return at, true
	}
	space := strings.LastIndexByte(text, ' ')
	zone := zonePattern.FindStringSubmatch(text[space+1:])
	if space < 0 || zone == nil {
		return time.Time{}, false
	}
	offset, _ := time.ParseDuration(zone[1] + "h" + zone[2] + "m")
	location := time.FixedZone("", int(offset.Seconds()))
	middle := time.Unix(0, recording.Start+recording.Duration/2).In(location)
	for _, layout := range wallLayouts {
		at, err := time.ParseInLocation(layout, text[:space], location)
		switch {
		case err != nil:
		case strings.HasPrefix(layout, "2006"):
			return at, true
		case strings.HasPrefix(layout, "Jan"):
			return nearestTo(middle, func(step int) time.Time { return at.AddDate(middle.Year()+step, 0, 0) }), true
		default:
			return nearestTo(middle, func(step int) time.Time { return at.AddDate(middle.Year(), int(middle.Month())-1, middle.Day()-1+step) }), true
		}
	}
	return time.Time{}, false
}

func nearestTo(target time.Time, candidate func(step int) time.Time) time.Time {
	return slices.MinFunc([]time.Time{candidate(-1), candidate(0), candidate(1)}, func(a, b time.Time) int {
		return int(max(min(a.Sub(target).Abs()-b.Sub(target).Abs(), 1), -1))
	})
}

// withZone puts a zone after each time of day that lacks one. Only the page knows which zone the user sees.
func (f *Filter) withZone(text, zone string) string {
	var values []token
	f.root.walk(func(n *node) {
		_, isWallClock := parseWallClock(n.value.text+" "+zone, &f.rec.Info)
		if n.op != "search" && isWallClock && f.isInstant(n.field.text) {
			values = append(values, n.value)
		}
	})
	for _, value := range slices.Backward(values) {
		spelt := value.text + " " + zone
		if value.kind == stringToken {
			spelt = protocol.Quote(spelt)
		}
		text = text[:value.from] + spelt + text[value.to:]
	}
	return text
}

func (f *Filter) isInstant(text string) bool {
	path := NewPath(f.rec, text)
	for _, t := range Types(f.rec) {
		if field := path.In(t); field != nil {
			return field.Unit == protocol.Instant
		}
	}
	return false
}
