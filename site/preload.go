package site

import (
	"bytes"
	"encoding/base64"
)

// WithPreload returns a page that may read from the server that it comes from, and is told what
// to open there. rememberPage in js/loader.js undoes both changes, so that no copy carries them.
func WithPreload(page, preload []byte) []byte {
	const policyEnd = `form-action 'none'">`
	meta := `<meta name="jfrscope-preload" content="` + base64.StdEncoding.EncodeToString(preload) + `">`
	return bytes.Replace(page, []byte(policyEnd), []byte(`form-action 'none'; connect-src 'self'">`+meta), 1)
}
