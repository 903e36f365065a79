package report

import (
	"reflect"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A copy numbers its threads and events anew, and may start later. These functions find such
// numbers in a selection or a view's state by their types, so no view has to think of reports.
// A bare moment is only an int64, and needs the tag `place:"moment"`.

type moment protocol.Nanos

// Mention adds the numbers in what value points to.
func Mention(mentions *protocol.Mentions, value any) {
	visit(reflect.ValueOf(value), func(field any) {
		switch number := field.(type) {
		case *protocol.JVMID:
			mentions.JVMs = including(mentions.JVMs, *number, *number != protocol.AllJVMs)
		case *protocol.ThreadID:
			mentions.Threads = including(mentions.Threads, *number, *number != protocol.NoThread)
		case *protocol.EventRef:
			mentions.Events = including(mentions.Events, *number, true)
		}
	})
}

func including[T comparable](list []T, item T, counts bool) []T {
	if !counts || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Reach returns the shortest range that holds r and every range in what value points to.
func Reach(r protocol.Range, value any) protocol.Range {
	visit(reflect.ValueOf(value), func(field any) {
		if other, is := field.(*protocol.Range); is && !other.IsAll() {
			r = r.Or(*other)
			r = protocol.Range{From: min(r.From, other.From), To: max(r.To, other.To)}
		}
	})
	return r
}

// Renumber changes the numbers and times in what value points to.
func Renumber(value any, by *protocol.Renumbering) {
	visit(reflect.ValueOf(value), func(field any) {
		switch number := field.(type) {
		case *protocol.JVMID:
			replace(number, by.Old.JVMs, by.New.JVMs)
		case *protocol.ThreadID:
			replace(number, by.Old.Threads, by.New.Threads)
		case *protocol.EventRef:
			replace(number, by.Old.Events, by.New.Events)
		case *moment:
			*number += moment(by.Shift)
		case *protocol.Range:
			if !number.IsAll() {
				*number = protocol.Range{From: number.From + by.Shift, To: number.To + by.Shift}
			}
		}
	})
}

func replace[T comparable](number *T, before, after []T) {
	if i := slices.Index(before, *number); i >= 0 {
		*number = after[i]
	}
}

// visit calls found with a pointer to each part of v, and to the parts of those.
func visit(v reflect.Value, found func(field any)) {
	v = reflect.Indirect(v)
	if !v.IsValid() {
		return
	}
	if v.CanInterface() {
		found(v.Addr().Interface())
	}
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Tag.Get("place") == "moment" {
				found((*moment)(value.Addr().Interface().(*protocol.Nanos)))
			} else {
				visit(value, found)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			visit(v.Index(i), found)
		}
	default:
	}
}
