package flamegraph

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// The colours are defined in site/css/flame.css.
const (
	ink        paint.Color = "var(--flame-ink)"
	softInk    paint.Color = "var(--flame-soft-ink)"
	neutral    paint.Color = "var(--flame-neutral)"
	platform   paint.Color = "var(--flame-platform)"
	native     paint.Color = "var(--flame-library)"
	marker     paint.Color = "var(--flame-marker)"
	thread     paint.Color = "var(--flame-thread)"
	leaf       paint.Color = "var(--flame-leaf)"
	narrow     paint.Color = "var(--flame-narrow)"
	MatchColor paint.Color = "var(--flame-match)"
	more       paint.Color = "var(--flame-more)"
	less       paint.Color = "var(--flame-less)"

	packageColors = 10
)

var tinges = [...]paint.Color{platform, paint.Background, "var(--flame-2)", "var(--flame-4)", "var(--flame-5)"}

// A Swatch is a colour and what it means.
type Swatch struct {
	Color paint.Color
	Label string
}

// Kinds has the colour and the name of each kind of frame.
var Kinds = [protocol.FrameKinds]Swatch{
	protocol.UnknownFrame: {neutral, "Unknown"},
	protocol.Interpreted:  {"var(--flame-interpreted)", "Interpreted"},
	protocol.Compiled:     {"var(--flame-compiled)", "Compiled"},
	protocol.Inlined:      {"var(--flame-inlined)", "Inlined"},
	protocol.Native:       {"var(--flame-native)", "Native"},
	protocol.CPlusPlus:    {"var(--flame-cpp)", "C++"},
	protocol.Kernel:       {"var(--flame-kernel)", "Kernel"},
}

// States has the colour and the name of each state of a thread, and of a span. The colours are in site/css/base.css.
var States = [...]Swatch{
	protocol.GCPause:         {paint.GC, "GC pause"},
	protocol.Safepoint:       {"var(--state-safepoint)", "Safepoint"},
	protocol.AllocationStall: {"var(--state-stall)", "Allocation stall"},
	protocol.Blocked:         {"var(--state-blocked)", "Lock"},
	protocol.PoolWait:        {"var(--state-pool)", "Pool"},
	protocol.FileIO:          {"var(--state-file)", "File I/O"},
	protocol.SocketIO:        {"var(--state-socket)", "Network"},
	protocol.Sleeping:        {"var(--state-sleeping)", "Sleeping"},
	protocol.Waiting:         {"var(--state-waiting)", "Other wait"},
	protocol.OtherThreads:    {"var(--state-parked)", "Other threads"},
	protocol.Running:         {"var(--state-running)", "Running"},
	protocol.InNative:        {"var(--state-native)", "Native code"},
	protocol.Idle:            {"var(--state-idle)", "Idle"},
	protocol.Unexplained:     {"var(--state-unknown)", "Unexplained"},
	protocol.Span:            {"var(--state-span)", "Span"},
}

// SymbolSwatch returns the colour of a symbol's package. It depends on nothing
// but the name, so a package has it in every graph and recording.
func SymbolSwatch(symbol protocol.Symbol) Swatch {
	switch symbol.Class {
	case protocol.PlatformCode:
		return Swatch{platform, "JDK"}
	case protocol.NativeCode:
		return Swatch{native, "Native"}
	case protocol.Marker:
		return Swatch{marker, ""}
	case protocol.ThreadRoot:
		return Swatch{thread, "Thread"}
	case protocol.GroupRoot:
		return Swatch{thread, "Group"}
	case protocol.LibraryRun:
		return Swatch{platform, "Libraries and the JDK"}
	case protocol.StateLeaf:
		state := States[min(int(symbol.State), len(States)-1)]
		return Swatch{state.Color.Mix(paint.Background, 0.2), state.Label} // for the sake of the label's ink
	case protocol.LeafValue:
		return Swatch{leaf, "Leaf"}
	default:
		name := symbol.Package
		if name == "" { // its outer class stands in
			name = symbol.Name[:strings.IndexAny(symbol.Name+".", ".$")]
		}
		return Swatch{hue(name), name}
	}
}

func hue(name string) paint.Color {
	return paint.Color("var(--flame-" + strconv.Itoa(hash(name)%packageColors) + ")")
}

func hash(text string) int {
	sum := uint32(2166136261)
	for i := range len(text) {
		sum = (sum ^ uint32(text[i])) * 16777619
	}
	return int(sum >> 16)
}

// A palette colours the nodes of one layout.
type palette struct {
	*Layout
	ByKind   bool
	bySymbol []paint.Color // filled as symbols are drawn
	changes  [2][changeSteps]paint.Color
	Legend   []Swatch
}

const changeSteps = 8

func newPalette(l *Layout, byKind bool) *palette {
	p := &palette{Layout: l, ByKind: byKind, bySymbol: make([]paint.Color, len(l.Symbols))}
	switch {
	case len(l.BaseTotal) > 0:
		for step := range changeSteps {
			strength := 0.3 + 0.7*float64(step)/(changeSteps-1)
			p.changes[0][step], p.changes[1][step] = neutral.Mix(less, strength), neutral.Mix(more, strength)
		}
		p.Legend = []Swatch{{more, "More than in the baseline"}, {less, "Less"}, {neutral, "Within noise"}}
	case byKind:
		for kind, swatch := range Kinds {
			if kind > 0 && slices.Contains(l.Kind, protocol.FrameKind(kind)) {
				p.Legend = append(p.Legend, swatch)
			}
		}
	default:
		p.Legend = p.largestPackages()
	}
	if len(l.Restored) > 0 {
		p.Legend = slices.Insert(p.Legend, 0, Swatch{softInk, "Dashed: callers inferred"})
	}
	return p
}

func (p *palette) color(node int) paint.Color {
	switch symbol := p.Symbol[node]; {
	case p.matches(node):
		return MatchColor
	case len(p.BaseTotal) > 0:
		return p.changeColor(node)
	case node == 0:
		return neutral
	case p.ByKind && p.Symbols[symbol].IsCode():
		return Kinds[p.Kind[node]].Color
	default:
		if p.bySymbol[symbol] == "" {
			p.bySymbol[symbol] = Shaded(p.Symbols[symbol])
		}
		return p.bySymbol[symbol]
	}
}

// Shaded varies a package's colour a little by class, so that a graph of one package has a shape.
// The JDK's packages differ by a cool tinge, which keeps them apart from native code.
func Shaded(symbol protocol.Symbol) paint.Color {
	switch {
	case symbol.Class == protocol.PlatformCode:
		return platform.Mix(tinges[hash(symbol.Package)%len(tinges)], 0.16)
	case symbol.Class == protocol.LibraryRun:
		return platform.Mix(tinges[hash(symbol.Name)%len(tinges)], 0.16)
	case !symbol.IsCode():
		return SymbolSwatch(symbol).Color
	}
	class := symbol.Name[:max(strings.LastIndexByte(symbol.Name, '.'), 0)]
	return SymbolSwatch(symbol).Color.Mix(paint.Background, 0.12*float64(hash(class)%3))
}

func (p *palette) changeColor(node int) paint.Color {
	figures := Figures{&p.Summary}
	now, before := figures.Now(p.Total[node]), figures.Before(p.BaseTotal[node])
	if !p.Significant[node] || now == before {
		return neutral
	}
	step := int(math.Abs(now-before) / max(now, before) * (changeSteps - 1))
	if now > before {
		return p.changes[1][step]
	}
	return p.changes[0][step]
}

// largestPackages returns the colours that cover most of the graph.
func (p *palette) largestPackages() (legend []Swatch) {
	const most = 8
	bySymbol := make([]float64, len(p.Symbols))
	for node := 1; node < len(p.Width); node++ {
		bySymbol[p.Symbol[node]] += p.Width[node]
	}
	area := map[string]float64{}
	for symbol, covered := range bySymbol {
		if swatch := SymbolSwatch(p.Symbols[symbol]); covered > 0 && swatch.Label != "" {
			if area[swatch.Label] == 0 {
				legend = append(legend, swatch)
			}
			area[swatch.Label] += covered
		}
	}
	sort.SliceStable(legend, func(i, j int) bool { return area[legend[i].Label] > area[legend[j].Label] })
	return legend[:min(len(legend), most)]
}
