package masking

import (
	"reflect"
	"sync"
)

// eachText visits the strings of a message. A field named Where holds a filter, and
// one with the tag `masking:"none"` holds text that is not from a recording, such as source.
func eachText(v reflect.Value, isFilter bool, visit func(text reflect.Value, isFilter bool)) {
	switch v.Kind() {
	case reflect.String:
		if v.Len() > 0 {
			visit(v, isFilter)
		}
	case reflect.Pointer:
		eachText(v.Elem(), isFilter, visit)
	case reflect.Struct:
		for _, field := range textFields(v.Type()) {
			eachText(v.Field(field.index), field.isFilter, visit)
		}
	case reflect.Slice, reflect.Array:
		if mayHoldText(v.Type()) {
			for i := range v.Len() {
				eachText(v.Index(i), isFilter, visit)
			}
		}
	default:
	}
}

func mayHoldText(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return mayHoldText(t.Elem())
	default:
		return t.Kind() == reflect.String || t.Kind() == reflect.Struct
	}
}

type textField struct {
	index    int
	isFilter bool
}

var textFieldsOf sync.Map // reflect.Type to []textField

func textFields(t reflect.Type) []textField {
	if known, ok := textFieldsOf.Load(t); ok {
		return known.([]textField)
	}
	var fields []textField
	for field := range t.Fields() {
		if mayHoldText(field.Type) && field.Tag.Get("masking") != "none" {
			fields = append(fields, textField{field.Index[0], field.Name == "Where"})
		}
	}
	textFieldsOf.Store(t, fields)
	return fields
}
