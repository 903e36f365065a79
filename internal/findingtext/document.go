package findingtext

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/document"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Document words a list for a ticket or a terminal, with times as the clock writes them.
func Document(recording *protocol.Recording, clock units.Clock, list *protocol.FindingList) document.Document {
	var d document.Document
	d.Heading(1, document.Text("Findings in "+recording.Name))
	d.Paragraph(document.Muted(about(recording, clock, list)))
	if list.Faults() == 0 {
		d.Paragraph(document.Strong(Verdict(list)))
	}
	for _, card := range list.Cards() {
		addCard(&d, clock, card)
	}
	addChecks(&d, recording.JVMs[list.Selection.JVM-1], list)
	return d
}

func about(recording *protocol.Recording, clock units.Clock, list *protocol.FindingList) string {
	text := JVMName(recording, list.Selection.JVM) + ", recorded " + clock.Date(0) + " for " + units.Duration(recording.Duration) + "."
	if !list.Selection.Range.IsAll() {
		text += " Only " + clock.Range(list.Selection.Range) + " was checked."
	}
	if list.Selection.HasThreads() {
		text += " Checks on threads looked only at the selected ones."
	}
	return strings.TrimSpace(text + " " + Unjudged(recording, list))
}

func addCard(d *document.Document, clock units.Clock, card protocol.Card) {
	f := card.Cause
	d.Heading(3, document.Badge(f.Severity), document.Text(f.Title))
	facts := []string{"Throughout"}
	if !f.Range.IsAll() {
		facts[0] = "At " + clock.Range(f.Range)
	}
	if f.Cost.Label != "" {
		facts = append(facts, f.Cost.Label)
	}
	if f.Accepted {
		facts = append(facts, strings.TrimSuffix("accepted: "+f.AcceptedReason, ": "))
	}
	d.Paragraph(document.Muted(strings.Join(facts, " · ")))
	d.Paragraph(document.Text(f.Detail))
	if f.Stack != nil {
		lines := make([]string, len(f.Stack))
		for i, line := range f.Stack {
			lines[i] = StackLine(line, false)
		}
		d.Add(document.Stack(lines))
	}
	d.Paragraph(document.Strong("Fix:"), document.Text(" "+f.Advice))
	var symptoms document.List
	for _, symptom := range card.Symptoms {
		symptoms = append(symptoms, document.Paragraph{document.Text(symptom.Title)})
	}
	if symptoms != nil {
		d.Paragraph(document.Text("It also shows as:"))
		d.Add(symptoms)
	}
}

func addChecks(d *document.Document, jvm protocol.JVM, list *protocol.FindingList) {
	d.Heading(2, document.Text("Checks"))
	if ruledOut := list.ChecksWith(protocol.RuledOut); ruledOut != nil {
		d.Paragraph(document.Strong("Ruled out:"), document.Text(" "+titles(ruledOut)+"."))
	}
	if unseen := list.ChecksWith(protocol.CannotTell); unseen != nil {
		d.Paragraph(document.Strong("Cannot tell:"), document.Text(" "+titles(unseen)+"."))
	}
	plan := rerecord.For(jvm, list.Needs()...)
	if plan.JVMOptions != nil {
		d.Paragraph(document.Text("To see more next time, start the JVM with "), document.Code(strings.Join(plan.JVMOptions, " ")), document.Text("."))
	}
	if plan.JFC != "" {
		d.Paragraph(document.Text("Save this as "), document.Code(rerecord.FileName), document.Text(" in the JVM's working folder:"))
		d.Add(document.CodeBlock(plan.JFC))
	}
	if plan.Command != "" {
		d.Paragraph(document.Text("To see more, record again with:"))
		d.Add(document.CodeBlock(plan.Command))
	}
	if plan.NewerJDK != 0 {
		d.Paragraph(document.Muted("Some checks need a later JDK, up to " + strconv.Itoa(plan.NewerJDK) + "."))
	}
}
