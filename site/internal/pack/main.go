// Pack builds the page from the checkout in the current directory. The Makefile runs it.
package main

import (
	"context"
	"flag"
	"log"
	"os"

	"github.com/jfrscope/jfrscope/site"
)

func main() {
	log.SetFlags(0)
	options := site.Options{Source: "."}
	output := flag.String("o", "index.html", "the `file` to write")
	flag.StringVar(&options.Version, "version", "dev", "the version that the page shows")
	flag.BoolVar(&options.Quick, "quick", false, "compress fast, for a larger page")
	flag.Parse()

	page, err := site.Build(context.Background(), options)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(*output, page, 0o644); err != nil {
		log.Fatal(err)
	}
}
