package flamesvg

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"regexp"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func TestThePictureStandsAlone(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	open[0].Info.Name = "<script>&\x1b"
	var file bytes.Buffer
	out := bufio.NewWriter(&file)
	if err := Export(t.Context(), open, protocol.Export{Profile: "cpu"}, out); err != nil {
		t.Fatal(err)
	}
	_ = out.Flush()
	type shape struct {
		Fill string `xml:"fill,attr"`
		Text string `xml:",chardata"`
	}
	var picture struct {
		Boxes  []shape `xml:"rect"`
		Labels []shape `xml:"text"`
	}
	if err := xml.Unmarshal(file.Bytes(), &picture); err != nil {
		t.Fatal(err)
	}
	var labels string
	for _, shape := range append(picture.Boxes, picture.Labels...) {
		labels += shape.Text + "\n"
		if !regexp.MustCompile(`^#([0-9a-f]{3}){1,2}$`).MatchString(shape.Fill) {
			t.Fatalf("a shape has the colour %q", shape.Fill)
		}
	}
	samples := len(fixture.Samples(t, fixture.Shop25, "jdk.ExecutionSample"))
	for _, want := range []string{"<script>&", "Shop.spin", units.Plural(int64(samples), "sample")} {
		if !strings.Contains(labels, want) {
			t.Errorf("no label says %q", want)
		}
	}
}

func TestColoursAreMixedAsABrowserDoes(t *testing.T) {
	colours := theme{"--black": "#000", "--alias": "var(--orange)", "--orange": "#ff8000"}
	nested := paint.Color("var(--black)").Mix("var(--alias)", 0.5).Mix("#fff", 0.2)
	if got := colours.resolve("color", string(nested)); got != "#996633" {
		t.Errorf("got %s", got)
	}
}
