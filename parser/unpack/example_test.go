package unpack_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/jfrscope/jfrscope/parser/unpack"
)

func ExampleWalk() {
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	for _, file := range [][2]string{{"notes.txt", "It was slow."}, {"pod-1/app.jfr", "FLR\x00 and the rest"}} {
		entry, _ := files.Create(file[0])
		_, _ = io.WriteString(entry, file[1])
	}
	_ = files.Close()

	file := unpack.File{Name: "incident.zip", Data: bytes.NewReader(archive.Bytes()), Size: int64(archive.Len())}
	warnings, err := unpack.Walk(file, func(name string, recording io.Reader) error {
		size, err := io.Copy(io.Discard, recording)
		fmt.Println(name, size)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(warnings), "warnings")
	// Output:
	// incident.zip/pod-1/app.jfr 17
	// 0 warnings
}

func ExampleIsWrapped() {
	data := strings.NewReader("\xfd7zXZ\x00")
	_, err := unpack.IsWrapped(unpack.File{Name: "app.jfr.xz", Data: data, Size: data.Size()})
	fmt.Println(err)
	// Output: app.jfr.xz is compressed with xz, which is not supported. Unpack it yourself, and open the .jfr files in it.
}
