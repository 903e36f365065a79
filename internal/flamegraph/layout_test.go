package flamegraph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// parseTree reads a line per node: a space of indentation per level, then name, total and self.
func parseTree(t *testing.T, text string) *protocol.FlameTree {
	t.Helper()
	tree, path := &protocol.FlameTree{}, []int32{-1}
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		var name string
		var total, self int64
		if _, err := fmt.Sscan(line, &name, &total, &self); err != nil {
			t.Fatal(err)
		}
		depth := len(line) - len(strings.TrimLeft(line, " "))
		path = append(path[:depth+1], addNode(tree, path[depth], name, total, self))
	}
	tree.Summary = protocol.ProfileSummary{Unit: protocol.Count, Total: tree.Total[0]}
	return tree
}

func addNode(tree *protocol.FlameTree, parent int32, name string, total, self int64) int32 {
	node, depth := int32(len(tree.Parent)), int32(0)
	if parent >= 0 {
		depth = tree.Depth[parent] + 1
	}
	tree.Symbols, tree.Symbol = append(tree.Symbols, protocol.Symbol{Key: name, Name: name}), append(tree.Symbol, node)
	tree.Parent, tree.Depth, tree.Kind = append(tree.Parent, parent), append(tree.Depth, depth), append(tree.Kind, protocol.Compiled)
	tree.Total, tree.Self = append(tree.Total, total), append(tree.Self, self)
	return node
}

// sketch draws a layout by hit testing, with a letter for each of ten columns.
func sketch(l *Layout) string {
	var rows []string
	for row := range l.Rows() {
		line := []byte("..........")
		for column := range line {
			if node := l.at(row, (float64(column)+0.5)/10); node != None {
				line[column] = l.SymbolOf(node).Name[0]
			}
		}
		rows = append(rows, string(line))
	}
	return strings.Join(rows, " ")
}

const small = `
root 100 0
 a 60 10
  c 30 30
  d 10 10
 b 40 20
  e 20 20`

func TestChildrenLieUnderTheirParent(t *testing.T) {
	l := NewLayout(parseTree(t, small))
	if got, want := sketch(l), "rrrrrrrrrr aaaaaabbbb cccd..ee.."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if a := l.Find([]string{"a"}); math.Abs(l.narrowLeft[a]-0.4)+math.Abs(l.NarrowWidth[a]-0.1) > 1e-9 {
		t.Errorf("the callees of a that were left out lie at %v, %v wide", l.narrowLeft[a], l.NarrowWidth[a])
	}
	if got, want := []int{l.Hit(2, 0.45), l.Hit(2, 0.55), l.Hit(3, 0.45)}, []int{1, None, None}; !slices.Equal(got, want) {
		t.Errorf("on and around them, the pointer hits %v, want %v", got, want)
	}
	for _, outside := range [][2]float64{{-1, 0.5}, {3, 0.1}, {0, -0.01}, {0, 1}} {
		if node := l.at(int(outside[0]), outside[1]); node != None {
			t.Errorf("row and x %v hit node %d", outside, node)
		}
	}
}

func TestZoomFillsTheWidth(t *testing.T) {
	tree := parseTree(t, "root 100 0\n b 40 20\n  e 20 20")
	tree.Zoomed = 1
	if got, want := sketch(NewLayout(tree)), "rrrrrrrrrr bbbbbbbbbb eeeee....."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestComparisonShowsWhatIsGone(t *testing.T) {
	tree := parseTree(t, "root 10 0\n kept 6 6\n new 4 4\n gone 0 0")
	tree.BaseTotal, tree.BaseSelf, tree.Significant = []int64{100, 60, 0, 40}, []int64{0, 60, 0, 40}, []bool{false, false, true, true}
	tree.Summary.Scale, tree.Summary.BaseScale, tree.Summary.ScaledPer, tree.Summary.ScaledUnit = 0.1, 0.01, "of total", protocol.Fraction
	p := NewPicture(NewLayout(tree), false)
	if got, want := sketch(p.Layout), "rrrrrrrrrr kkkkkknngg"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := []paint.Color{p.color(1), p.color(2), p.color(3)}, []paint.Color{neutral, neutral.Mix(more, 1), neutral.Mix(less, 1)}; !slices.Equal(got, want) {
		t.Errorf("got the colours %v, want %v", got, want)
	}
	if got, want := []string{p.figure(1), p.figure(2), p.figure(3)}, []string{"", "+40.0 pp", "−40.0 pp"}; !slices.Equal(got, want) {
		t.Errorf("got the figures %q, want %q", got, want)
	}
}

func TestSearchStopsAtMatchesTooNarrowToShow(t *testing.T) {
	tree := parseTree(t, small)
	tree.Matches = []bool{false, false, false, true, false, true} // d and e
	tree.MatchedIn = []int64{33, 13, 0, 10, 20, 20}
	l := NewLayout(tree)
	var names []string
	for _, node := range l.Stops() {
		names = append(names, l.SymbolOf(node).Name)
	}
	if want := []string{"e", "d", "a"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
}

func randomTree(random *rand.Rand) *protocol.FlameTree {
	tree := &protocol.FlameTree{}
	var grow func(parent int32, total int64)
	grow = func(parent int32, total int64) {
		self := random.Int64N(total/4 + 1)
		node := addNode(tree, parent, fmt.Sprint(len(tree.Parent)), total, self)
		for left := total - self; left > 20 && random.IntN(8) > 0; {
			child := 1 + random.Int64N(left-1)
			grow(node, child)
			left -= child
		}
	}
	grow(-1, 5000)
	return tree
}

func TestEveryNodeIsHitWhereItIsDrawn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		l := NewLayout(randomTree(random))
		v := Viewport{Width: 1000, Height: 300, Away: random.Float64() * 200, Upward: random.IntN(2) == 0}
		for node, parent := range l.Parent {
			y := v.Top(int(l.Depth[node])) + 0.01 + random.Float64()*(RowHeight-0.02)
			if got := l.at(v.RowAt(y), l.Left[node]+l.Width[node]/2); got != node {
				t.Fatalf("the middle of node %d hits node %d", node, got)
			}
			if node > 0 && (l.Left[node] < l.Left[parent] || l.Left[node]+l.Width[node] > l.Left[parent]+l.Width[parent]+1e-9) {
				t.Fatalf("node %d sticks out of its parent", node)
			}
			if got := l.Find(l.Path(node)); got != node {
				t.Fatalf("the path of node %d leads to node %d", node, got)
			}
		}
		kept := l.Widest(10)
		for _, node := range kept[1:] {
			if !slices.Contains(kept, int(l.Parent[node])) {
				t.Fatalf("the table for screen readers has node %d without its parent", node)
			}
		}
	}
}

func drawn(p *Picture, v Viewport) (texts []string) {
	var list paint.List
	list.Reset(v.Width, v.Height, 1, &paint.Metrics{Measure: func(paint.Font, rune) float64 { return 6 }})
	p.Draw(&list, v)
	for _, label := range list.Labels() {
		texts = append(texts, label.Text)
	}
	return texts
}

func TestLabelsShortenBySteps(t *testing.T) {
	p := NewPicture(NewLayout(parseTree(t, "all 1 0\n java.util.HashMap.resize 1 1")), false)
	for width, want := range map[float64]string{
		400: "java.util.HashMap.resize 100%", 160: "java.util.HashMap.resize", 100: "HashMap.resize", 50: "resize", 34: "res…", 12: "",
	} {
		if got := strings.Join(drawn(p, Viewport{Width: width, Height: RowHeight, Away: RowHeight}), " "); got != want {
			t.Errorf("at %v px: got %q, want %q", width, got, want)
		}
	}
}

func TestAnInnerClassIsAStepOfItsOwn(t *testing.T) {
	for name, want := range map[string]string{
		"a.Map$Entry.hash": "a.Map$Entry.hash Map$Entry.hash Entry.hash hash",
		"a.B$1.run":        "a.B$1.run B$1.run run",
		"B$$Lambda.run":    "B$$Lambda.run run",
		"B.lambda$Main$0":  "B.lambda$Main$0 lambda$Main$0",
	} {
		if got := strings.Join(withInnerClass(javaname.Shorter(name)), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyRowsInViewAreDrawn(t *testing.T) {
	tree := &protocol.FlameTree{}
	for depth := range int32(2048) {
		addNode(tree, depth-1, fmt.Sprint("f", depth), 1, 0)
	}
	p := NewPicture(NewLayout(tree), false)
	for _, upward := range []bool{false, true} {
		got := drawn(p, Viewport{Width: 50, Height: 2 * RowHeight, Away: 1000.5 * RowHeight, Upward: upward})
		if want := []string{"f1000", "f1001", "f1002"}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
