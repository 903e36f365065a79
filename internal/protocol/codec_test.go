package protocol

import (
	"bytes"
	"errors"
	"math"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

type node struct {
	Name     string
	Children []leaf
}

type leaf struct {
	Set    bool
	Weight *int64
}

// everyKind has each shape that a message may have.
type everyKind struct {
	Expects[node]
	Small    int8
	Signed   int64
	Unsigned uint64
	Single   float32
	Double   float64
	Text     string
	Bytes    []byte
	IDs      []ThreadID
	Series   []float64
	Flags    []bool
	Rows     [][]string
	Pair     [2]int32
	Optional *node
	Nodes    []node
}

// dropEmpty makes empty slices nil, the one change that a round trip may make.
func dropEmpty(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		dropEmpty(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			dropEmpty(v.Field(i))
		}
	case reflect.Slice:
		if v.Len() == 0 {
			v.SetZero()
		}
		for i := range v.Len() {
			dropEmpty(v.Index(i))
		}
	}
}

func random[T any](t testing.TB, seed int64) T {
	t.Helper()
	value, ok := quick.Value(reflect.TypeFor[T](), rand.New(rand.NewSource(seed)))
	if !ok {
		t.Fatalf("cannot make a random %v", reflect.TypeFor[T]())
	}
	dropEmpty(value)
	return value.Interface().(T)
}

func roundTrips[T any](t *testing.T) {
	// One target for all: nothing of an earlier message may survive in it.
	var got T
	for seed := range int64(50) {
		want := random[T](t, seed)
		if err := Unmarshal(Marshal(want), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %v\n got %+v\nwant %+v", seed, err, got, want)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	t.Run("every kind", roundTrips[everyKind])
	t.Run("Progress", roundTrips[Progress])
	t.Run("Export", roundTrips[Export])
	t.Run("Request", roundTrips[Request])
}

func TestExtremeValuesStayExact(t *testing.T) {
	want := everyKind{Signed: math.MinInt64, Unsigned: math.MaxUint64, Double: math.NaN(), Text: "\xff\x00", Series: []float64{math.Inf(-1), math.NaN()}}
	var got everyKind
	if err := Unmarshal(Marshal(want), &got); err != nil {
		t.Fatal(err)
	}
	if got.Signed != want.Signed || got.Unsigned != want.Unsigned || got.Text != want.Text ||
		!math.IsNaN(got.Double) || !math.IsInf(got.Series[0], -1) || !math.IsNaN(got.Series[1]) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWrongLengthIsRefused(t *testing.T) {
	data := Marshal(everyKind{Text: "text", IDs: []ThreadID{1, 2}, Rows: [][]string{{"a"}}, Nodes: []node{{Name: "n"}}})
	for length := range data {
		if err := Unmarshal(data[:length], new(everyKind)); !errors.Is(err, ErrMessage) {
			t.Errorf("%d of %d bytes: %v", length, len(data), err)
		}
	}
	if err := Unmarshal(append(data, 0), new(everyKind)); !errors.Is(err, ErrMessage) {
		t.Errorf("a byte too many: %v", err)
	}
	if err := Unmarshal(Marshal(uint64(1<<60)), new([]float64)); !errors.Is(err, ErrMessage) {
		t.Errorf("a length that the data does not justify: %v", err)
	}
}

func TestRequestIsNamedAfterItsQuestion(t *testing.T) {
	request := NewRequest(Timeline{Buckets: 7})
	var got Timeline
	if err := Unmarshal(request.Body, &got); err != nil || request.Name != "Timeline" || got.Buckets != 7 {
		t.Errorf("%q with %+v, %v", request.Name, got, err)
	}
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(Marshal(everyKind{}))
	f.Add(Marshal(everyKind{Text: "text", Series: []float64{1}, Optional: &node{Children: []leaf{{Weight: new(int64)}}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second everyKind
		if Unmarshal(data, &first) != nil {
			return
		}
		canonical := Marshal(first)
		if err := Unmarshal(canonical, &second); err != nil || !bytes.Equal(Marshal(second), canonical) {
			t.Errorf("%+v came back as %+v, %v", first, second, err)
		}
	})
}
