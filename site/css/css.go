// Package css gives the page's colours to pictures that are drawn with no browser.
//
// It is internal to the jfrscope program: its API may change at any time.
package css

import _ "embed"

// Base and Flame are the style sheets whose first rule, for :root, defines the light theme.
var (
	//go:embed base.css
	Base string
	//go:embed flame.css
	Flame string
)
