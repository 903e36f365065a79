package units

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Distinct writes how many different texts were found: "12", or "1,000+" where counting stopped.
func Distinct(texts protocol.Texts) string {
	if texts.More {
		return Count(int64(texts.Distinct)) + "+"
	}
	return Count(int64(texts.Distinct))
}

// RemovedAndKept lists the kinds of sensitive text that a copy's preview found, each with its count.
func RemovedAndKept(found []protocol.Texts, scrub protocol.Scrub) (removed, kept string) {
	lists := map[bool][]string{}
	for i, texts := range found {
		kind := protocol.Sensitive(i)
		if texts.Distinct > 0 {
			lists[scrub.Removes(kind)] = append(lists[scrub.Removes(kind)], kind.Title()+" ("+Distinct(texts)+")")
		}
	}
	return strings.Join(lists[true], "; "), strings.Join(lists[false], "; ")
}
