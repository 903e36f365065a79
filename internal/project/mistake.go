package project

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/jsonfile"
)

// A Mistake is a known way to waste time, told by the stacks that it leaves. docs/mistakes.md explains each key.
type Mistake struct {
	ID     string         `json:"id"`
	Title  string         `json:"title,omitempty"` // completes a sentence that begins with the guilty method
	Stacks []StackPattern `json:"stacks,omitempty"`
	Unless []StackPattern `json:"unless,omitempty"`
	// Direct leaves out the calls that a library makes: only the runtime may stand between the application and the pattern.
	Direct bool `json:"direct,omitempty"`
	// InLibrary lets only a library's method begin a pattern, and not the application's or the runtime's. It is for patterns with stars.
	InLibrary bool      `json:"inLibrary,omitempty"`
	Profiles  []Profile `json:"profiles,omitempty"`
	Percent   float64   `json:"percent,omitempty"` // of a profile, from which it is reported; twice as much is a warning
	Why       string    `json:"why,omitempty"`
	Fix       string    `json:"fix,omitempty"`
}

var mistakeID = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

func (m *Mistake) Check() error {
	m.ID, m.Title, m.Why, m.Fix = strings.TrimSpace(m.ID), strings.TrimSpace(m.Title), strings.TrimSpace(m.Why), strings.TrimSpace(m.Fix)
	switch {
	case m.ID == "":
		return errors.New(`a known mistake needs an "id", such as "tariff-per-call"`)
	case !mistakeID.MatchString(m.ID):
		return jsonfile.At("id", errors.New("an id is made of small letters, digits and hyphens"))
	case m.Title == "":
		return errors.New(`a known mistake needs a "title" that can follow a method's name, such as "loads the tariff on every call"`)
	case len(m.Stacks) == 0:
		return errors.New(`a known mistake needs "stacks", such as ["com.example.Tariff.load"]`)
	case m.Fix == "":
		return errors.New(`a known mistake needs a "fix"`)
	case m.Percent != 0 && (m.Percent < 1 || m.Percent > 100):
		return jsonfile.At("percent", errors.New("a percentage must be from 1 to 100: write 10 for a tenth"))
	}
	return nil
}

// A Profile is what a mistake is weighed in.
type Profile string

// The profiles.
const (
	CPU        Profile = "cpu"
	Time       Profile = "time" // of working threads, running or waiting
	Allocation Profile = "alloc"
)

func (p *Profile) Check() error {
	if !slices.Contains([]Profile{CPU, Time, Allocation}, *p) {
		return fmt.Errorf(`a mistake is weighed in "cpu", "time" or "alloc", and not in %q`, string(*p))
	}
	return nil
}

// A StackPattern is a method, such as "java.util.regex.Pattern.<init>", in which a star stands for any characters.
// In "A -> B", A must call B, with any frames between them.
type StackPattern string

// Frames returns the pattern of each frame, the outermost first.
func (p StackPattern) Frames() []string {
	frames := strings.Split(string(p), "->")
	for i := range frames {
		frames[i] = strings.TrimSpace(frames[i])
	}
	return frames
}

func (p *StackPattern) Check() error {
	for _, frame := range p.Frames() {
		switch {
		case strings.Trim(frame, "*.") == "":
			return fmt.Errorf("a frame of %q names nothing: write a class and a method, such as com.example.Tariff.load", string(*p))
		case strings.ContainsAny(frame, " \t()/:#"):
			return fmt.Errorf("%q is not a method: write it with dots, and without parameters or a line, such as com.example.Tariff.load", frame)
		case namesNoMethod(frame):
			return fmt.Errorf("%q names no method: add one, or end it in .* for all of them", frame)
		}
	}
	return nil
}

// namesNoMethod catches a bare word, and a class in a package, which would silently never match.
func namesNoMethod(frame string) bool {
	segments := strings.Split(frame, ".")
	last := segments[len(segments)-1]
	if strings.Contains(last, "*") {
		return false
	}
	return last == "" || len(segments) == 1 || !strings.Contains(frame, "*") && isLowerCase(segments[:len(segments)-1]) && last != strings.ToLower(last)
}

func isLowerCase(segments []string) bool {
	text := strings.Join(segments, "")
	return text == strings.ToLower(text) && !strings.Contains(text, "$")
}
