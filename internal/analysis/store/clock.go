package store

import (
	"math"
	"time"

	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// between returns the seconds from one chunk's start to another's, by the time of day and by ticks.
func between(earlier, later *parser.Header) (byWall, byTicks float64) {
	return later.Start.Sub(earlier.Start).Seconds(), float64(later.StartTicks-earlier.StartTicks) / float64(earlier.TicksPerSecond)
}

// follows reports whether a chunk begins at the very moment that another ended.
func follows(earlier, later *parser.Header) bool {
	return later.StartTicks > earlier.StartTicks && (later.Start.Sub(earlier.Start)-earlier.Duration).Abs() <= time.Millisecond
}

// sameClock reports whether the later chunk's ticks go on from the earlier one's.
func sameClock(earlier, later *parser.Header) bool {
	byWall, byTicks := between(earlier, later)
	return math.Abs(byWall-byTicks) <= 0.01+byWall/200 || follows(earlier, later)
}

// clockWarning says so if a JVM's ticks do not pass at the rate it declares, as
// when it takes the processor's nominal frequency for that of its counter. Times
// are not corrected: the time of day can be what is wrong, and they would no
// longer be those of the JDK's tools.
func clockWarning(earlier, later *parser.Header) string {
	byWall, byTicks := between(earlier, later)
	if !follows(earlier, later) || math.Abs(byTicks-byWall) < max(1, byWall/20) {
		return ""
	}
	return "The JVM's clock counted " + units.Duration(int64(byTicks*1e9)) + " while the time of day advanced by " + units.Duration(int64(byWall*1e9)) +
		". Durations, and times within each chunk, may be off by that factor, here and in the JDK's tools. " +
		"If it recurs, record with -XX:+UnlockExperimentalVMOptions -XX:-UseFastUnorderedTimeStamps."
}
