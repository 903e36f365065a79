package store

import (
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/parser"
)

// A LabelID stands for the text of a field with few distinct values, such as a
// class, a state or a path. Zero is a missing value.
type LabelID uint32

// Labels numbers texts, once for all chunks.
type Labels struct {
	texts  []string // without the missing one
	byText map[string]LabelID
}

// Text returns a label's text, or "" for a missing value.
func (l *Labels) Text(id LabelID) string {
	if id == 0 {
		return ""
	}
	return l.texts[id-1]
}

// Len is one more than the largest LabelID so far.
func (l *Labels) Len() int { return len(l.texts) + 1 }

func (l *Labels) of(v parser.Value) LabelID {
	text := labelText(v)
	if text == "" {
		return 0
	}
	id, ok := l.byText[text]
	if !ok {
		if l.byText == nil {
			l.byText = map[string]LabelID{}
		}
		l.texts = append(l.texts, text)
		id = LabelID(len(l.texts))
		l.byText[text] = id
	}
	return id
}

// labelText reads a string, a class, a method, or the class of an old object.
func labelText(v parser.Value) string {
	class := v.Field("type").Field("name").Text()
	switch {
	case v.Kind() != parser.Struct:
		return v.Text()
	case v.Type().Field("descriptor") != nil:
		return javaname.Method(class, v.Field("name").Text())
	case class != "":
		return javaname.Class(class)
	default:
		return javaname.Class(v.Field("name").Text())
	}
}
