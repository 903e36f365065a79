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
	grown := &Tree{byStem: map[string][]int32{}, byFolder: map[string][]int32{}}
	if t != nil {
		grown.Roots = slices.Clone(t.Roots)
	}
	name := root.Name
	for number := 2; ; number++ {
		i := slices.IndexFunc(grown.Roots, func(r Root) bool { return r.Name == root.Name })
		if i < 0 {
			break
		}
		if grown.Roots[i].resembles(root) {
			grown.Roots = slices.Delete(grown.Roots, i, i+1)
			break
		}
		root.Name = name + " (" + strconv.Itoa(number) + ")"
	}
	grown.Roots = append(grown.Roots, root)
	for _, r := range grown.Roots {
		for i := range r.Files {
			grown.index(entry{&r.Files[i], r.Name})
		}
	}
	return grown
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

func (t *Tree) inFolderOf(pkg string, files []int32) []int32 {
	end := "/" + strings.ReplaceAll(pkg, ".", "/")
	return slices.DeleteFunc(slices.Clone(files), func(id int32) bool {
		folder, _ := t.files[id].split()
		return !strings.HasSuffix("/"+folder, end)
	})
}

// neighbours lists the files that may hold a class which is not named like its file: first those of its package's
// folder, then the less likely. Kotlin and Scala leave out the folders that all packages of a project share.
func (t *Tree) neighbours(pkg string) [2][]int32 {
	_, last := splitClass(pkg)
	others := slices.Concat(t.byFolder[last], t.byFolder["kotlin"], t.byFolder["scala"], t.byFolder["java"])
	if len(t.files) <= mostNeighbours {
		others = others[:0]
		for id := range t.files {
			others = append(others, int32(id))
		}
	}
	return [...][]int32{t.inFolderOf(pkg, t.byFolder[last]), others}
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
