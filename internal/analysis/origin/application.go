package origin

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// The application is found in a sample of the stacks, so that the first picture need not wait for all.
const (
	chunksPerJVM   = 3
	stacksPerBatch = 300
)

var (
	commonEvidence = []string{
		"jdk.ExecutionSample", "jdk.NativeMethodSample", "jdk.CPUTimeSample", "profiler.WallClockSample",
		"datadog.ExecutionSample", "datadog.MethodSample", "jdk.ThreadPark", "jdk.JavaMonitorEnter", "jdk.JavaMonitorWait",
		"jdk.ThreadSleep", "jdk.SocketRead", "jdk.FileWrite", "jdk.ObjectAllocationSample", "jdk.ThreadStart",
	}
	// These can be the bulk of a file, so they are read only if it has nothing else.
	costlyEvidence = []string{
		"jdk.ObjectAllocationInNewTLAB", "jdk.ObjectAllocationOutsideTLAB", "profiler.Malloc", "jdk.JavaExceptionThrow", "jdk.ClassLoad",
	}
)

// findApplication fills in Packages and Others. Until it ends, all code that the catalogue lacks counts as a library's.
func (c *Code) findApplication(ctx context.Context, rec *store.Recording) error {
	var found []Package
	seen := map[string]int{}
	for i := range rec.Info.JVMs {
		t := tally{code: c, seen: seen, mains: map[string]int{}, served: map[string]int{}, handed: map[string]int{},
			outermost: map[string]int{}, called: map[string]int{}, callees: map[Place]Place{}}
		if err := t.gather(ctx, rec, protocol.JVMID(i+1)); err != nil {
			return err
		}
		found = append(found, t.decide()...)
	}
	for _, name := range c.corrected.Own {
		c.Packages = append(c.Packages, Package{Name: string(name), Reason: Declared})
	}
	slices.SortStableFunc(found, func(a, b Package) int { return cmp.Compare(seen[b.Name], seen[a.Name]) })
	for _, p := range found {
		own, declared := c.corrected.Owns(p.Name)
		if (own || !declared) && !c.hasPackage(p.Name) {
			c.Packages = append(c.Packages, p)
		}
	}
	for _, root := range byCount(seen) {
		if !c.hasPackage(root) {
			c.Others = append(c.Others, root)
		}
	}
	c.forget()
	return nil
}

func (c *Code) hasPackage(name string) bool {
	return slices.ContainsFunc(c.Packages, func(p Package) bool { return p.Name == name })
}

// A tally counts, for each root of packages, the stacks of one JVM in which it plays some part.
type tally struct {
	code      *Code
	stacks    int
	mains     map[string]int // by class: it has the method main
	served    map[string]int // a server hands over to it
	handed    map[string]int // some other library does
	outermost map[string]int // only the runtime is below it; catalogued libraries count here too
	called    map[string]int // other uncatalogued code calls it
	seen      map[string]int
	callees   map[Place]Place // what each lambda called first
}

func (t *tally) gather(ctx context.Context, rec *store.Recording, jvm protocol.JVMID) error {
	chunks := someChunks(rec, jvm)
	if err := t.addCommandLine(ctx, rec, chunks); err != nil {
		return err
	}
	var path []store.StackID
	visit := func(b *store.Batch) error {
		step := 1 + len(b.Start)/stacksPerBatch
		for _, row := range b.Rows {
			if int(row)%step == 0 {
				path = rec.Stacks.AppendPath(path[:0], b.StackAt(row))
				t.add(path)
			}
		}
		return nil
	}
	err := rec.Scan(ctx, store.Scope{Types: commonEvidence, Chunks: chunks, Stacks: true}, visit)
	if err != nil || t.stacks > 0 {
		return err
	}
	return rec.Scan(ctx, store.Scope{Types: costlyEvidence, Chunks: chunks, Stacks: true}, visit)
}

// someChunks returns chunks from the start, the middle and the end of a JVM's time.
func someChunks(rec *store.Recording, jvm protocol.JVMID) []*store.Chunk {
	all := slices.DeleteFunc(slices.Clone(rec.Chunks), func(c *store.Chunk) bool { return c.JVM != jvm })
	if len(all) <= chunksPerJVM {
		return all
	}
	return []*store.Chunk{all[0], all[len(all)/2], all[len(all)-1]}
}

func (t *tally) addCommandLine(ctx context.Context, rec *store.Recording, chunks []*store.Chunk) error {
	return rec.Scan(ctx, store.Scope{Types: []string{"jdk.JVMInformation"}, Chunks: chunks}, func(b *store.Batch) error {
		events, err := b.Events()
		if err != nil {
			return err
		}
		program, _, _ := strings.Cut(events.At(int(b.Rows[0])).Field("javaArguments").Text(), " ")
		class := program[strings.LastIndexAny(program, `/\`)+1:] // after a module's name
		if class != "" && !slices.Contains([]string{".jar", ".war"}, class[max(0, len(class)-4):]) {
			t.mains[class]++
		}
		return store.Stop
	})
}

// add counts one stack, given from its root.
func (t *tally) add(path []store.StackID) {
	var (
		first, receiver string // the roots of the outermost uncatalogued code, and of that after the last server
		afterServer     bool
		afterNetwork    bool
		afterLibrary    bool
		roots           []string
	)
	for i, id := range path {
		method := t.code.stacks.Node(id).Method
		f, name := t.code.frame(method), t.code.stacks.Methods[method].Name
		if f.class == "java.lang.reflect.Method" && i > 0 && rootOf(t.code.Place(path[i-1]).Class) == receiver {
			receiver = "" // it is a framework itself, which hands over by reflection
		}
		if f.Kind == Runtime {
			continue
		}
		if isLambda(name) && i+1 < len(path) {
			t.addCallee(t.code.Place(id).AnyLine(), path[i+1])
		}
		if name == "main" {
			t.mains[f.class]++
		}
		if !afterLibrary && first == "" {
			t.outermost[rootOf(f.class)]++
		}
		if f.Role != libraries.Unknown {
			afterServer = afterServer || serves(f.Role, afterNetwork)
			afterNetwork = afterNetwork || f.Role == libraries.Network
			afterLibrary = afterLibrary || first == ""
			continue
		}
		root := rootOf(f.class)
		if afterServer && receiver == "" && !passesOn(f.class, name) {
			receiver = root
		}
		first = cmp.Or(first, root)
		if !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	t.stacks += min(len(path), 1)
	if receiver != "" {
		t.served[receiver]++
	} else if first != "" && afterLibrary && !afterServer {
		t.handed[first]++
	}
	for _, root := range roots {
		t.seen[root]++
		if root != cmp.Or(receiver, first) {
			t.called[root]++
		}
	}
}

// serves reports whether a library is a server. A framework that runs right on a network library, as Quarkus does, is its own.
func serves(role libraries.Role, onNetwork bool) bool {
	return role == libraries.Server || role == libraries.Framework && onNetwork
}

func (t *tally) addCallee(lambda Place, frame store.StackID) {
	f, callee := t.code.frame(t.code.stacks.Node(frame).Method), t.code.Place(frame).AnyLine()
	if f.Role != libraries.Unknown || f.generated {
		return
	}
	first, known := t.callees[lambda]
	if !known {
		t.callees[lambda] = callee
	} else if first != callee {
		t.code.branching[lambda] = true
	}
}

// decide takes the main class's root, and those that a server hands over to. Only without any does it go by weaker signs.
func (t *tally) decide() (found []Package) {
	take := func(counts map[string]int, reason Reason) {
		private := false // a busier root was taken that is no foundation's
		for _, root := range byCount(counts) {
			// A server also calls libraries of its own, and the catalogue lacks some.
			if counts[root] > t.called[root] && t.seen[root] > 0 && (!private || !isFoundations(root)) {
				found = append(found, Package{Name: root, Reason: reason})
				private = private || !isFoundations(root)
			}
		}
	}
	var programs []Package // main classes that belong to a known library
	for _, class := range byCount(t.mains) {
		library, catalogued := t.code.catalog.Lookup(class)
		switch {
		case !catalogued:
			found = append(found, Package{Name: rootOf(class), Reason: MainClass})
		case strings.HasSuffix(class, "Application") && library.Role == libraries.Framework:
			found = append(found, Package{Name: packageOf(class), Reason: MainClass}) // a sample under a framework's name
		case !isHost(library.Role):
			programs = append(programs, Package{Name: rootOf(class), Reason: MainClass})
		}
	}
	take(t.served, HandedOver)
	if len(found) > 0 {
		return found
	}
	if programs == nil {
		programs = t.mostOutermost()
	}
	// A library that runs on its own, such as a broker, also calls some code that the catalogue lacks.
	take(t.handed, HandedOver)
	if len(found) == 0 || len(programs) > 0 && t.outermost[programs[0].Name] > 10*t.handed[found[0].Name] {
		return programs
	}
	return found
}

// mostOutermost returns the code in which most stacks begin, if that can be a program of its own.
func (t *tally) mostOutermost() []Package {
	for _, root := range byCount(t.outermost) {
		library, catalogued := t.code.catalog.Lookup(root)
		if !catalogued && t.outermost[root] > t.called[root] && t.seen[root] > 0 ||
			catalogued && !isHost(library.Role) && 3*t.outermost[root] > t.stacks {
			return []Package{{Name: root, Reason: Outermost}}
		}
	}
	return nil
}

// isHost reports whether libraries of a role run other people's code, or watch it.
func isHost(role libraries.Role) bool {
	switch role {
	case libraries.Runtime, libraries.Language, libraries.Server, libraries.Framework, libraries.Scheduler, libraries.Network,
		libraries.Agent, libraries.Metrics:
		return true
	default:
		return false
	}
}

func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}
