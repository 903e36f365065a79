package source

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
)

// slowFolder lists files by their paths, and calls wait before each folder.
func slowFolder(prefix string, files map[string]string, wait func(folder string)) *Folder {
	return &Folder{Name: path.Base(prefix), List: func() (here []File, below []*Folder, err error) {
		wait(prefix)
		var names []string
		for file, text := range files {
			rest, inside := strings.CutPrefix(file, prefix)
			name, _, deeper := strings.Cut(rest, "/")
			switch {
			case inside && deeper:
				names = append(names, name)
			case inside:
				here = append(here, InMemory(name, text))
			}
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			below = append(below, slowFolder(prefix+name+"/", files, wait))
		}
		return here, below, nil
	}}
}

func TestALargeProjectIsUsedWhileItIsListed(t *testing.T) {
	files := map[string]string{
		"shop/web/src/main/java/com/acme/Cart.java":  "package com.acme; class Cart { int a; }",
		"shop/old/src/com/acme/Cart.java":            "package com.acme; class Cart { int b; }",
		"shop/web/src/main/java/com/late/Taxes.java": "package com.acme; class Taxes {}",
	}
	for i := range plenty {
		files[fmt.Sprintf("shop/a/src/main/java/org/many/C%d.java", i)] = ""
	}
	late := make(chan struct{})
	root, err := StartWalk(slowFolder("shop/", files, func(folder string) {
		if strings.HasSuffix(folder, "/late/") {
			<-late
		}
	}))
	if err != nil || root.Walk == nil {
		t.Fatalf("got %+v, %v", root, err)
	}
	tree := (*Tree)(nil).With(root)
	if texts, err := tree.Find("com.acme.Cart"); len(texts) != 2 {
		t.Errorf("before all is listed, found %+v, %v", texts, err)
	}
	close(late)
	if texts, err := tree.Find("com.acme.Taxes"); len(texts) != 1 {
		t.Errorf("of a file outside its package's folder, found %+v, %v", texts, err)
	}
	whole := tree.Finished(root.Walk)
	if whole.Len() != len(files) || len(whole.Roots) != 1 || whole.IsListing() {
		t.Errorf("the finished tree has %d files in %d roots", whole.Len(), len(whole.Roots))
	}
}
