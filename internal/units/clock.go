package units

import (
	"strconv"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A TimeMode is a way to write moments.
type TimeMode uint8

// The modes.
const (
	SinceStart TimeMode = iota
	Local
	UTC
)

// A Clock writes the moments of one recording. The zero Clock counts from the
// recording's start.
type Clock struct {
	Mode   TimeMode
	Start  int64          // Unix nanoseconds of moment zero
	Offset protocol.Nanos // of local time from UTC
	Length protocol.Nanos // of the recording, so that all the moments in a column have one shape
}

const (
	second = protocol.Nanos(time.Second)
	minute = protocol.Nanos(time.Minute)
	hour   = protocol.Nanos(time.Hour)
	day    = 24 * hour
)

func (c Clock) offset() protocol.Nanos {
	if c.Mode == UTC {
		return 0
	}
	return c.Offset
}

func (c Clock) wall(at protocol.Nanos) time.Time {
	return time.Unix(0, c.Start).Add(time.Duration(at)).Add(time.Duration(c.offset())).UTC()
}

// Zone names the zone of wall-clock times: "UTC" or "UTC+01:00".
func (c Clock) Zone() string {
	offset, sign := c.offset(), "+"
	if offset == 0 {
		return "UTC"
	}
	if offset < 0 {
		offset, sign = -offset, "-"
	}
	return "UTC" + sign + padded(uint64(offset/hour), 2) + ":" + padded(uint64(offset%hour/minute), 2)
}

// Date writes a moment as a date and time to the second, in every mode.
func (c Clock) Date(at protocol.Nanos) string {
	return c.wall(at).Format(time.DateTime) + " " + c.Zone()
}

// Time writes a moment to the millisecond: "6.042 s", "12:06.042" or "14:03:22.120".
// A recording of over a day has "5 d 03:04:05.000" or "Jan 2 14:03:22.120".
func (c Clock) Time(at protocol.Nanos) string { return c.moment(at, 3, max(at, -at, c.Length)) }

// TimeWithin writes a moment with the digits that tell apart moments a resolution apart.
func (c Clock) TimeWithin(at, resolution protocol.Nanos) string {
	return c.moment(at, digitsFor(resolution), at)
}

// ExactTime writes a moment to the nanosecond, on a wall clock with its date and zone.
func (c Clock) ExactTime(at protocol.Nanos) string {
	if c.Mode == SinceStart {
		return elapsed(at, 9, 0)
	}
	return c.wall(at).Format("2006-01-02 15:04:05.000000000") + " " + c.Zone()
}

// Range writes both ends of r, with the digits that its length needs: "6.0–9.0 s".
func (c Clock) Range(r protocol.Range) string {
	digits, reach := digitsFor(r.Length()/30), max(r.To, -r.From)
	return strings.TrimSuffix(c.moment(r.From, digits, reach), " s") + "–" + c.moment(r.To, digits, reach)
}

// digitsFor returns how many decimals of a second it takes to show a step of resolution.
func digitsFor(resolution protocol.Nanos) (digits int) {
	for size := second; size > resolution && digits < 9; size /= 10 {
		digits++
	}
	return digits
}

// moment cuts at to some decimals. Moments of the same reach have the same shape.
func (c Clock) moment(at protocol.Nanos, digits int, reach protocol.Nanos) string {
	if c.Mode == SinceStart {
		return elapsed(at, digits, max(reach, -reach))
	}
	wall, layout := c.wall(at), time.TimeOnly
	if c.Length >= day {
		layout = "Jan 2 " + layout
	}
	return wall.Format(layout) + fraction(uint64(wall.Nanosecond()), digits)
}

func elapsed(at protocol.Nanos, digits int, reach protocol.Nanos) string {
	size, sign := uint64(at), ""
	if at < 0 {
		size, sign = -size, "-"
	}
	seconds, tail := size/1e9, fraction(size%1e9, digits)
	if seconds == 0 && strings.Trim(tail, ".0") == "" {
		sign = ""
	}
	switch {
	case reach >= day:
		timeOfDay := padded(seconds/3600%24, 2) + ":" + padded(seconds/60%60, 2) + ":" + padded(seconds%60, 2)
		return sign + padded(seconds/86400, 1) + " d " + timeOfDay + tail
	case reach >= hour:
		return sign + padded(seconds/3600, 1) + ":" + padded(seconds/60%60, 2) + ":" + padded(seconds%60, 2) + tail
	case reach >= 100*second:
		return sign + padded(seconds/60, 1) + ":" + padded(seconds%60, 2) + tail
	default:
		return sign + padded(seconds, 1) + tail + " s"
	}
}

func fraction(nanos uint64, digits int) string {
	if digits == 0 {
		return ""
	}
	return "." + padded(nanos, 9)[:digits]
}

func padded(n uint64, width int) string {
	text := strconv.FormatUint(n, 10)
	return strings.Repeat("0", max(0, width-len(text))) + text
}
