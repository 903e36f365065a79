package store

import (
	"reflect"
	"slices"

	"github.com/jfrscope/jfrscope/parser"
)

// sampledItems is how many items of a long slice or map are measured to estimate the rest.
const sampledItems = 16

// ownedElsewhere are the types that a memo may point to without keeping them alive.
var ownedElsewhere = []reflect.Type{
	reflect.TypeFor[*Recording](), reflect.TypeFor[*Chunk](), reflect.TypeFor[*Stacks](), reflect.TypeFor[*Threads](),
	reflect.TypeFor[*Labels](), reflect.TypeFor[*common](), reflect.TypeFor[*parser.Type](), reflect.TypeFor[*parser.Field](),
}

// sizeOf estimates the memory that a value keeps alive, apart from other memos.
// It is done by reflection so that no memo can be left out or misreport itself.
func sizeOf(value any, memos map[uintptr]bool) int64 {
	s := sizer{seen: map[uintptr]bool{}, memos: memos, own: addressOf(value)}
	return entryOverhead + s.behind(reflect.ValueOf(value))
}

// addressOf returns where a pointer points, or zero for any other value.
func addressOf(value any) uintptr {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Pointer {
		return 0
	}
	return v.Pointer()
}

type sizer struct {
	seen, memos map[uintptr]bool
	own         uintptr
}

func (s *sizer) isNew(v reflect.Value) bool {
	if v.IsNil() || s.seen[v.Pointer()] || s.memos[v.Pointer()] && v.Pointer() != s.own {
		return false
	}
	s.seen[v.Pointer()] = true
	return true
}

// behind returns the bytes that v refers to, without its own.
func (s *sizer) behind(v reflect.Value) (size int64) {
	switch v.Kind() {
	case reflect.String:
		return int64(v.Len())
	case reflect.Interface:
		return s.behind(v.Elem())
	case reflect.Pointer:
		if !slices.Contains(ownedElsewhere, v.Type()) && s.isNew(v) {
			return int64(v.Type().Elem().Size()) + s.behind(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			size += s.behind(v.Field(i))
		}
	case reflect.Array:
		return s.behindItems(v)
	case reflect.Slice:
		// Far more capacity than length is mostly a part of another slice.
		return int64(min(v.Cap(), 2*v.Len()))*int64(v.Type().Elem().Size()) + s.behindItems(v)
	case reflect.Map:
		if s.isNew(v) {
			return s.ofMap(v)
		}
	default:
	}
	return size
}

func (s *sizer) behindItems(v reflect.Value) int64 {
	n := v.Len()
	if v.Type().Elem().Kind() <= reflect.Complex128 {
		return 0
	}
	taken := min(n, 2*sampledItems)
	return estimate(n, func(i int) int64 { return s.behind(v.Index(int(int64(i) * int64(n) / int64(taken)))) })
}

func (s *sizer) ofMap(v reflect.Value) int64 {
	const slack = 2 // a map is between half full and full
	entries := v.MapRange()
	own := slack * int64(v.Len()) * int64(v.Type().Key().Size()+v.Type().Elem().Size())
	return own + estimate(v.Len(), func(int) int64 {
		entries.Next()
		return s.behind(entries.Key()) + s.behind(entries.Value())
	})
}

// estimate sums n items from two samples. The first takes in what all items
// share, so only the second stands for the rest.
func estimate(n int, item func(i int) int64) int64 {
	var first, second int64
	for i := range min(n, 2*sampledItems) {
		if i < sampledItems {
			first += item(i)
		} else {
			second += item(i)
		}
	}
	if n > 2*sampledItems {
		second = second * int64(n-sampledItems) / sampledItems
	}
	return first + second
}
