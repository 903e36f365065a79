package overview

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

func pending(list *protocol.FindingList) *ui.Node {
	done, all := int64(len(list.Checks)), int64(len(list.Checks)+list.Pending)
	return ui.Tag("p", "muted", "Checking… "+units.Count(done)+" of "+units.Count(all)+" done").Key("pending")
}

// verdict stands where there is no fault, with what could not be seen and how to see it.
func (v *view) verdict(list *protocol.FindingList) *ui.Node {
	if list.Faults() > 0 {
		return nil
	}
	return ui.Div("findings-clear", ui.Tag("h3", "", findingtext.Verdict(list)), v.unseen(list), v.plan(list)).Key("verdict")
}

// unseen names the checks that cannot tell, and leads to their reasons.
func (v *view) unseen(list *protocol.FindingList) *ui.Node {
	const most = 14
	checks := list.ChecksWith(protocol.CannotTell)
	node := ui.Div("findings-unseen", ui.Span("finding-label", "Not seen"))
	for _, check := range checks[:min(len(checks), most)] {
		node.Add(ui.Span("findings-tag", check.Title).Tip(check.Reason))
	}
	label := "Why"
	if len(checks) > most {
		label = units.Count(int64(len(checks)-most)) + " more, and why"
	}
	node.Add(ui.Button("link", label, func() { v.opened[protocol.CannotTell.String()] = true }))
	return ui.If(checks != nil, node)
}

// plan says how to make a recording of which more checks can tell.
func (v *view) plan(list *protocol.FindingList) *ui.Node {
	a := v.app
	plan := rerecord.For(a.Recording.JVMs[list.Selection.JVM-1], list.Needs()...)
	node := ui.Div("findings-plan")
	if plan.Command != "" {
		words := ui.El("p", "", ui.Text("To see more, record again with:"))
		if plan.JFC != "" {
			save := ui.Button("link", rerecord.FileName, func() { a.SaveAs(rerecord.FileName, "application/xml", []byte(plan.JFC)) })
			words = ui.El("p", "", ui.Text("To see more, save "), save, ui.Text(" in the JVM's working folder, and record again with:"))
		}
		node.Add(words, widget.CodeBlock(a, "the command", plan.Command))
	}
	if plan.JVMOptions != nil {
		node.Add(widget.Prose("", "The JVM must have been started with `"+strings.Join(plan.JVMOptions, " ")+"`."))
	}
	if plan.NewerJDK != 0 {
		node.Add(ui.Tag("p", "muted", "Some checks need a later JDK, up to "+strconv.Itoa(plan.NewerJDK)+"."))
	}
	return ui.If(plan.Command != "" || plan.NewerJDK != 0, node)
}

// ownAdvice words the needs of a check that the plan leaves out.
func (v *view) ownAdvice(list *protocol.FindingList, check protocol.Check) string {
	needs := slices.DeleteFunc(slices.Clone(check.Needs), func(need protocol.Need) bool { return !need.OnRequest })
	advice := rerecord.Advice(v.app.Recording.JVMs[list.Selection.JVM-1], needs...)
	return strings.TrimRight(" "+strings.ReplaceAll(advice, "`", ""), " ")
}

// checks lists every rule under its outcome.
func (v *view) checks(list *protocol.FindingList) *ui.Node {
	node := ui.Div("findings-checks", ui.Tag("h3", "findings-group", units.Plural(int64(len(list.Checks)), "check"))).Key("checks")
	for _, outcome := range []protocol.Outcome{protocol.Found, protocol.CannotTell, protocol.RuledOut} {
		checks := list.ChecksWith(outcome)
		if checks == nil {
			continue
		}
		key := outcome.String()
		open := v.opened[key]
		title := units.Count(int64(len(checks))) + " " + strings.ReplaceAll(key, "-", " ")
		toggle := ui.Button("finding-line", "", func() { v.opened[key] = !open }).State("aria-expanded", open)
		group := ui.Div("checks", toggle.Add(widget.RightIcon.Render(), ui.Span("finding-line-title", title))).Key(key)
		if open {
			var facts []string
			for _, check := range checks {
				facts = append(facts, check.Title, check.Reason+v.ownAdvice(list, check))
			}
			planIsHere := outcome == protocol.CannotTell && list.Faults() > 0
			group.Add(ui.Div("finding-more", widget.Facts(facts...), ui.If(planIsHere, v.plan(list))))
		}
		node.Add(group)
	}
	return node
}
