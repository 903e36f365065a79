// Package libraries tells which library a Java class belongs to, and what that library does.
package libraries

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Library is a library, or the part of one that has a role of its own.
type Library struct {
	Name string
	Role Role
}

// Catalog maps packages to libraries. It never changes, and its zero value knows no library.
type Catalog struct {
	byPrefix map[string]Library
	// originals gives the package that a shortened, shaded one stands for: "jackson" for "com.fasterxml.jackson".
	originals map[string]string
}

//go:embed catalog.txt
var catalogText string

var defaultCatalog = sync.OnceValue(func() Catalog {
	catalog, err := parse(catalogText)
	if err != nil {
		panic(err) // The file is part of the program, and a test parses it.
	}
	return catalog
})

// Default returns the catalogue that comes with jfrscope.
func Default() Catalog { return defaultCatalog() }

// Lookup finds the library of a class, such as "com.zaxxer.hikari.pool.HikariPool", by the longest known prefix.
// A shaded class belongs to the library that it was copied from, unless an agent carries it: that is the agent's cost.
func (c Catalog) Lookup(class string) (Library, bool) {
	carrier, carried := c.longestPrefix(class)
	if carrier.Role == Agent || carrier.Role == Runtime {
		return carrier, true
	}
	original := c.Unshade(class)
	if original != class {
		return c.longestPrefix(original)
	}
	return carrier, carried
}

// longestPrefix tries the class, then its outer classes, then its packages.
func (c Catalog) longestPrefix(class string) (Library, bool) {
	for end := len(class); end > 0; end = strings.LastIndexAny(class[:end], ".$") {
		library, found := c.byPrefix[class[:end]]
		if found {
			return library, true
		}
	}
	return Library{}, false
}

// parse reads the format that the head of catalog.txt describes.
func parse(text string) (Catalog, error) {
	catalog := Catalog{byPrefix: map[string]Library{}, originals: map[string]string{}}
	role := Unknown
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		var err error
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			var known bool
			role, known = parseRole(strings.Trim(line, "[]"))
			if !known {
				err = fmt.Errorf("%s is not a role", line)
			}
		default:
			err = catalog.add(line, role)
		}
		if err != nil {
			return Catalog{}, fmt.Errorf("catalogue, line %d: %w", i+1, err)
		}
	}
	return catalog, nil
}

func (c Catalog) add(line string, role Role) error {
	name, list, _ := strings.Cut(line, ":")
	prefixes := strings.Fields(list)
	if name == "" || len(prefixes) == 0 || role == Unknown {
		return fmt.Errorf("%q is not a name and its packages, under a role", line)
	}
	for _, entry := range prefixes {
		prefix, short, shortened := strings.Cut(entry, "~")
		if slices.Contains(strings.Split(prefix, "."), "") {
			return fmt.Errorf("%q is not a package or a class", entry)
		}
		other, taken := c.byPrefix[prefix]
		if taken {
			return fmt.Errorf("%s belongs to %s already", prefix, other.Name)
		}
		c.byPrefix[prefix] = Library{Name: name, Role: role}
		if shortened {
			c.originals[short] = prefix
		}
	}
	return nil
}
