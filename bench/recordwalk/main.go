//go:build !js

package main

import (
	"fmt"
	"log"
	"os"
)

// main prints the milliseconds and the number of events.
func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: recordwalk FILE")
	}
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	info, err := file.Stat()
	if err != nil {
		log.Fatal(err)
	}
	millis, events, err := timedWalk(file, info.Size())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %d\n", millis, events)
}
