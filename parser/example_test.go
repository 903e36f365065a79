package parser_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"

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
