package parser

// copyText copies a string field, or one item of it, in whatever way it is stored.
func (r *rewriter) copyText(out []byte, field *Field, data []byte, pos int) ([]byte, int) {
	if !field.Pooled && field.Type.primitive == javaString && data[pos] != tagPooled {
		return r.copyInlineText(out, field, data, pos)
	}
	replacement := func() (text string, changed bool) {
		value := Value{chunk: r.Chunk, field: field, end: uint32(len(data))}.enter(field, pos, false).settle()
		if value.Kind() != String {
			return "", false
		}
		r.text = value.AppendTo(r.text[:0])
		old := string(r.text)
		text = r.edit.Text(field.owner, field, old)
		return text, text != old
	}
	shared, keyAt := sharedText{field: field, pool: field.Type}, pos
	switch {
	case field.Pooled:
	case field.Type.primitive == javaString && data[pos] == tagPooled:
		out, keyAt = append(out, tagPooled), pos+1
	default:
		if text, changed := replacement(); changed {
			return r.appendText(out, field.Type, text), skip(field.Type.plan, data, pos)
		}
		return r.copyValue(out, field.Type, data, pos)
	}
	var end int
	shared.key, end = varint(data, keyAt)
	keptFor := r.keptFor(shared)
	if *keptFor == field {
		return appendVarint(out, shared.key), end
	}
	key, known := r.edited[shared]
	if known {
		return appendVarint(out, key), end
	}
	key = shared.key
	text, changed := replacement()
	if changed {
		key = r.addText(shared.pool, text)
	} else {
		r.reach(shared.pool, key)
	}
	if !changed && *keptFor == nil {
		*keptFor = field
	} else {
		r.edited[shared] = key
	}
	return appendVarint(out, key), end
}

// copyInlineText is the quick way for a string that lies in its field, as most do.
func (r *rewriter) copyInlineText(out []byte, field *Field, data []byte, pos int) ([]byte, int) {
	end := skipString(data, pos)
	if data[pos] != tagNull {
		r.text = appendString(r.text[:0], data, pos)
		old := string(r.text)
		if text := r.edit.Text(field.owner, field, old); text != old {
			return r.appendText(out, field.Type, text), end
		}
	}
	return append(out, data[pos:end]...), end
}

func (r *rewriter) keptFor(shared sharedText) **Field {
	pool := r.Pool(shared.pool)
	index := pool.Find(int64(shared.key))
	if index < 0 {
		return new(*Field)
	}
	copied := &r.copies[shared.pool.index]
	if copied.keptFor == nil {
		copied.keptFor = make([]*Field, pool.Len())
	}
	return &copied.keptFor[index]
}

// appendText encodes text as a type that stands for a string.
func (r *rewriter) appendText(out []byte, t *Type, text string) []byte {
	switch {
	case t.primitive == javaString:
		return append(appendVarint(append(out, tagUTF8), uint64(len(text))), text...)
	case t.Fields[0].Pooled:
		return appendVarint(out, r.addText(t.Fields[0].Type, text))
	}
	return r.appendText(out, t.Fields[0].Type, text)
}

// addText adds a constant and returns its key. The key depends on the text
// alone, because the JDK takes a key to mean what it did in the chunk before.
func (r *rewriter) addText(t *Type, text string) uint64 {
	key := uint64(14695981039346656037) // FNV-1a
	for i := range len(text) {
		key = (key ^ uint64(text[i])) * 1099511628211
	}
	copied := &r.copies[t.index]
	for key = key>>9 | 1<<55; ; key++ {
		if other, taken := copied.added[key]; taken && other == text {
			return key
		} else if !taken && r.Pool(t).Find(int64(key)) < 0 {
			break
		}
	}
	if copied.added == nil {
		copied.added = map[uint64]string{}
	}
	copied.added[key] = text
	copied.add(key, r.appendText(nil, t, text), nil)
	return key
}
