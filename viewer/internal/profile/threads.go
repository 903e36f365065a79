package profile

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A threadDialog lists the pools and threads of the profile on show, and selects the one that is clicked.
type threadDialog struct {
	*view
	text    string
	threads app.Query[protocol.ProfileThreadList]
}

func (v *view) openThreads() {
	v.app.OpenDialog("Profile only some threads", "profile-picker", (&threadDialog{view: v}).render)
}

func (d *threadDialog) question() protocol.ProfileThreads {
	spec := protocol.ProfileSpec{Selection: d.app.Selection, Kind: d.Kind, Weight: d.Weight, Idle: d.Idle}
	return protocol.ProfileThreads{Spec: spec, Search: d.text}
}

func (d *threadDialog) render() *ui.Node {
	a := d.app
	var list *ui.Node
	answer := d.threads.Ask(a, d.question())
	if answer != nil {
		list = ui.El("ul", "shares").Label("Threads")
		for _, pool := range answer.Pools {
			d.addPool(list, pool, answer.Total)
		}
		if len(answer.Pools) == 0 {
			list = ui.Tag("p", "muted", "No such thread has a part in this profile.")
		}
	}
	field := widget.Field("Find a thread", &d.text).On(ui.KeyDown, func(e *ui.Event) {
		if e.Key == "Enter" && answer != nil && len(answer.Pools) > 0 && !d.threads.Busy() {
			e.Consume()
			d.selectPool(answer.Pools[0])
		}
	})
	all := ui.Button("button", "All threads", func() { d.choose("", nil) })
	return ui.Div("picker", field, ui.Div("picker-list", d.threads.Show(list)),
		ui.Div("dialog-actions", all, ui.Button("button", "Cancel", a.CloseDialog)))
}

func (d *threadDialog) addPool(list *ui.Node, pool protocol.ProfilePool, total int64) {
	item := func(class, name, note string, weight int64, click func()) {
		button := ui.Button(class, "", click).Add(ui.Span("share-label", name), ui.Span("muted", note)).Tip(name)
		list.Add(ui.El("li", "", shareBar(button, weight, total)))
	}
	class := "share"
	if pool.Count > 1 {
		item(class, pool.Name, units.Plural(int64(pool.Count), "thread"), pool.Weight, func() { d.selectPool(pool) })
		class = "share indented"
	}
	for _, thread := range pool.Threads {
		item(class, thread.Name, "", thread.Weight, func() { d.choose(thread.Name, []protocol.ThreadID{thread.ID}) })
	}
}

func (d *threadDialog) selectPool(pool protocol.ProfilePool) {
	question, label := d.question(), pool.Name
	question.WholePool = pool.Name
	switch {
	case pool.Count == 1:
		label = pool.Threads[0].Name
	case d.text != "":
		label = units.Count(int64(pool.Count)) + " of " + pool.Name
	}
	app.AskOnce(d.app, question, func(list *protocol.ProfileThreadList) {
		var ids []protocol.ThreadID
		for _, found := range list.Pools {
			for i := 0; i < len(found.Threads) && found.Name == pool.Name; i++ {
				ids = append(ids, found.Threads[i].ID)
			}
		}
		d.choose(label, ids)
	})
}

func (d *threadDialog) choose(label string, ids []protocol.ThreadID) {
	d.app.SelectThreads(label, ids, nil)
	d.app.CloseDialog()
}
