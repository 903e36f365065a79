package source

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A browser lists some thousands of files a second, so a large project would keep the user waiting. A Walk
// lists all of it in the background, and meanwhile finds a package by going straight to it in each module.

const (
	sideBySide = 8    // folders; with more, a search would queue behind them
	plenty     = 1000 // source files, which show that a folder is a project
)

// A Folder is one that is slow to list.
type Folder struct {
	Name string
	// List may block. Its files have their names for paths.
	List func() ([]File, []*Folder, error)

	listed  sync.Once
	path    string // below the top, with a slash at its end
	files   []File
	folders []*Folder
}

// A Walk lists a Folder and all below it.
type Walk struct {
	top            *Folder
	plenty, finish chan struct{}

	mutex sync.Mutex
	root  Root
	err   error
}

// StartWalk blocks until all is listed, or until it is plain that this is a large project.
// Then the root has no files but a Walk, which goes on.
func StartWalk(top *Folder) (Root, error) {
	w := &Walk{top: top, root: Root{Name: top.Name}, plenty: make(chan struct{}, 1), finish: make(chan struct{})}
	go func() {
		var pending sync.WaitGroup
		w.visit(top, &pending, make(chan struct{}, sideBySide))
		pending.Wait()
		slices.SortFunc(w.root.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
		close(w.finish)
	}()
	select {
	case <-w.finish:
		return w.Wait()
	case <-w.plenty:
		return Root{Name: top.Name, Walk: w}, nil
	}
}

// Wait returns all that could be listed, and the first error.
func (w *Walk) Wait() (Root, error) {
	<-w.finish
	return w.root, w.err
}

func (w *Walk) visit(folder *Folder, pending *sync.WaitGroup, slots chan struct{}) {
	w.list(folder)
	for _, below := range folder.folders {
		select {
		case slots <- struct{}{}:
			pending.Go(func() {
				w.visit(below, pending, slots)
				<-slots
			})
		default:
			w.visit(below, pending, slots)
		}
	}
}

func (w *Walk) list(folder *Folder) {
	folder.listed.Do(func() {
		files, folders, err := folder.List()
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.err = cmp.Or(w.err, err)
		before := len(w.root.Files)
		for _, file := range files {
			file.Path = folder.path + file.Path
			w.root.Add(file)
		}
		folder.files = slices.Clone(w.root.Files[before:])
		folder.folders = slices.DeleteFunc(folders, func(below *Folder) bool { return SkipsFolder(below.Name) })
		for _, below := range folder.folders {
			below.path = folder.path + below.Name + "/"
		}
		if len(w.root.Files) >= plenty && w.root.IsMostlyCode() && len(w.plenty) == 0 {
			w.plenty <- struct{}{}
		}
	})
}

var (
	topPackage = regexp.MustCompile(`(^|/)(src/[^/]+/(java|kotlin|scala|groovy)/[^/]+|com|org|net|io)/$`)
	unlikely   = []string{"target", "build", "out", "resources"}
)

// seek returns the files of a package, as far as they lie where a build would put them.
func (w *Walk) seek(pkg string) Root {
	root := Root{Name: w.top.Name}
	var mutex sync.Mutex
	var pending sync.WaitGroup
	// rest is what is left of the package's path, and nil outside any package.
	var visit func(folder *Folder, rest []string)
	visit = func(folder *Folder, rest []string) {
		w.list(folder)
		mutex.Lock()
		if len(rest) == 0 {
			root.Files = append(root.Files, folder.files...)
		}
		mutex.Unlock()
		for _, below := range folder.folders {
			wanted := rest
			if rest == nil && topPackage.MatchString(below.path) {
				wanted = strings.Split(pkg, ".")
			}
			switch {
			case wanted == nil && !slices.Contains(unlikely, below.Name):
				pending.Go(func() { visit(below, nil) })
			case len(wanted) > 0 && wanted[0] == below.Name:
				pending.Go(func() { visit(below, wanted[1:]) })
			}
		}
	}
	visit(w.top, nil)
	pending.Wait()
	slices.SortFunc(root.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return root
}
