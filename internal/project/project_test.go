package project

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/jfrscope/jfrscope/internal/jsonfile"
)

// The sample of a version stays as it is: files like it are in users' repositories.
func sample(t testing.TB) ([]byte, Project) {
	data, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	p, err := Parse(FileName, data)
	if err != nil {
		t.Fatal(err)
	}
	return data, p
}

func TestVersion1IsReadAndSavedUnchanged(t *testing.T) {
	data, p := sample(t)
	if saved := p.Format(); !bytes.Equal(saved, data) {
		t.Errorf("saved as\n%s", saved)
	}
	for class, want := range map[string][2]bool{
		"com.acme.shop.Cart": {true, true}, "com.acme.platform.Http$1": {false, true}, "com.acmecorp.Cart": {false, false},
	} {
		if own, said := p.Packages.Owns(class); [2]bool{own, said} != want {
			t.Errorf("%s: own %v, said %v", class, own, said)
		}
	}
	for finding, want := range map[[2]string]bool{
		{"explicit-gc", "any.Caller"}: true, {"lock-contention", "com.acme.shop.Ledger"}: true, {"lock-contention", "Other"}: false,
	} {
		if _, got := p.Accepts(finding[0], finding[1]); got != want {
			t.Errorf("%v accepted: %v", finding, got)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	data, want := sample(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	for name, variant := range map[string][]byte{
		"byte order mark": append([]byte("\ufeff"), data...),
		"UTF-16":          utf16,
		"CRLF":            bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")),
		"an import":       bytes.Replace(data, []byte(`"com.acme"`), []byte(`" com.acme.* "`), 1),
		"a folder":        bytes.Replace(data, []byte(`"com.acme"`), []byte(`"com/acme/"`), 1),
	} {
		got, err := Parse(FileName, variant)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestMistakesAreNamedWithTheirPlace(t *testing.T) {
	const start = "{\"version\": 1,\n"
	for _, c := range []struct{ text, want string }{
		{start + `  "pakages": {}}`, `line 2, column 3: unknown key "pakages": did you mean "packages"?`},
		{start + `"packages": {"Own": []}}`, `line 2, column 14: unknown key "Own": did you mean "own"?`},
		{start + `"source": {"colour": 1}}`, `line 2, column 12: unknown key "colour": the keys here are "folders", "link"`},
		{start + `"source": {}, "source": {}}`, `line 2, column 15: the key "source" is here twice`},
		{start + `"packages": {"own": "com.acme"}}`, `line 2, column 21: "own" must be a list`},
		{start + `"accepted": ["gc-pause"]}`, `line 2, column 14: each entry of "accepted" must be an object`},
		{start + `"accepted": [{"reason": "é"}]}`, `line 2, column 14: an accepted finding needs an "id"`},
		{start + `"packages": {"own": ["é", "a, b"]}}`, `line 2, column 27: "a, b" is not the name of a package`},
		{start + `"packages": {"own": ["a"], "notOwn": ["a.*"]}}`, `line 2, column 28: "a" is under both`},
		{start + `"questions": [{"name": "a", "question": "x"}, {"name": "a", "question": "y"}]}`, `line 2, column 1: two questions`},
		{start + `"source": {"link": "javascript://%0aalert(1)/{path}"}}`, `line 2, column 20: a link must be an address`},
		{start + `"source": {"link": "idea://open?file={file}"}}`, `line 2, column 20: a link cannot hold {file}`},
		{start + `"source": {"folders": ["C:\src"]}}`, `line 2, column 27: a backslash`},
		{start + `}`, `line 1, column 14: JSON allows no comma before }`},
		{start + `// ours`, `line 2, column 1: JSON allows no comments`},
		{start + `“source”: {}}`, `line 2, column 1: JSON takes only straight double quotes`},
		{start + `"source": {} "accepted": []}`, `line 2, column 14: this is not valid JSON`},
		{start + `"source": {}`, `line 2, column 13: the file ends too early`},
		{start + "\"caf\xe9\": 1}", `line 2, column 5: this character is not UTF-8`},
		{`{"future": true, "version": 2}`, `line 1, column 1: the file has version 2`},
		{`{"version": "1"}`, `line 1, column 13: "version" must be a whole number`},
		{`{"verison": 1}`, `line 1, column 2: unknown key "verison": did you mean "version"?`},
		{`{}`, `line 1, column 1: the file needs its version`},
		{`[]`, `line 1, column 1: the file must be one object`},
		{"\n", `line 1, column 1: the file is empty`},
	} {
		_, err := Parse(FileName, []byte(c.text))
		if err == nil || !strings.HasPrefix(err.Error(), FileName+", "+c.want) {
			t.Errorf("%s\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestChangesLeaveTheOriginalAlone(t *testing.T) {
	data, p := sample(t)
	changed := p.WithPackage("com.acme", false).WithAccepted(Accepted{ID: "lock-contention"}).WithoutAccepted("explicit-gc", "Import.run")
	changed = changed.WithQuestion(Question{"slow-reads", "jdk.FileRead"})
	if !bytes.Equal(p.Format(), data) {
		t.Errorf("the original became\n%s", p.Format())
	}
	want := p
	want.Packages = Packages{Own: []Package{"org.café.billing"}, NotOwn: []Package{"com.acme.platform", "com.acme"}}
	want.Accepted, want.Questions = []Accepted{{ID: "lock-contention"}}, []Question{{"slow-reads", "jdk.FileRead"}}
	if !changed.Equal(want) {
		t.Errorf("got\n%s", changed.Format())
	}
}

func TestALinkEscapesWhatComesFromARecording(t *testing.T) {
	got := Link("idea://open?file=/src/{path}&line={line}").To(Line{Path: "../a b/Shop&x={line}.java", Number: 7})
	if want := "idea://open?file=/src/a%20b/Shop%26x%3D%7Bline%7D.java&line=7"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzParse(f *testing.F) {
	data, _ := sample(f)
	f.Add(data)
	f.Add([]byte(`{"version": 1, "packages": null, "accepted": [null], "source": {"link": "a://{class}"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Parse(FileName, data)
		if place, is := errors.AsType[*jsonfile.Error](err); is {
			if place.Line < 1 || place.Line > 1+bytes.Count(data, []byte("\n")) || place.Column < 1 {
				t.Fatalf("no such place: %v", err)
			}
			return
		}
		again, errAgain := Parse(FileName, p.Format())
		if err != nil || errAgain != nil || !again.Equal(p) {
			t.Fatalf("%v; saved as %s: %v", err, p.Format(), errAgain)
		}
	})
}
