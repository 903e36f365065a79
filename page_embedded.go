//go:build release

package main

import _ "embed"

//go:embed dist/index.html
var builtPage []byte

func init() { embeddedPage = builtPage }
