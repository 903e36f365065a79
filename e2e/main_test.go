// Package e2e tests the built page in real browsers.
package e2e

import (
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
)

func TestMain(m *testing.M) { browser.Main(m) }
