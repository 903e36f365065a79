// Package masking keeps secrets off the screen. Every answer passes through it on
// its way to the page, so no view has to think of them.
//
// A secret becomes a numbered mark (see [secret.Mark]). The page may put a mark into a
// later question, such as the filter for a group, and there it becomes the secret again.
// The page gets the secret itself only by asking for it, when the user clicks the mark.
package masking

import (
	"context"
	"errors"
	"reflect"
	"regexp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/share"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
)

// Marks numbers the secrets that a page has been kept from. Its zero value is ready.
type Marks struct {
	secrets []string
	numbers map[string]int
	plain   bool // a mark has no number, as nothing can be clicked
}

// Hide is [Marks.Mask] for text that is printed: each secret becomes [secret.Masked].
func Hide(ctx context.Context, open store.Slots, question, answer any) (any, error) {
	return (&Marks{plain: true}).Mask(ctx, open, question, answer)
}

// Reveal answers an encoded [protocol.RevealSecret].
func (m *Marks) Reveal(question []byte) ([]byte, error) {
	var q protocol.RevealSecret
	if err := protocol.Unmarshal(question, &q); err != nil {
		return nil, err
	}
	if m.secret(q.Number) == "" {
		return nil, errors.New("this secret is not from a recording that is open")
	}
	return protocol.Marshal(protocol.RevealedSecret{Text: m.secret(q.Number)}), nil
}

func (m *Marks) secret(number int) string {
	if number < 0 || number >= len(m.secrets) {
		return ""
	}
	return m.secrets[number]
}

func (m *Marks) mark(text string) string {
	if m.plain {
		return secret.Masked
	}
	number, known := m.numbers[text]
	if !known {
		if m.numbers == nil {
			m.numbers = map[string]int{}
		}
		text, number = strings.Clone(text), len(m.secrets)
		m.secrets, m.numbers[text] = append(m.secrets, text), number
	}
	return secret.Mark(number)
}

// Restore turns the marks in the question or export that message points to back into secrets.
func (m *Marks) Restore(message any) {
	// Its answer has positions in the text that the page holds.
	if _, isTyped := message.(*protocol.CheckFilter); isTyped || m.secrets == nil {
		return
	}
	restore := func(_, text string) string { return secret.ReplaceMarks(text, m.secret) }
	eachText(reflect.ValueOf(message), false, func(text reflect.Value, isFilter bool) {
		restored := text.String()
		if isFilter {
			restored = inLiterals(restored, restore)
		}
		restored = restore("", restored)
		if restored != text.String() {
			text.SetString(restored)
		}
	})
}

// Mask returns an answer with marks for its secrets. It never changes the answer that it is given.
func (m *Marks) Mask(ctx context.Context, open store.Slots, question, answer any) (any, error) {
	known, err := share.KnownSecrets(ctx, open)
	if err != nil {
		return nil, err
	}
	answer, byName := secretByName(open, question, answer)
	maskText := func(name, text string) string {
		if byName[text] {
			return m.mark(text)
		}
		return secret.Replace(text, known.Find(name, text), m.mark)
	}
	mask := func(text string, isFilter bool) string {
		if isFilter {
			return inLiterals(text, maskText)
		}
		return maskText("", text)
	}
	masked := map[string]string{}
	eachText(reflect.ValueOf(answer), false, func(v reflect.Value, isFilter bool) {
		text := v.String()
		if marked := mask(text, isFilter); marked != text {
			masked[text] = marked
		}
	})
	if len(masked) == 0 {
		return answer, nil
	}
	copied := reflect.New(reflect.TypeOf(answer))
	if err := protocol.Unmarshal(protocol.Marshal(answer), copied.Interface()); err != nil {
		return nil, err
	}
	eachText(copied, false, func(text reflect.Value, _ bool) {
		if marked, isSecret := masked[text.String()]; isSecret {
			text.SetString(marked)
		}
	})
	return copied.Elem().Interface(), nil
}

var (
	comparison = regexp.MustCompile(`(?:([\w.]+) *[!=~]+ *)?("(?:[^"\\]|\\.)*")`)
	unescape   = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
)

// inLiterals edits what the strings of a filter stand for, given the field that each is
// compared with. So a secret with a quote in it has one mark, in a cell and in a filter.
func inLiterals(filter string, edit func(field, text string) string) string {
	if !strings.Contains(filter, `"`) {
		return edit("", filter)
	}
	var out strings.Builder
	done := 0
	for _, at := range comparison.FindAllStringSubmatchIndex(filter, -1) {
		field, from, to := filter[max(at[2], 0):max(at[3], 0)], at[4], at[5]
		text := unescape.Replace(filter[from+1 : to-1])
		if edited := edit(field, text); edited != text {
			out.WriteString(filter[done:from] + protocol.Quote(edited))
			done = to
		}
	}
	return out.String() + filter[done:]
}
