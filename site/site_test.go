package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"regexp"
	"strings"
	"testing"
)

var testProgram = program{wasm: []byte(wasmHeader), runtime: "// runtime\r\nlet go;", licences: "free"}

func between(page []byte, start, end string) string {
	_, rest, _ := strings.Cut(string(page), start)
	inside, _, _ := strings.Cut(rest, end)
	return inside
}

func TestPolicyAllowsExactlyWhatThePageRuns(t *testing.T) {
	page, err := pack(os.DirFS("."), testProgram, Options{Version: "v1"})
	if err != nil {
		t.Fatal(err)
	}
	policy := between(page, `http-equiv="Content-Security-Policy" content="`, `"`)
	for _, inline := range regexp.MustCompile(`(?s)<(?:style|script|script id="[^"]*")>(.*?)</(?:style|script)>`).FindAllSubmatch(page, -1) {
		sum := sha256.Sum256(inline[1])
		policy = strings.Replace(policy, "sha256-"+base64.StdEncoding.EncodeToString(sum[:]), "hash", 1)
	}
	const want = "default-src 'none'; script-src 'hash' 'hash' 'hash' 'wasm-unsafe-eval'; worker-src blob:; " +
		"style-src 'hash'; img-src data: blob:; base-uri 'none'; form-action 'none'"
	if policy != want {
		t.Errorf("the policy is\n%s, want\n%s", policy, want)
	}
	if bytes.Contains(page, []byte("\r")) {
		t.Error("a browser would drop the carriage returns, and then find another hash")
	}
}

func TestTextThatWouldEndItsElementIsRefused(t *testing.T) {
	if _, err := pack(os.DirFS("."), program{wasm: testProgram.wasm, licences: "ends with </SCRIPT>"}, Options{}); err == nil || !strings.Contains(err.Error(), "licences") {
		t.Errorf("got %v", err)
	}
}
