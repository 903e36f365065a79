// Package findingtext words a list of findings, for the page and for the command alike.
package findingtext

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Verdict is what a finished list without faults says. It is never a bare all-clear: it says how much was not seen.
func Verdict(list *protocol.FindingList) string {
	unseen, all := len(list.ChecksWith(protocol.CannotTell)), len(list.Checks)
	share := units.Count(int64(unseen)) + " of " + units.Plural(int64(all), "check")
	none := "No faults found"
	if hasAcceptedFault(list) {
		none = "No new faults found"
	}
	if doubts := doubtsOf(list); doubts != nil {
		return "Cannot rule out " + strings.Join(doubts, " or ") + ": " + share + " cannot tell."
	}
	if len(list.OtherJVMs) > 0 {
		none += " in this one JVM"
	}
	switch {
	case TooLittle(list):
		return "Too little was recorded to judge: " + share + " cannot tell."
	case unseen > 0:
		return none + ", but " + share + " cannot tell."
	default:
		return none + " by " + units.Plural(int64(all), "check") + "."
	}
}

// doubtsOf returns the faults of which the recording shows signs, but no proof.
func doubtsOf(list *protocol.FindingList) (doubts []string) {
	for i := range list.Findings {
		if f := &list.Findings[i]; f.Doubt != "" && !f.Accepted {
			doubts = append(doubts, f.Doubt)
		}
	}
	return doubts
}

// TooLittle reports whether most checks cannot tell.
func TooLittle(list *protocol.FindingList) bool {
	return 2*len(list.ChecksWith(protocol.CannotTell)) > len(list.Checks)
}

func hasAcceptedFault(list *protocol.FindingList) bool {
	for i := range list.Findings {
		if list.Findings[i].Accepted && list.Findings[i].Severity > protocol.Info {
			return true
		}
	}
	return false
}

// Unjudged says which JVM the list is about, if the recording has several.
func Unjudged(recording *protocol.Recording, list *protocol.FindingList) string {
	if len(recording.JVMs) == 1 {
		return ""
	}
	all := units.Plural(int64(len(recording.JVMs)), "JVM")
	return "Of " + all + ", only " + JVMName(recording, list.Selection.JVM) + " was checked."
}

// JVMName tells one of a recording's JVMs from the others.
func JVMName(recording *protocol.Recording, id protocol.JVMID) string {
	jvm := recording.JVMs[id-1]
	name := jvm.Name
	if name == "" {
		name = "JVM " + strconv.Itoa(int(id))
	}
	if jvm.PID != 0 {
		name += " (pid " + strconv.FormatInt(jvm.PID, 10) + ")"
	}
	return name
}

func titles(checks []protocol.Check) string {
	names := make([]string, len(checks))
	for i, check := range checks {
		names[i] = check.Title
	}
	return strings.Join(names, "; ")
}

// StackLine writes a line of a finding's stack, without its package if it is to be short.
func StackLine(line protocol.StackLine, short bool) string {
	if line.Method == "" {
		return "… " + units.Plural(int64(line.Skipped), "frame")
	}
	text := line.Method
	if short {
		forms := javaname.Shorter(text)
		text = forms[max(len(forms)-2, 0)]
	}
	if line.Line > 0 {
		text += ":" + strconv.Itoa(line.Line)
	}
	return text
}
