package tables

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const sitePath = "stackTrace.site"

// methodPaths are the keys whose value is a frame to single out in a flame graph.
var methodPaths = []string{
	sitePath, "stackTrace.topFrame", "stackTrace.appFrame", "stackTrace.ioSite", "stackTrace.waitSite", "stackTrace.throwSite",
}

// linkOf says where a row of the engine leads.
func (j *job) linkOf(t *table, groups *protocol.Groups, g *protocol.Group) (protocol.RowLink, error) {
	if t.isThreadTime() {
		return j.linkOfTime(t, groups, g), nil
	}
	eventType, err := j.rec.TypeOf(g.Longest)
	if err != nil {
		return protocol.RowLink{}, err
	}
	link := protocol.RowLink{Types: g.Types, Where: g.Where, During: t.during, Profile: t.profile, Several: g.Events > 1}
	moment := slices.IndexFunc(groups.Columns, func(c protocol.Column) bool { return c.Name == "startTime" || c.Name == "allocationTime" })
	if t.each && moment >= 0 {
		link.Where = protocol.Equals(groups.Columns[moment], g.Values[moment]) // that is enough to tell an event
	}
	if t.all {
		link.Types = nil
	}
	if groups.Filtered {
		link.Where = protocol.And(j.selection.Where, link.Where)
	}
	if store.StackField(eventType) != nil && !t.all {
		link.Example, link.Profile = &g.Longest, cmp.Or(t.profile, eventType.ModernName)
	}
	if t.each && store.DurationField(eventType) != nil && t.keep == protocol.InRange && t.profile != "leak" {
		link.Span = g.Span
	}
	for i, column := range groups.Columns {
		switch text := g.Values[i].Text; {
		case column.Name == "eventThread":
			link.ThreadName, link.Thread = text, g.Thread
		case column.Name == "thread":
			link.ThreadName = text
		case link.Method == "" && slices.Contains(methodPaths, column.Name):
			link.Method = filter.BareMethod(text)
		}
	}
	return link, nil
}

// linkOfTime leads to the flame graph of a row of thread time, if a filter or During can single it out.
func (j *job) linkOfTime(t *table, groups *protocol.Groups, g *protocol.Group) protocol.RowLink {
	link := protocol.RowLink{Profile: t.profile, Where: protocol.And(j.selection.Where, g.Where), During: t.during}
	var own protocol.During
	keys := slices.IndexFunc(t.columns, func(c column) bool { return c.measure != nil })
	spelt := 0
	for i, key := range g.Values[:keys] {
		into := map[string]*string{"entryPoint": &own.Entry, "part": &own.Part}[groups.Columns[i].Name]
		if into != nil && key.Text != "" {
			*into = key.Text
			spelt++
		}
	}
	switch {
	case keys > 0 && spelt == keys && t.where == "" && !j.selection.During.IsSet():
		link.Where, link.During = j.selection.Where, own
	case keys > 0 && g.Where == "":
		return protocol.RowLink{}
	}
	return link
}
