package threads

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var waitTypes = []string{
	monitorEnter, "jdk.FileRead", "jdk.FileWrite", "jdk.FileForce", "jdk.SocketRead", "jdk.SocketWrite",
	"jdk.ThreadSleep", "jdk.JavaMonitorWait", "jdk.ThreadPark",
}

// notes says what is estimated, and which waits could not have been recorded.
func (r *reader) notes() []string {
	if r.err != nil {
		return nil
	}
	var settings store.Settings
	settings, r.err = r.rec.Settings(r.ctx, r.selection)
	notes := []string{"Time between recorded waits is estimated from samples"}
	if r.rec.Count(r.selection.JVM, store.SampleTypes...) == 0 {
		notes[0] = "No samples show when threads ran"
	}
	thresholds := map[protocol.Nanos]string{} // with their spelling
	var off []string
	var highest protocol.Nanos
	throttled := false
	for _, name := range waitTypes {
		switch {
		case settings.Get(name, "enabled") == "false":
			off = append(off, strings.TrimPrefix(name, "jdk."))
		case settings.Get(name, "threshold") != "":
			thresholds[settings.Span(name, "threshold")] = units.Setting(settings.Get(name, "threshold"))
			highest = max(highest, settings.Span(name, "threshold"))
			throttled = throttled || strings.Contains(settings.Get(name, "throttle"), "/")
		}
	}
	if highest > 0 && len(thresholds) == 1 {
		notes = append(notes, "waits under "+thresholds[highest]+" are not recorded")
	} else if highest > 0 {
		notes = append(notes, "waits under "+thresholds[highest]+" may be missing")
	}
	if throttled {
		notes = append(notes, "I/O events are throttled")
	}
	if off != nil {
		notes = append(notes, "turned off: "+strings.Join(off, ", "))
	}
	return notes
}
