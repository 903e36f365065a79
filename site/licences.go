package site

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// licences returns the licences of jfrscope, Go, and every package in the wasm.
func licences(ctx context.Context, source, goRoot string) (string, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Version}}\t{{.Dir}}\t{{$.ImportPath}}{{end}}{{end}}"
	packages, err := Go(ctx, source, "list", "-deps", "-f", format, "./wasm")
	if err != nil {
		return "", err
	}
	libraries := map[string]string{}
	for line := range strings.SplitSeq(packages, "\n") {
		fields := strings.Split(line, "\t")
		if len(fields) != 4 {
			continue
		}
		module, version, root, importPath := fields[0], fields[1], os.DirFS(fields[2]), fields[3]
		// A package may carry a licence of its own beside its module's.
		for dir := path.Join(".", strings.TrimPrefix(importPath, module)); dir != "."; dir = path.Dir(dir) {
			if text := licenceIn(root, dir); text != "" {
				libraries[path.Join(module, dir)+" "+version] = text
			}
		}
		libraries[module+" "+version] = licenceIn(root, ".")
	}

	// Some distributions of Go move its licence; the copy that it vendors is the same text.
	goLicence := licenceIn(os.DirFS(goRoot), ".")
	if goLicence == "" {
		goLicence = licenceIn(os.DirFS(filepath.Join(goRoot, "src", "vendor", "golang.org", "x", "net")), ".")
	}
	names := append([]string{"jfrscope", "Go"}, slices.Sorted(maps.Keys(libraries))...)
	libraries["jfrscope"], libraries["Go"] = licenceIn(os.DirFS(source), "."), goLicence

	var all strings.Builder
	for _, name := range names {
		if libraries[name] == "" {
			return "", fmt.Errorf("found no licence for %s, which the page contains", name)
		}
		fmt.Fprintf(&all, "%s\n%s\n\n%s\n\n\n", name, strings.Repeat("=", len(name)), libraries[name])
	}
	return all.String(), nil
}

func licenceIn(root fs.FS, dir string) string {
	files := assets{site: root}
	return strings.Trim(files.text(path.Join(dir, "[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*"))+files.text(path.Join(dir, "NOTICE*")), "\n")
}
