package project

import (
	"fmt"

	"github.com/jfrscope/jfrscope/internal/jsonfile"
)

// MaxSize is more than any project file needs. Read at most one byte more before calling Parse.
const MaxSize = 4 << 20

// Parse reads a project file. An error starts with the given name, the line and the column.
func Parse(name string, data []byte) (Project, error) {
	var p Project
	if len(data) > MaxSize {
		return p, fmt.Errorf("%s is larger than %d MiB, so it is no project file", name, MaxSize>>20)
	}
	if err := jsonfile.Decode(name, data, Version, &p); err != nil {
		return Project{}, err
	}
	return p, nil
}
