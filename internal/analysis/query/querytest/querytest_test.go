package querytest

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
)

func TestVerifyNamesTheMistake(t *testing.T) {
	Check(t, query.MustParse(`jdk.FileRead, jdk.FileWrite where path ~ log by stackTrace.ioSite show sum(bytesRead|bytesWritten)`))
	for line, want := range map[string]string{
		"jdk.FileReed":        "no JDK or profiler has",
		"jdk.FileRead by pat": "did you mean path?",
		"jdk.FileRead show sum(bytesRead|bytesWriten)": "has no field bytesWriten",
		"jdk.FileRead show mean(path)":                 "needs numbers",
		"jdk.FileRead show count if endOfFil = true":   "Did you mean endOfFile?",
		"jdk.FileRead where duration > 4MB":            "needs a length of time",
		"jdk.FileRead show sum([weight])":              "only a profile",
	} {
		if err := Verify(t, query.MustParse(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}
