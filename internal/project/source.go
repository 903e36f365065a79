package project

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Source says where the team's source is.
type Source struct {
	Folders []string `json:"folders,omitempty"` // relative to the project file
	Link    Link     `json:"link,omitempty"`
}

// A Link is the template of an address that opens a line of source, such as
// "vscode://file/home/me/shop/src/main/java/{path}:{line}".
type Link string

// A Line is a place in source.
type Line struct {
	Path   string // below the source root: com/acme/Shop.java
	Class  string // dotted
	Method string
	Number int
}

var (
	placeholder = regexp.MustCompile(`\{[^{}]*\}`)
	// Asking for "://" rules out the schemes that hold a document, such as data:.
	linkScheme = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*)://`)
)

func (l Line) placeholders() []string {
	return []string{"{path}", l.Path, "{line}", strconv.Itoa(max(1, l.Number)), "{class}", l.Class, "{method}", l.Method}
}

// To returns the address of a line, or "" if there is no valid template.
// What comes from a recording is escaped, so it cannot lead to another place.
func (l Link) To(line Line) string {
	if l == "" || l.Check() != nil {
		return ""
	}
	pairs := line.placeholders()
	for i := 1; i < len(pairs); i += 2 {
		segments := without(strings.Split(pairs[i], "/"), func(segment string) bool { return segment == ".." })
		for j, segment := range segments {
			segments[j] = strings.ReplaceAll(url.QueryEscape(segment), "+", "%20")
		}
		pairs[i] = strings.Join(segments, "/")
	}
	return strings.NewReplacer(pairs...).Replace(string(l))
}

func (l *Link) Check() error {
	*l = Link(strings.TrimSpace(string(*l)))
	if *l == "" {
		return nil
	}
	scheme := linkScheme.FindStringSubmatch(string(*l))
	if scheme == nil || slices.Contains([]string{"javascript", "vbscript", "data", "blob"}, strings.ToLower(scheme[1])) {
		return errors.New("a link must be an address that starts like https://, vscode:// or idea://")
	}
	used := placeholder.FindAllString(string(*l), -1)
	for _, name := range used {
		if !slices.Contains(Line{}.placeholders(), name) {
			return fmt.Errorf("a link cannot hold %s: it takes {path}, {line}, {class} and {method}", name)
		}
	}
	if !slices.Contains(used, "{path}") && !slices.Contains(used, "{class}") {
		return errors.New("a link needs {path} or {class}, to say which file it opens")
	}
	return nil
}
