package ui

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
)

// An Element is a node of a document: the browser's, or a test's.
type Element interface {
	// Create returns a new element of the same document, or a text if tag is empty.
	Create(tag string) Element
	// Insert puts child before another child, or last if that is nil.
	Insert(child, before Element)
	Remove()
	SetText(text string)
	// Set removes an attribute or style whose value is empty.
	Set(channel Channel, name, value string)
	// Listen has events of a kind passed to [Tree.Dispatch] with the given id.
	Listen(kind EventKind, id int)
	ShowModal(shown bool)
	Measure() Geometry
	Do(Request)
	Paint(*paint.List)
}

// A Tree keeps the children of an element in step with the nodes it is given.
type Tree struct {
	Secrets Secrets

	root      mount
	listeners map[int]*mount
	lastID    int
	boxed     []*mount // in the order of the page
	dialogs   []*mount // mounted, and not yet shown
	spare     *paint.List
}

// A mount is a node on the page.
type mount struct {
	node      *Node
	element   Element
	children  []*mount
	id        int
	listening uint32 // a bit per EventKind
	painted   *paint.List
	version   any
}

// NewTree returns a tree that fills root.
func NewTree(root Element) *Tree {
	return &Tree{root: mount{element: root}, listeners: map[int]*mount{}, spare: new(paint.List)}
}

// Update shows a node.
func (t *Tree) Update(node *Node) {
	t.boxed = t.boxed[:0]
	t.updateChildren(&t.root, []*Node{node})
	for _, m := range t.dialogs {
		m.element.ShowModal(true)
	}
	t.dialogs = nil
}

// Measure has the page laid out, and reports whether a Box was resized or scrolled.
func (t *Tree) Measure() (changed bool) {
	for _, m := range t.boxed {
		requests := m.node.box.requests
		m.node.box.requests = nil
		for _, request := range requests {
			m.element.Do(request)
		}
	}
	for _, m := range t.boxed {
		box, now := m.node.box, m.element.Measure()
		box.Left, box.Top = now.Left, now.Top
		changed = changed || box.Geometry != now
		box.Geometry = now
	}
	return changed
}

// Paint draws the canvases. With all set, it repaints the unchanged ones too.
func (t *Tree) Paint(scale float64, metrics *paint.Metrics, all bool) {
	for _, m := range t.boxed {
		node, box, last := m.node, m.node.box, m.painted
		if all {
			m.painted, last = nil, nil
		}
		if node.draw == nil || box.Width <= 0 || box.Height <= 0 {
			continue
		}
		sameSize := last != nil && last.Width == box.Width && last.Height == box.Height && last.Scale == scale
		if sameSize && node.version != nil && node.version == m.version {
			continue
		}
		list := t.spare
		list.Reset(box.Width, box.Height, scale, metrics)
		node.draw(list)
		m.version = node.version
		if sameSize && list.Equal(last) {
			continue
		}
		m.element.Paint(list)
		m.painted, t.spare = list, last
		if last == nil {
			t.spare = new(paint.List)
		}
	}
}

// Dispatch runs the handlers that the element with an id has for an event.
func (t *Tree) Dispatch(id int, e *Event) {
	m, kind := t.listeners[id], e.Kind
	if m == nil {
		return
	}
	if kind == PointerCancel {
		kind = PointerUp
	}
	if box := m.node.box; kind == Scroll && box != nil {
		box.Geometry = m.element.Measure()
	}
	for _, h := range m.node.handlers {
		if h.kind == kind && !e.Outcome.Consumed {
			h.run(e)
		}
	}
}

// An identity says which nodes may take over each other's element.
type identity struct {
	tag, key, class string
	box             *Box
}

func (n *Node) identity() identity {
	class, _, _ := strings.Cut(n.class, " ")
	return identity{n.tag, n.key, class, n.box}
}

// isLike compares identities. It runs for each node of each frame, and most keep all their classes.
func (n *Node) isLike(other *Node) bool {
	if n.class == other.class {
		return n.box == other.box && n.tag == other.tag && n.key == other.key
	}
	return n.identity() == other.identity()
}

func (t *Tree) updateChildren(parent *mount, nodes []*Node) {
	nodes = t.Secrets.present(nodes)
	same := 0
	for same < len(nodes) && same < len(parent.children) && parent.children[same].node.isLike(nodes[same]) {
		t.update(parent.children[same], nodes[same])
		same++
	}
	old, nodes := parent.children[same:], nodes[same:]
	if len(old)+len(nodes) == 0 {
		return
	}
	parent.children = parent.children[:same:same]
	matches, kept := match(old, nodes)
	for i, m := range old {
		if !kept[i] {
			t.forget(m)
			m.element.Remove()
		}
	}
	next := 0 // the first old child that is kept and not yet in its place
	for i, node := range nodes {
		for next < len(old) && !kept[next] {
			next++
		}
		var m *mount
		if from := matches[i]; from >= 0 {
			m, kept[from] = old[from], false
		} else {
			m = &mount{node: &blank, element: parent.element.Create(node.tag)}
			if node.tag == "dialog" {
				t.dialogs = append(t.dialogs, m)
			}
		}
		t.update(m, node)
		if next == len(old) {
			parent.element.Insert(m.element, nil)
		} else if matches[i] != next {
			parent.element.Insert(m.element, old[next].element)
		}
		parent.children = append(parent.children, m)
	}
}

var blank Node

// match gives each node the index of the first free old child of its identity, or -1.
func match(old []*mount, nodes []*Node) (matches []int, kept []bool) {
	free := map[identity][]int{}
	for i, m := range old {
		id := m.node.identity()
		free[id] = append(free[id], i)
	}
	matches, kept = make([]int, len(nodes)), make([]bool, len(old))
	for i, node := range nodes {
		matches[i] = -1
		if id := node.identity(); len(free[id]) > 0 {
			matches[i], free[id] = free[id][0], free[id][1:]
			kept[matches[i]] = true
		}
	}
	return matches, kept
}

func (t *Tree) forget(m *mount) {
	delete(t.listeners, m.id)
	for _, child := range m.children {
		t.forget(child)
	}
	if m.node.tag == "dialog" {
		m.element.ShowModal(false) // gives the focus back
	}
}

func (t *Tree) update(m *mount, node *Node) {
	old := m.node
	m.node = node
	if node.box != nil {
		t.boxed = append(t.boxed, m)
	}
	if node.class != old.class {
		m.element.Set(Attribute, "class", node.class)
	}
	for _, was := range old.settings {
		if was.value != "" && find(node.settings, was.channel, was.name) == nil {
			m.element.Set(was.channel, was.name, "")
		}
	}
	for _, now := range node.settings {
		was := find(old.settings, now.channel, now.name)
		if now.channel != Property && (was == nil && now.value != "" || was != nil && was.value != now.value) {
			m.element.Set(now.channel, now.name, now.value)
		}
	}
	if old.text != "" && node.text == "" {
		m.element.SetText("")
	}
	t.updateChildren(m, node.children)
	if node.text != "" && node.text != old.text {
		m.element.SetText(node.text)
	}
	// The user changes properties too, and a select needs its options first.
	for _, now := range node.settings {
		if now.channel == Property {
			m.element.Set(Property, now.name, now.value)
		}
	}
	for _, h := range node.handlers {
		t.listen(m, h.kind)
		if h.kind == PointerUp {
			t.listen(m, PointerCancel)
		}
	}
}

func (t *Tree) listen(m *mount, kind EventKind) {
	if m.id == 0 {
		t.lastID++
		m.id, t.listeners[t.lastID] = t.lastID, m
	}
	if m.listening&(1<<kind) == 0 {
		m.listening |= 1 << kind
		m.element.Listen(kind, m.id)
	}
}
