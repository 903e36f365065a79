package source

import (
	"archive/zip"
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

func treeOf(t *testing.T, files map[string]string) *Tree {
	t.Helper()
	folder := fstest.MapFS{}
	for name, content := range files {
		folder[name] = &fstest.MapFile{Data: []byte(content)}
	}
	root, err := FromFolder("shop", folder)
	if err != nil {
		t.Fatal(err)
	}
	return (*Tree)(nil).With(root)
}

func TestFind(t *testing.T) {
	tree := treeOf(t, map[string]string{
		"web/src/main/java/a/b/Cart.java":     "/* package x; */ package a.b;\npublic class Cart { class Line {} }\nrecord Total(int cents) {}",
		"web/target/copy/a/b/Cart.java":       "/* package x; */ package a.b;\npublic class Cart { class Line {} }\nrecord Total(int cents) {}",
		"web/src/main/java/a/other/Cart.java": "package a.other;\nclass Cart {}",
		"old/src/a/b/Tax.java":                "package a.b;\nclass Tax { int rate; }",
		"new/src/a/b/Tax.java":                "package a.b;\nclass Tax { long rate; }",
		"flat/Mail.java":                      "\ufeffpackage a.mail;\r\n@Deprecated(x = Cart.class) class Mail {}\r\n",
		"Main.java":                           "void main() {}",
		"src/main/kotlin/prices.kt":           "package a.b\n\nfun round() = Cart::class\ndata class Price(val cents: Int)",
		"src/main/kotlin/Names.kt":            "@file:JvmName(\"Labels\")\npackage a.b\nfun label() = 1",
		"src/main/scala/a/c/model.scala":      "package a\npackage c\n/* /* class No */ class Nor */\ncase class Order(id: Int)\nobject Orders { val s = 'x }",
		"src/main/scala/a/d/package.scala":    "package a\npackage object d { def f = 1 }",
		"src/main/kotlin/text-tools.kt":       "@file:kotlin.jvm.JvmName(\"TextKt\")\n@file:JvmMultifileClass\npackage a.b\nfun trim() = 1",
		".git/a/b/Hidden.java":                "package a.b; class Hidden {}",
	})
	for class, want := range map[string]string{
		"a.b.Cart":                 "web/src/main/java/a/b/Cart.java",
		"a.b.Cart$Line$1":          "web/src/main/java/a/b/Cart.java",
		"a.b.Cart$$Lambda":         "web/src/main/java/a/b/Cart.java",
		"a.b.Total":                "web/src/main/java/a/b/Cart.java",
		"a.other.Cart":             "web/src/main/java/a/other/Cart.java",
		"a.b.Tax":                  "new/src/a/b/Tax.java old/src/a/b/Tax.java",
		"a.mail.Mail":              "flat/Mail.java",
		"Main":                     "Main.java",
		"a.b.PricesKt":             "src/main/kotlin/prices.kt",
		"a.b.Price":                "src/main/kotlin/prices.kt",
		"a.b.Labels":               "src/main/kotlin/Names.kt",
		"a.c.Orders$":              "src/main/scala/a/c/model.scala",
		"a.c.Order":                "src/main/scala/a/c/model.scala",
		"a.d.package$":             "src/main/scala/a/d/package.scala",
		"a.b.TextKt__Text_toolsKt": "src/main/kotlin/text-tools.kt",
		"a.c.Nor":                  "",
		"a.b.Line":                 "",
		"a.b.Hidden":               "",
		"somewhere.else.Tax":       "",
	} {
		texts, err := tree.Find(class)
		var paths []string
		for _, text := range texts {
			paths = append(paths, text.Path)
		}
		if got := strings.Join(paths, " "); got != want || err != nil {
			t.Errorf("%s is in %q (%v), want %q", class, got, err, want)
		}
	}
}

func TestAClassIsFoundInTheFolderOfAnOuterPackageOfALargeTree(t *testing.T) {
	files := map[string]string{"src/com/acme/model.scala": "package com.acme\npackage billing\ntrait Rated"}
	for i := range mostNeighbours {
		files["src/com/other/C"+strconv.Itoa(i)+".java"] = ""
	}
	if texts, err := treeOf(t, files).Find("com.acme.billing.Rated$$anonfun$rate$1"); len(texts) != 1 {
		t.Errorf("found %+v, %v", texts, err)
	}
}

func TestFoldersOfOneNameAreKeptApartUnlessTheyAreOne(t *testing.T) {
	web := Root{Name: "src", Files: []File{InMemory("A.java", "class A {}")}}
	core := Root{Name: "src", Files: []File{InMemory("B.java", "class B {}")}}
	tree := (*Tree)(nil).With(web).With(core).With(core).With(web)
	texts, err := tree.Find("B")
	if err != nil || tree.Len() != 2 || len(texts) != 1 || texts[0].Place() != "src (2)/B.java" {
		t.Errorf("found %+v among %d files, %v", texts, tree.Len(), err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		want    []string
	}{
		"a byte order mark": {"\ufeffclass A {\n}\n", []string{"class A {", "}"}},
		"Windows":           {"class A {\r\n\r\n}", []string{"class A {", "", "}"}},
		"UTF-16":            {"\xff\xfec\x00l\x00a\x00s\x00s\x00 \x00A\x00", []string{"class A"}},
		"Latin-1":           {"// caf\xe9\nclass A {}", []string{"// caf\ufffd", "class A {}"}},
	} {
		texts, err := treeOf(t, map[string]string{"A.java": c.content}).Find("A")
		if err != nil || len(texts) != 1 || !slices.Equal(texts[0].Lines, c.want) || texts[0].Garbled != (name == "Latin-1") {
			t.Errorf("%s gives %+v, %v", name, texts, err)
		}
	}
	_, err := treeOf(t, map[string]string{"A.java": strings.Repeat(" ", LargestFile+1)}).Find("A")
	if err == nil || !strings.Contains(err.Error(), "larger than 8 MiB") {
		t.Errorf("a huge file gives %v", err)
	}
}

func zipOf(t *testing.T, name, content string) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	entry, err := archive.Create(name)
	if err == nil {
		_, err = entry.Write([]byte(content))
	}
	if err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestArchives(t *testing.T) {
	list := func(data []byte) (Root, error) {
		root, err := FromZip("lib.jar", bytes.NewReader(data), int64(len(data)))
		if err == nil {
			err = root.Check()
		}
		return root, err
	}
	sources := zipOf(t, "java.base/java/util/Map.java", "package java.util; interface Map {}")
	root, err := list(sources)
	texts, _ := (*Tree)(nil).With(root).Find("java.util.Map$Entry")
	if err != nil || len(texts) != 1 || texts[0].Place() != "lib.jar/java.base/java/util/Map.java" {
		t.Errorf("found %+v, %v", texts, err)
	}
	for want, data := range map[string][]byte{
		"compiled classes, but no source": zipOf(t, "a/B.class", ""),
		"holds no Java":                   zipOf(t, "README", ""),
		"may be cut short":                sources[:len(sources)-10],
	} {
		_, err := list(data)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const cart = `package a;
class Cart {
    int total(List<Line> lines) throws IOException {
        int sum = 0; // }
        for (Line line : lines)
            sum += price(line, "{");
        run(() -> log(sum));
        return sum;
    }

    int price(Line line) { return 1; }
}`

func TestMisfits(t *testing.T) {
	text := Parse("shop", "Cart.java", cart)
	for sighting, fits := range map[Sighting]bool{
		{"total", 6, "price"}:        true,
		{"total", 5, "hasNext"}:      true,
		{"lambda$total$0", 7, "log"}: true,
		{"<init>", 2, "<init>"}:      true,
		{"price", 4, "price"}:        true,
		{"price", 11, ""}:            true,
		{"total", 8, "price"}:        false,
		{"price", 6, ""}:             false,
		{"total", 10, ""}:            false,
		{"total", 13, ""}:            false,
	} {
		if got := text.Misfits([]Sighting{sighting}) == nil; got != fits {
			t.Errorf("%v fits: %t", sighting, got)
		}
	}
	if Parse("shop", "Cart.kt", "fun a() = 1").Misfits([]Sighting{{"a", 40, ""}}) != nil {
		t.Error("a line of a Kotlin inline function does not fit")
	}
}

func TestTraceLine(t *testing.T) {
	for method, want := range map[string]string{
		"a.b.Cart$Line.add":              "at a.b.Cart$Line.add(Cart.java:7)",
		"a.b.PricesKt.round":             "at a.b.PricesKt.round(Prices.kt:7)",
		"k.StringsKt__IndentKt.trim":     "at k.StringsKt__IndentKt.trim(Indent.kt:7)",
		"Main.<init>":                    "at Main.<init>(Main.java:7)",
		"G1ParScanThreadState::trim":     "",
		"[truncated]":                    "",
		"a.Cart.add(int):12":             "at a.Cart.add(Cart.java:12)",
		"libc.so.6":                      "",
		"tcp_write_xmit":                 "",
		"os::run(void*) [clone .isra.0]": "",
	} {
		got := ""
		if frame, isJava := FrameOf(method, 7); isJava {
			got = frame.TraceLine(LikelyFile(frame.Class))
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", method, got, want)
		}
	}
}

func TestColours(t *testing.T) {
	text := Parse("", "A.java", "@A int a = 1; /* \"\n*/ s = \"\"\"\n  // \\\"\"\"\n\"\"\" + '\"'; // x")
	var got strings.Builder
	for line := range text.Lines {
		for _, token := range text.Tokens(line + 1) {
			got.WriteByte(" w.KLNAC"[token.Kind])
		}
		got.WriteByte('|')
	}
	if want := "A K w . N. C|C w . L|L|L . L. C|"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(cart, uint8(0))
	f.Add("@file:JvmName(\"A\")\npackage object `a` /* /* */ '''", uint8(1))
	f.Fuzz(func(t *testing.T, content string, language uint8) {
		text := Parse("", "A"+extensions[int(language)%len(extensions)], content)
		for i, line := range text.Lines {
			joined := ""
			for _, token := range text.Tokens(i + 1) {
				joined += token.Text
			}
			if joined != line {
				t.Fatalf("the tokens of %q make %q", line, joined)
			}
			text.Misfits([]Sighting{{"a", i + 1, "b"}})
		}
		text.Declaration("a")
	})
}
