package parser

// The key is an annotation's name and value; no value means its default.
var units = map[[2]string]Unit{
	{"jdk.jfr.Timestamp", ""}:                         TimestampMillis,
	{"jdk.jfr.Timestamp", "MILLISECONDS_SINCE_EPOCH"}: TimestampMillis,
	{"jdk.jfr.Timestamp", "NANOSECONDS_SINCE_EPOCH"}:  TimestampNanos,
	{"jdk.jfr.Timestamp", "TICKS"}:                    TimestampTicks,
	{"jdk.jfr.Timespan", ""}:                          SpanNanos,
	{"jdk.jfr.Timespan", "NANOSECONDS"}:               SpanNanos,
	{"jdk.jfr.Timespan", "MICROSECONDS"}:              SpanMicros,
	{"jdk.jfr.Timespan", "MILLISECONDS"}:              SpanMillis,
	{"jdk.jfr.Timespan", "SECONDS"}:                   SpanSeconds,
	{"jdk.jfr.Timespan", "TICKS"}:                     SpanTicks,
	{"jdk.jfr.DataAmount", ""}:                        Bytes,
	{"jdk.jfr.DataAmount", "BYTES"}:                   Bytes,
	{"jdk.jfr.DataAmount", "BITS"}:                    Bits,
	{"jdk.jfr.Percentage", ""}:                        Fraction,
	{"jdk.jfr.MemoryAddress", ""}:                     Address,
}

func (a Annotation) value() string {
	if len(a.Values) == 0 {
		return ""
	}
	return a.Values[0]
}

func (t *Type) applyAnnotations() {
	for _, annotation := range t.Annotations {
		switch annotation.Name {
		case "jdk.jfr.Label":
			t.Label = annotation.value()
		case "jdk.jfr.Description":
			t.Description = annotation.value()
		case "jdk.jfr.Category":
			t.Category = annotation.Values
		}
	}
}

func (f *Field) applyAnnotations() {
	perSecond := false
	for _, annotation := range f.Annotations {
		switch annotation.Name {
		case "jdk.jfr.Label":
			f.Label = annotation.value()
		case "jdk.jfr.Description":
			f.Description = annotation.value()
		case "jdk.jfr.Unsigned":
			f.Unsigned = true
		case "jdk.jfr.Frequency":
			perSecond = true
		default:
			if unit, known := units[[2]string{annotation.Name, annotation.value()}]; known {
				f.Unit = unit
			}
		}
	}
	switch {
	case !perSecond:
	case f.Unit == Bytes:
		f.Unit = BytesPerSecond
	case f.Unit == Bits:
		f.Unit = BitsPerSecond
	case f.Unit == NoUnit:
		f.Unit = Hertz
	}
}

// findClock picks the fields that say when an event happened. They are in ticks
// even where a producer leaves out the annotation.
func (t *Type) findClock() {
	own := func(name string, assumed Unit) *Field {
		field := t.Field(name)
		if field == nil || field.Kind() != Int || field.Pooled {
			return nil
		}
		if field.Unit == NoUnit {
			field.Unit = assumed
		}
		return field
	}
	if field := own("startTime", TimestampTicks); field != nil && field.Unit.IsTimestamp() {
		t.start = field
	}
	if field := own("duration", SpanTicks); field != nil && field.Unit.IsSpan() {
		t.duration = field
	}
}
