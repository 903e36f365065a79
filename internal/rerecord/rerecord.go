// Package rerecord says how to record what a recording lacks, in words that work on its JDK.
//
// From JDK 17 on, a command can name the settings of events. Before that, such
// a word stops the JVM from starting, and the settings need a file.
package rerecord

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// FileName is what a plan's command calls its settings file.
const FileName = "jfrscope.jfc"

const (
	oldest          = 8
	settingsInWords = 17
)

// A Plan is how to make the next recording. The zero Plan has nothing to offer.
type Plan struct {
	Command    string   // starts a recording in a running JVM, whose process id is to replace PID
	JFC        string   // the content of FileName, if the command needs it
	JVMOptions []string // that the JVM must be started with
	NewerJDK   int      // if not zero, some of the needs cannot be met before this release

	options []string // of the recording
}

// For plans a recording that meets as many of the needs as a JVM can. An unknown JVM gets a plan that works on all.
func For(jvm protocol.JVM, needs ...protocol.Need) (plan Plan) {
	release := cmp.Or(jvm.Major, oldest)
	// Oracle's JDK 7 and 8 have a recorder of their own, with other names for events and no files of our kind.
	commercial := strings.HasPrefix(jvm.Name, "Oracle JDK") && release <= 10
	var settings []protocol.Need
	var options []string
	helps := false
	for _, need := range needs {
		since := Since(need.Event)
		switch {
		case need.JVMOption != "":
			plan.JVMOptions = appendOnce(plan.JVMOptions, need.JVMOption)
		case jvm.Major != 0 && since > max(release, oldest):
			plan.NewerJDK = max(plan.NewerJDK, since)
			continue
		case commercial && (!isInProfile(need.Event, release) || need.Setting != ""):
			plan.NewerJDK = max(plan.NewerJDK, 11)
			continue
		case need.Event == "":
			options = appendOnce(options, need.Setting+"="+need.Value)
		default:
			settings = addSettings(settings, need, release)
		}
		helps = true
	}
	if !helps {
		return plan
	}
	plan.options = []string{"settings=profile"}
	if release >= settingsInWords {
		for _, s := range settings {
			plan.options = append(plan.options, s.Event+"#"+s.Setting+"="+strings.ReplaceAll(s.Value, " ", ""))
		}
	} else if settings != nil {
		plan.options, plan.JFC = append(plan.options, "settings="+FileName), settingsFile(settings)
	}
	plan.options = append(plan.options, options...)
	plan.Command = "jcmd PID JFR.start " + strings.Join(plan.options, " ") + " duration=3m filename=next.jfr"
	if commercial {
		plan.Command = "jcmd PID VM.unlock_commercial_features && " + plan.Command
	}
	return plan
}

func appendOnce(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// addSettings adds what a need asks for beyond profile.jfc. Of two values for one setting, the first holds.
func addSettings(settings []protocol.Need, need protocol.Need, release int) []protocol.Need {
	var wanted []protocol.Need
	if !isInProfile(need.Event, release) {
		wanted = append(wanted, protocol.Need{Event: need.Event, Setting: "enabled", Value: "true"})
	}
	if need.Setting != "" && need.Setting != "enabled" && !isSetInProfile(need) && hasSetting(need.Event, need.Setting, release) {
		wanted = append(wanted, need)
	}
	for _, w := range wanted {
		if !slices.ContainsFunc(settings, func(s protocol.Need) bool { return s.Event == w.Event && s.Setting == w.Setting }) {
			settings = append(settings, w)
		}
	}
	return settings
}

var escapeXML = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;")

func settingsFile(settings []protocol.Need) string {
	slices.SortStableFunc(settings, func(a, b protocol.Need) int { return cmp.Compare(a.Event, b.Event) })
	text := `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<configuration version="2.0" label="jfrscope">` + "\n"
	for i, s := range settings {
		if i == 0 || settings[i-1].Event != s.Event {
			text += `  <event name="` + escapeXML.Replace(s.Event) + `">` + "\n"
		}
		text += `    <setting name="` + escapeXML.Replace(s.Setting) + `">` + escapeXML.Replace(s.Value) + "</setting>\n"
		if i+1 == len(settings) || settings[i+1].Event != s.Event {
			text += "  </event>\n"
		}
	}
	return text + "</configuration>\n"
}

// Advice is a plan in a sentence or two, with what is to be typed in backquotes. It is empty without needs.
func Advice(jvm protocol.JVM, needs ...protocol.Need) string {
	plan := For(jvm, needs...)
	var sentences []string
	if plan.JVMOptions != nil {
		sentences = append(sentences, "Start the JVM with `"+strings.Join(plan.JVMOptions, " ")+"`.")
	}
	if plan.JFC != "" {
		sentences = append(sentences, adviceWithFile(jvm, needs, plan))
	} else if len(plan.options) > 1 || plan.options != nil && plan.JVMOptions == nil {
		sentences = append(sentences, "Record with `"+strings.Join(plan.options, ",")+"`"+keepEnabled(jvm, needs)+".")
	}
	if plan.NewerJDK != 0 && plan.Command == "" {
		sentences = append(sentences, "That takes JDK "+strconv.Itoa(plan.NewerJDK)+" or later.")
	}
	return strings.Join(sentences, " ")
}

// keepEnabled names the events that the advice leaves to profile.jfc. The recording
// that lacks them may have had those very settings, and another that switched them off.
func keepEnabled(jvm protocol.JVM, needs []protocol.Need) string {
	const mostNamed = 3
	release := max(jvm.Major, oldest)
	var events []string
	for _, need := range needs {
		if need.Setting == "" && isInProfile(need.Event, release) && Since(need.Event) <= release {
			events = appendOnce(events, "`"+need.Event+"`")
		}
	}
	switch {
	case events == nil:
		return ""
	case len(events) > mostNamed:
		return ", and switch none of its events off"
	default:
		return ", and do not switch off " + strings.Join(events, " or ")
	}
}

func adviceWithFile(jvm protocol.JVM, needs []protocol.Need, plan Plan) string {
	var changes []string
	for _, need := range needs {
		switch {
		case For(jvm, need).JFC == "":
		case need.Setting == "" || need.Setting == "enabled":
			changes = appendOnce(changes, "enable `"+need.Event+"`")
		default:
			changes = appendOnce(changes, "set the "+need.Setting+" of `"+need.Event+"` to `"+need.Value+"`")
		}
	}
	options := strings.Join(append([]string{"settings=" + FileName}, plan.options[2:]...), ",")
	return "Copy the JDK's profile.jfc to " + FileName + ", " + strings.Join(changes, " and ") + " in it, and record with `" + options + "`."
}
