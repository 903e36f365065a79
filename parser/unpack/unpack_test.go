package unpack_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/jfrscope/jfrscope/parser/unpack"
)

// recording stands in for one: unpack looks at nothing but the magic. It is
// longer than any buffer, and holds the magic of a zip trailer as a decoy.
func recording(seed uint64, size int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	data := []byte("FLR\x00\x00\x02\x00\x01PK\x07\x08")
	for len(data) < size {
		data = append(data, byte(random.IntN(16)))
	}
	return string(data)
}

var one, two = recording(1, 150_000), recording(2, 700)

func compressed[W io.WriteCloser](newWriter func(io.Writer) W, data string) string {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = io.WriteString(w, data)
	_ = w.Close()
	return out.String()
}

func gzipped(data string) string { return compressed(gzip.NewWriter, data) }
func lz4ed(data string) string   { return compressed(lz4.NewWriter, data) }
func zstded(data string) string {
	return compressed(func(out io.Writer) *zstd.Encoder { w, _ := zstd.NewWriter(out); return w }, data)
}

// tarred and the zip helpers take a name and a content for each entry.
func tarred(entries ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	_ = w.WriteHeader(&tar.Header{Name: "folder/", Typeflag: tar.TypeDir})
	for entry := range slices.Chunk(entries, 2) {
		_ = w.WriteHeader(&tar.Header{Name: entry[0], Size: int64(len(entry[1]))})
		_, _ = io.WriteString(w, entry[1])
	}
	_ = w.Close()
	return out.String()
}

// zipped writes each entry's size after its data.
func zipped(method uint16, entries ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for entry := range slices.Chunk(entries, 2) {
		file, _ := w.CreateHeader(&zip.FileHeader{Name: entry[0], Method: method})
		_, _ = io.WriteString(file, entry[1])
	}
	_ = w.Close()
	return out.String()
}

// zippedRaw writes each entry's size before its data, which it takes as already packed.
func zippedRaw(header zip.FileHeader, entries ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for entry := range slices.Chunk(entries, 2) {
		header := header
		header.Name, header.CompressedSize64, header.CRC32 = entry[0], uint64(len(entry[1])), crc32.ChecksumIEEE([]byte(entry[1]))
		file, _ := w.CreateRaw(&header)
		_, _ = io.WriteString(file, entry[1])
	}
	_ = w.Close()
	return out.String()
}

func fileOf(data string) unpack.File {
	return unpack.File{Name: "f", Data: strings.NewReader(data), Size: int64(len(data))}
}

// walk returns the name and content of each recording.
func walk(file unpack.File) (found, warnings []string, err error) {
	warnings, err = unpack.Walk(file, func(name string, r io.Reader) error {
		data, err := io.ReadAll(r)
		found = append(found, name, string(data))
		return err
	})
	return found, warnings, err
}

func TestWalkFindsEveryRecording(t *testing.T) {
	long := strings.Repeat("deep/", 60) + "a.jfr"
	for name, c := range map[string]struct {
		data string
		want []string
	}{
		"plain":           {one, []string{"f", one}},
		"after a message": {"Defaulted container\n" + one, []string{"f", "Defaulted container\n" + one}},
		"gzip members":    {gzipped(one) + gzipped(two), []string{"f", one + two}},
		"zstd frames":     {zstded(one) + zstded(two), []string{"f", one + two}},
		"lz4 frames":      {lz4ed(one) + lz4ed(two), []string{"f", one + two}},
		"zip":             {zipped(zip.Deflate, "a", one, "notes", one[1:], "dir/", "", "b", two), []string{"f/a", one, "f/b", two}},
		"zip, stored":     {zipped(zip.Store, "a", one, "notes", one[1:], "b", two), []string{"f/a", one, "f/b", two}},
		"zip, with sizes": {zippedRaw(zip.FileHeader{}, "a", one, "notes", one[1:], "b", two), []string{"f/a", one, "f/b", two}},
		"zip, zstd":       {zippedRaw(zip.FileHeader{Method: 93}, "a", zstded(one)), []string{"f/a", one}},
		"tar.gz":          {gzipped(tarred(long, one, "notes", one[1:], "b", two)), []string{"f/" + long, one, "f/b", two}},
		"nested":          {zstded(tarred("z", zipped(zip.Deflate, "a.gz", gzipped(one)), "b", lz4ed(two))), []string{"f/z/a.gz", one, "f/b", two}},
	} {
		t.Run(name, func(t *testing.T) {
			file, done := fileOf(c.data), int64(0)
			file.Progress = func(now int64) { done = now }
			found, warnings, err := walk(file)
			if err != nil || warnings != nil || !slices.Equal(found, c.want) {
				t.Errorf("found %.40q, warnings %q, error %v", found, warnings, err)
			}
			if done != file.Size {
				t.Errorf("progress ended at %d of %d", done, file.Size)
			}
			if wrapped, err := unpack.IsWrapped(file); err != nil || wrapped != (c.data != c.want[1]) {
				t.Errorf("IsWrapped = %v, %v", wrapped, err)
			}
		})
	}
}

func TestDamageKeepsWhatCameBefore(t *testing.T) {
	cut := func(data string) string { return data[:len(data)*9/10] }
	big := recording(3, 600_000)
	for name, c := range map[string]struct{ data, warning string }{
		"gzip cut":        {cut(gzipped(big)), "cut short"},
		"gzip, then junk": {gzipped(big) + "command terminated\n", "damaged"},
		"zstd cut":        {cut(zstded(big)), "cut short"},
		"lz4 cut":         {cut(lz4ed(big[:200_000]) + lz4ed(big[200_000:])), "cut short"},
		"zip cut":         {cut(zipped(zip.Deflate, "a", big)), "cut short"},
		"stored zip cut":  {cut(zipped(zip.Store, "a", big)), "cut short"},
		"tar.gz cut":      {cut(gzipped(tarred("a", big))), "cut short"},
		"zip altered":     {strings.Replace(zipped(zip.Store, "a", big+"end"), "end", "END", 1), "checksum"},
	} {
		t.Run(name, func(t *testing.T) {
			found, warnings, err := walk(fileOf(c.data))
			if err != nil || len(found) != 2 || !strings.HasPrefix(found[1], big[:200_000]) {
				t.Fatalf("found %.40q, error %v", found, err)
			}
			if len(warnings) != 1 || !strings.Contains(warnings[0], c.warning) {
				t.Errorf("warnings %q, want one with %q", warnings, c.warning)
			}
		})
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	var profile bytes.Buffer
	if err := pprof.Lookup("goroutine").WriteTo(&profile, 0); err != nil {
		t.Fatal(err)
	}
	const heapDump = "JAVA PROFILE 1.0.2\x00\x00\x00\x00\x08"
	for _, c := range [][2]string{
		{"", "f is empty"},
		{"FL", "cut short"},
		{heapDump, "heap dump"},
		{gzipped(heapDump), "gzip, and what is inside is a heap dump"},
		{tarred("notes", "hello", "heap", heapDump), "one of its entries is a heap dump"},
		{"2025-01-01 10:00:00\nFull thread dump OpenJDK 64-Bit Server VM", "thread dump"},
		{"[0.004s][info][gc] Using G1\n", "GC log"},
		{"\n<!DOCTYPE html><title>Sign in</title>", "HTML"},
		{`{"recording": {}}`, "JSON"},
		{profile.String(), "pprof"},
		{"\xca\xfe\xba\xbe\x00\x00", "class file"},
		{zipped(zip.Deflate, "META-INF/MANIFEST.MF", "Main-Class: A", "A.class", "\xca\xfe\xba\xbe"), "f is a jar"},
		{zipped(zip.Deflate), "archive with no recording"},
		{zippedRaw(zip.FileHeader{Flags: 1}, "a.jfr", "secret"), "encrypted"},
		{zippedRaw(zip.FileHeader{Method: 12}, "a.jfr", "BZh"), "method 12"},
		{"caf\u00e9\n", "f is text"},
		{"BZh91AY", "bzip2"},
		{"\xff\xfeF\x00L\x00R\x00", "UTF-16"},
		{"\x1f\x8b\x08", "damaged gzip"},
		{"\x01\x02\x03", "not a flight recording"},
	} {
		_, _, err := walk(fileOf(c[0]))
		var refusal *unpack.NotRecordingError
		if !errors.As(err, &refusal) || !strings.Contains(err.Error(), c[1]) || refusal.Advice == "" {
			t.Errorf("%.20q: error %v, want %q", c[0], err, c[1])
		}
	}
}

func TestBombsEndEarly(t *testing.T) {
	zeros := strings.Repeat(gzipped(string(make([]byte, 10<<20))), 2000)
	for name, c := range map[string]struct {
		data, want string
		atMost     int64 // of the input
	}{
		"zeros":                    {zeros, "zeros", 128 << 10},
		"zeros after a header":     {gzipped(two) + zeros, "times its size", 1 << 20},
		"wrappers within wrappers": {gzipped(gzipped(gzipped(gzipped(gzipped(gzipped(two)))))), "inside one another", 1 << 10},
	} {
		file, done := fileOf(c.data), int64(0)
		file.Progress = func(now int64) { done = now }
		_, err := unpack.Walk(file, func(_ string, r io.Reader) error { _, err := io.Copy(io.Discard, r); return err })
		if err == nil || !strings.Contains(err.Error(), c.want) || done > c.atMost {
			t.Errorf("%s: error %v after %d bytes", name, err, done)
		}
	}
}

type failingReader struct{ io.ReaderAt }

var errGone = errors.New("the file changed")

func (f failingReader) ReadAt(p []byte, at int64) (int, error) {
	if at > 0 {
		return 0, errGone
	}
	return f.ReaderAt.ReadAt(p, at)
}

func TestErrorsOfTheCallerAreNotDamage(t *testing.T) {
	file := fileOf(gzipped(tarred("a", one, "b", two)))
	visits := 0
	_, err := unpack.Walk(file, func(string, io.Reader) error { visits++; return errGone })
	if !errors.Is(err, errGone) || visits != 1 {
		t.Errorf("from visit: error %v after %d visits", err, visits)
	}
	file.Data = failingReader{file.Data}
	if _, warnings, err := walk(file); !errors.Is(err, errGone) || warnings != nil {
		t.Errorf("from the file: error %v, warnings %q", err, warnings)
	}
}

func FuzzWalk(f *testing.F) {
	for _, seed := range []string{
		gzipped(two), zstded(two), lz4ed(two), tarred("a", two), zipped(zip.Store, "a", two, "b", gzipped(two)),
		zipped(zip.Deflate, "a", tarred("b", two)), zippedRaw(zip.FileHeader{}, "a", two), "<html>",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		visits := 0
		_, err := unpack.Walk(fileOf(string(data)), func(_ string, r io.Reader) error {
			visits++
			_, err := io.CopyN(io.Discard, r, 1<<20)
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		})
		if err == nil && visits == 0 {
			t.Error("neither a recording nor an error")
		}
	})
}
