package rule

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Say puts parts in the places of %s. A sentence without parts stays as it is.
func Say(sentence string, parts ...string) string {
	if len(parts) == 0 {
		return sentence
	}
	values := make([]any, len(parts))
	for i, part := range parts {
		values[i] = part
	}
	return fmt.Sprintf(sentence, values...)
}

// Quoted makes text from the recording fit to show: short, on one line, and without passwords.
func Quoted(text string) string {
	const most = 160
	runes := []rune(strings.Join(strings.Fields(secret.Mask("", text)), " "))
	if len(runes) > most {
		return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2:])
	}
	return string(runes)
}

// Name is a key's text, or empty if it is missing.
func Name(v protocol.Value) string { return Quoted(v.Text) }

// Method leaves out the parameters.
func Method(v protocol.Value) string {
	text, _, _ := strings.Cut(v.Text, "(")
	return Quoted(text)
}

// ShortMethod leaves out the package too.
func ShortMethod(v protocol.Value) string {
	forms := javaname.Shorter(Method(v))
	return forms[max(len(forms)-2, 0)]
}

// ShortClass leaves out the package.
func ShortClass(v protocol.Value) string {
	return Quoted(v.Text[strings.LastIndexByte(v.Text, '.')+1:])
}

// Roughly words a share that is estimated: "about 41.2%", or "nearly all".
func Roughly(part, whole int64) string {
	if Ratio(part, whole) > 0.99 {
		return "nearly all"
	}
	return "about " + units.Share(part, whole)
}

func Times(n int64) string {
	if n == 1 {
		return "once"
	}
	return units.Count(n) + " times"
}

func Rate(perSecond float64) string { return units.Number(perSecond, protocol.Count) + " a second" }

// SizeOption writes a size as a JVM option takes it, rounded up to a multiple of 16 MiB: "256m".
func SizeOption(bytes int64) string {
	const step = 16 * MiB
	return strconv.FormatInt((bytes+step-1)/step*step/MiB, 10) + "m"
}

// LargerCodeCache is the size to advise for a code cache that is too small: twice as much, and at least the default.
func LargerCodeCache(size int64) string { return SizeOption(min(max(2*size, 240*MiB), 2048*MiB)) }
