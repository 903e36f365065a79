package parser_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/jfrscope/jfrscope/parser"
)

// openExample stands for os.Open on a recording that is not compressed.
func openExample() *bytes.Reader {
	packed, err := os.ReadFile("../testdata/values-jdk25.jfr.gz")
	if err != nil {
		log.Fatal(err)
	}
	plain, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		log.Fatal(err)
	}
	data, err := io.ReadAll(plain)
	if err != nil {
		log.Fatal(err)
	}
	return bytes.NewReader(data)
}

func Example() {
	recording, err := parser.Open("../testdata/values-jdk25.jfr.gz")
	if err != nil {
		log.Fatal(err)
	}
	defer recording.Close()
	for event, err := range recording.Events("demo.Hello") {
		if err != nil {
			log.Print(err) // after damage, the rest is still read
			continue
		}
		thread, _ := event.Thread()
		stack := event.StackTrace()
		fmt.Printf("%s: %q in %s, truncated: %v\n", thread.Name, event.Field("message").Text(), stack.Frames[0].Method, stack.Truncated)
	}
	// Output:
	// main: "Hello, World!" in main, truncated: false
	// main: "from a truncated stack" in recurse, truncated: true
}

func ExampleOpenStream() {
	var hellos []parser.Event
	for event, err := range parser.OpenStream(openExample()).Events("demo.Hello") { // or os.Stdin
		if err != nil {
			log.Fatal(err)
		}
		hellos = append(hellos, event)
	}
	slices.SortFunc(hellos, func(a, b parser.Event) int { return a.Start().Compare(b.Start()) })
	fmt.Println(len(hellos), "events, the first from", hellos[0].StackTrace().Frames[0].Class)
	// Output: 2 events, the first from Values
}

func ExampleEvent_Lookup() {
	for event, err := range parser.OpenStream(openExample()).Events("demo.Hello") {
		if err != nil {
			log.Fatal(err)
		}
		group, _ := event.Lookup("eventThread.group.name")
		_, err = event.Lookup("mesage")
		fmt.Println(group.Text())
		fmt.Println(err)
		break
	}
	// Output:
	// main
	// no such field: demo.Hello has no "mesage"; did you mean "message"?
}

func ExampleReader_All() {
	file := openExample()
	reader, err := parser.NewReader(file, file.Size())
	if err != nil {
		log.Fatal(err)
	}
	for chunk, err := range reader.All() {
		if err != nil {
			log.Print(err) // the other chunks can still be read
			continue
		}
		for event := range chunk.EventsOf(chunk.Type("demo.Hello")).All() {
			fmt.Printf("%s: %q", event.Field("eventThread").Field("javaName").Text(), event.Field("message").Text())
			for frame := range event.Field("stackTrace").Field("frames").Items() {
				fmt.Println(" in", frame.Field("method").Field("name").Text())
				break
			}
		}
	}
	// Output:
	// main: "Hello, World!" in main
	// main: "from a truncated stack" in recurse
}

func ExampleChunk_Rewrite() {
	file := openExample()
	reader, err := parser.NewReader(file, file.Size())
	if err != nil {
		log.Fatal(err)
	}
	var copied []byte
	for chunk, err := range reader.All() {
		if err != nil {
			log.Fatal(err)
		}
		copied = append(copied, chunk.Rewrite(parser.Edit{
			Keep: func(event parser.Event) bool { return event.Type().Name != "jdk.InitialEnvironmentVariable" },
		})...)
	}
	fmt.Println(bytes.Contains(copied, []byte("DB_PASSWORD")))
	// Output: false
}
