package main

import (
	"errors"
	"strings"
	"testing"
)

func TestEachVersionIsBuiltOnce(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	for _, c := range []struct {
		version, built, want string
		announced            bool
	}{
		{"v1.0.0", "", "", true}, // a failed build is not kept
		{"v1.0.0", "first", "first", true},
		{"v1.0.0", "again", "first", false},
		{"v1.1.0", "newer", "newer", true},
	} {
		var log strings.Builder
		page, _ := cached(c.version, &log, func() ([]byte, error) {
			if c.built == "" {
				return nil, errors.New("no compiler")
			}
			return []byte(c.built), nil
		})
		if string(page) != c.want || strings.Contains(log.String(), "building the page") != c.announced {
			t.Errorf("%+v: got %q, and the log says %q", c, page, &log)
		}
	}
}
