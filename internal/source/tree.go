package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Limits on how many files are read to find one.
const (
	mostNamesakes  = 40
	mostNeighbours = 400
)

// A Tree is all the source that the user gave. It never changes, and nil is the empty one.
type Tree struct {
	Roots []Root

	files    []entry
	byStem   map[string][]int32
	byFolder map[string][]int32 // by the last part of a folder's path
}

type entry struct {
	*File
	root string
}

// With returns the tree with one more root. One that was added before gives way to its new state,
// and another of the same name, such as a second module's "src", is told apart by a number.
func (t *Tree) With(root Root) *Tree {
	var roots []Root
	if t != nil {
		roots = slices.Clone(t.Roots)
	}
	name := root.Name
	for number := 2; ; number++ {
		i := slices.IndexFunc(roots, func(r Root) bool { return r.Name == root.Name })
		if i < 0 {
			break
		}
		if roots[i].resembles(root) {
			roots = slices.Delete(roots, i, i+1)
			break
		}
		root.Name = name + " (" + strconv.Itoa(number) + ")"
	}
	return newTree(append(roots, root))
}

// Finished returns the tree with all that a walk lists, for which it waits.
func (t *Tree) Finished(walk *Walk) *Tree {
	isWalked := func(r Root) bool { return r.Walk == walk }
	if t == nil || !slices.ContainsFunc(t.Roots, isWalked) {
		return t
	}
	root, _ := walk.Wait()
	others := &Tree{Roots: slices.DeleteFunc(slices.Clone(t.Roots), isWalked)}
	return others.With(root)
}

// IsListing reports whether more files are to come.
func (t *Tree) IsListing() bool {
	return t != nil && slices.ContainsFunc(t.Roots, func(r Root) bool { return r.Walk != nil })
}

// listed returns the tree with what list gives in the place of each walk.
func (t *Tree) listed(list func(*Walk) Root) *Tree {
	roots := slices.Clone(t.Roots)
	for i, root := range roots {
		if root.Walk != nil {
			roots[i] = list(root.Walk)
			roots[i].Name = root.Name
		}
	}
	return newTree(roots)
}

func newTree(roots []Root) *Tree {
	t := &Tree{Roots: roots, byStem: map[string][]int32{}, byFolder: map[string][]int32{}}
	for _, r := range roots {
		for i := range r.Files {
			t.index(entry{&r.Files[i], r.Name})
		}
	}
	return t
}

func (t *Tree) index(e entry) {
	id := int32(len(t.files))
	t.files = append(t.files, e)
	folder, name := e.split()
	stem, last := stemOf(name), folder[strings.LastIndexByte(folder, '/')+1:]
	t.byStem[stem] = append(t.byStem[stem], id)
	t.byFolder[last] = append(t.byFolder[last], id)
}

// split counts the root's name as a folder, as the user may have dropped a package's own.
func (e entry) split() (folder, name string) {
	slash := strings.LastIndexByte(e.Path, '/')
	if slash < 0 {
		return e.root, e.Path
	}
	return e.Path[:slash], e.Path[slash+1:]
}

// Len returns the number of source files.
func (t *Tree) Len() int {
	if t == nil {
		return 0
	}
	return len(t.files)
}

// Find returns the files that declare a class or the class around it, by their paths. Equal copies count once.
// The error is that of a likely file that could not be read, and comes only if there is no other.
func (t *Tree) Find(class string) ([]*Text, error) {
	if t == nil {
		return nil, nil
	}
	top := TopLevel(class)
	pkg, simple := splitClass(top)
	if t.IsListing() {
		return t.findWhileListing(pkg, top)
	}
	kotlinStem, isFacade := kotlinFile(simple)
	namesakes := slices.Clone(t.byStem[simple])
	if isFacade {
		namesakes = append(namesakes, t.byStem[kotlinStem]...)
	}
	if inPlace := t.inFolderOf(pkg, namesakes); len(inPlace) > 0 {
		namesakes = inPlace
	}
	found, err := t.declaring(top, namesakes[:min(len(namesakes), mostNamesakes)])
	for _, files := range t.neighbours(pkg) {
		if len(found) == 0 && err == nil {
			found, _ = t.declaring(top, files[:min(len(files), mostNeighbours)])
		}
	}
	if len(found) == 0 {
		return nil, err
	}
	return found, nil
}

func (t *Tree) findWhileListing(pkg, class string) ([]*Text, error) {
	found, _ := t.listed(func(w *Walk) Root { return w.seek(pkg) }).Find(class)
	if len(found) > 0 {
		return found, nil
	}
	return t.listed(func(w *Walk) Root {
		root, _ := w.Wait()
		return root
	}).Find(class)
}

func (t *Tree) inFolderOf(pkg string, files []int32) []int32 {
	end := "/" + strings.ReplaceAll(pkg, ".", "/")
	return slices.DeleteFunc(slices.Clone(files), func(id int32) bool {
		folder, _ := t.files[id].split()
		return !strings.HasSuffix("/"+folder, end)
	})
}

// neighbours lists the files that may hold a class which is not named like its file: first those of its package's
// folder, then the less likely. Kotlin and Scala need not have a folder for each part of a package's name.
func (t *Tree) neighbours(pkg string) [3][]int32 {
	_, last := splitClass(pkg)
	near := slices.Clone(t.byFolder[last])
	for outer, _ := splitClass(pkg); strings.Contains(outer, "."); outer, _ = splitClass(outer) {
		_, folder := splitClass(outer)
		near = append(near, t.inFolderOf(outer, t.byFolder[folder])...)
	}
	near = slices.Concat(near, t.byFolder["kotlin"], t.byFolder["scala"], t.byFolder["java"])
	var inSmallRoots []int32
	first := 0
	for _, root := range t.Roots {
		for i := 0; i < len(root.Files) && len(root.Files) <= mostNeighbours; i++ {
			inSmallRoots = append(inSmallRoots, int32(first+i))
		}
		first += len(root.Files)
	}
	return [...][]int32{t.inFolderOf(pkg, t.byFolder[last]), near, inSmallRoots}
}

func (t *Tree) declaring(class string, files []int32) (found []*Text, failure error) {
	_, simple := splitClass(class)
	kotlinStem, _ := kotlinFile(simple)
	for _, id := range files {
		e := t.files[id]
		content, err := read(e.File)
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		_, name := e.split()
		if !strings.Contains(content, simple) && stemOf(name) != kotlinStem && stemOf(name) != simple {
			continue
		}
		text := Parse(e.root, e.Path, content)
		isCopy := func(other *Text) bool { return slices.Equal(other.Lines, text.Lines) }
		if slices.Contains(text.Classes, class) && !slices.ContainsFunc(found, isCopy) {
			found = append(found, text)
		}
	}
	slices.SortFunc(found, func(a, b *Text) int { return cmp.Compare(a.Place(), b.Place()) })
	return found, failure
}
