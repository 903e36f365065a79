package unpack

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// headSize is how much of a stream decides what it is.
const headSize = 4096

// A format is something that Walk can read.
type format string

const (
	formatOther     format = ""
	formatRecording format = "recording"
	formatGzip      format = "gzip"
	formatZstd      format = "zstd"
	formatLZ4       format = "lz4"
	formatZip       format = "zip"
	formatTar       format = "tar"
)

const recordingMagic = "FLR\x00"

func formatOf(head []byte) format {
	starts := func(magic string) bool { return len(head) >= len(magic) && string(head[:len(magic)]) == magic }
	switch {
	case isTar(head): // first, because it starts with a name, which can be anything
		return formatTar
	case starts(recordingMagic):
		return formatRecording
	case starts("\x1f\x8b"):
		return formatGzip
	case starts("\x28\xb5\x2f\xfd"), starts("\x50\x2a\x4d\x18"): // pzstd starts with a frame to skip
		return formatZstd
	case starts("\x04\x22\x4d\x18"), starts("\x02\x21\x4c\x18"):
		return formatLZ4
	case starts(zipEntryMagic), starts("PK\x05\x06"):
		return formatZip
	}
	// "kubectl exec … cat" and its like put a line of their own before the recording.
	if at := bytes.Index(head, []byte(recordingMagic+"\x00")); at > 0 && isText(head[:at]) {
		return formatRecording
	}
	return formatOther
}

// A verdict is what to tell the user about something that is no recording.
type verdict struct {
	what, advice string
	telling      bool // worth naming even if it is one entry among many
	ofArchive    bool // about the whole archive, not an entry
}

func (v verdict) of(name string) error {
	if name == "" {
		name = "The file"
	}
	return &NotRecordingError{Name: name, What: v.what, Advice: v.advice}
}

const (
	howToRecord    = "Make a flight recording with: jcmd <pid> JFR.start duration=60s settings=profile filename=app.jfr"
	unpackYourself = "Unpack it yourself, and open the .jfr files in it."
	downloadAgain  = "A download may have saved a sign-in or error page in the recording's place: download it again."
	copyAgain      = "Copy it again from where it was made, in binary mode."
)

var javaArchive = verdict{what: "a jar of Java classes, not a flight recording", advice: howToRecord, telling: true, ofArchive: true}

// lookalikes are told by how they start or, for text, by a phrase near the start.
var lookalikes = []struct {
	starts, contains []string // the latter in lower case
	what, advice     string
}{
	{starts: []string{"JAVA PROFILE 1."}, what: "a heap dump, not a flight recording", advice: "Open it in a heap analyser such as Eclipse Memory Analyzer. " + howToRecord},
	{starts: []string{"\xca\xfe\xba\xbe"}, what: "a Java class file, not a flight recording", advice: howToRecord},
	{starts: []string{"\x7fELF"}, what: "a program or a core dump, not a flight recording", advice: howToRecord},
	{starts: []string{"PERFILE2"}, what: "a Linux perf profile, not a flight recording", advice: "Open it with perf report. " + howToRecord},
	{starts: []string{"%PDF-"}, what: "a PDF document, not a flight recording", advice: howToRecord},
	{starts: []string{"\x89PNG", "\xff\xd8\xff", "GIF8"}, what: "a picture, not a flight recording", advice: howToRecord},
	{starts: []string{"\xfd7zXZ\x00"}, what: "compressed with xz, which is not supported", advice: unpackYourself},
	{starts: []string{"BZh"}, what: "compressed with bzip2, which is not supported", advice: unpackYourself},
	{starts: []string{"7z\xbc\xaf\x27\x1c"}, what: "a 7-Zip archive, which is not supported", advice: unpackYourself},
	{starts: []string{"Rar!\x1a\x07"}, what: "a RAR archive, which is not supported", advice: unpackYourself},
	{starts: []string{"\xff\x06\x00\x00sNaPpY", "\x82SNAPPY"}, what: "compressed with Snappy, which is not supported", advice: unpackYourself},
	{starts: []string{"LZ4Block"}, what: "in lz4-java's block format, which is not supported", advice: unpackYourself},
	{starts: []string{"\xff\xfeF\x00L\x00R\x00"}, what: "a recording that was ruined by conversion to UTF-16 text, as PowerShell's > does", advice: copyAgain},
	{starts: []string{"RkxSAA", "H4sI"}, what: "Base64 text", advice: "Decode it with base64 -d, and open the result."},
	{starts: []string{"version https://git-lfs"}, what: "a Git LFS pointer, not the file that it stands for", advice: "Fetch the file with git lfs pull."},
	{contains: []string{"a fatal error has been detected by the java"}, what: "a JVM crash log, not a flight recording", advice: "If the JVM was recording, look beside it for hs_err_pid<pid>.jfr."},
	{contains: []string{"<!doctype html", "<html"}, what: "a web page (HTML), not a flight recording", advice: downloadAgain},
	{contains: []string{"<configuration"}, what: "a file of recording settings (.jfc), not a flight recording", advice: "Record with it: jcmd <pid> JFR.start settings=<this file> filename=app.jfr"},
	{contains: []string{"full thread dump", "java.lang.thread.state:"}, what: "a thread dump, not a flight recording", advice: howToRecord},
	{contains: []string{"][gc", "[gc (", "[full gc", "[gc pause", "-xx:+printgc"}, what: "a GC log, not a flight recording", advice: howToRecord},
}

// describe names what head is the start of.
func describe(head []byte) verdict {
	text := ""
	if isText(head) {
		text = strings.ToLower(strings.TrimLeft(string(head), "\ufeff \t\r\n"))
	}
	for _, like := range lookalikes {
		found := false
		for _, magic := range like.starts {
			found = found || bytes.HasPrefix(head, []byte(magic))
		}
		for _, phrase := range like.contains {
			found = found || strings.Contains(text, phrase)
		}
		if found {
			return verdict{what: like.what, advice: like.advice, telling: true}
		}
	}
	switch {
	case len(head) == 0:
		return verdict{what: "empty", advice: "A JVM fills the file only when the recording ends or is dumped. If it still runs, use: jcmd <pid> JFR.dump filename=app.jfr"}
	case strings.HasPrefix(recordingMagic, string(head)):
		return verdict{what: "cut short within its first four bytes", advice: copyAgain}
	case len(bytes.TrimLeft(head, "\x00")) == 0:
		return verdict{what: "zeros where a flight recording should start", advice: "The disk may have been full, or the copy unfinished. " + copyAgain}
	case strings.HasPrefix(text, "{"), strings.HasPrefix(text, "[{"), strings.HasPrefix(text, "[\n"):
		return verdict{what: "JSON, not a flight recording", advice: "If it was printed from a .jfr file, open that file."}
	case strings.HasPrefix(text, "<"):
		return verdict{what: "XML or HTML, not a flight recording", advice: downloadAgain}
	case isText(head):
		return verdict{what: "text, not a flight recording", advice: howToRecord}
	case isPprof(head):
		return verdict{what: "a pprof profile, not a flight recording", advice: "Open it with go tool pprof. " + howToRecord, telling: true}
	}
	return verdict{what: "not a flight recording: it does not start with the bytes FLR", advice: howToRecord}
}

func isText(head []byte) bool {
	for len(head) > 0 && utf8.FullRune(head) {
		r, size := utf8.DecodeRune(head)
		if r == utf8.RuneError && size == 1 || r < ' ' && !strings.ContainsRune("\t\n\f\r\x1b", r) {
			return false
		}
		head = head[size:]
	}
	return true
}

// isPprof looks for a protocol buffer that declares a sample type (field 1,
// holding two small numbers) at its start, or soon after its time (9) or period (11).
func isPprof(head []byte) bool {
	at := bytes.Index(head[:min(len(head), 32)], []byte("\x0a\x04\x08"))
	return (at == 0 || at > 0 && (head[0] == 9<<3 || head[0] == 11<<3|2)) && len(head) > at+4 && head[at+4] == 2<<3
}
