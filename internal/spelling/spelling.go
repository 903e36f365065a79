// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that is most like typed, in any case, or "" if none is close.
func Nearest(typed string, names []string) (nearest string) {
	const longest = 200 // comparing takes the product of both lengths
	if typed == "" || len(typed) > longest {
		return ""
	}
	typed = strings.ToLower(typed)
	best := longest
	for _, name := range names {
		lower := strings.ToLower(name)
		edits := levenshtein.ComputeDistance(typed, lower)
		isPart := min(len(typed), len(lower)) >= 3 && (strings.Contains(lower, typed) || strings.Contains(typed, lower))
		// Two swapped letters are two edits.
		isClose := edits <= max(2, len(lower)/3) && edits < len(lower)
		if (isPart || isClose) && edits < best {
			nearest, best = name, edits
		}
	}
	return nearest
}
