package paint

import (
	"strconv"
	"strings"
)

var escapeXML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

// SVG writes the picture as an SVG file. resolve replaces
// the variables in the value of a CSS property, "color" or "font".
func (l *List) SVG(resolve func(property, value string) string) []byte {
	var out []byte
	// write fills each ? of a template with the next number.
	write := func(template string, numbers ...float32) {
		for _, number := range numbers {
			before, after, _ := strings.Cut(template, "?")
			out, template = strconv.AppendFloat(append(out, before...), float64(number), 'f', 2, 32), after
		}
		out = append(out, template...)
	}
	resolved := map[string]string{}
	look := func(property, value string) string {
		if resolved[value] == "" {
			resolved[value] = escapeXML.Replace(resolve(property, value))
		}
		return resolved[value]
	}
	write(`<svg xmlns="http://www.w3.org/2000/svg" width="?" height="?">`+"\n", float32(l.Width), float32(l.Height))

	var color, font, opacity string
	var clipped []string // the opacity outside each open clip
	inPath := false
	l.each(func(code op, n []float32) {
		fill := ` fill="` + color + `"` + opacity
		switch code {
		case opColor:
			color = look("color", l.strings[int(n[0])])
		case opFont:
			font = look("font", l.strings[int(n[0])])
		case opAlpha:
			opacity = ` opacity="` + strconv.FormatFloat(float64(n[0]), 'f', 2, 32) + `"`
		case opRect:
			write(`<rect x="?" y="?" width="?" height="?"`+fill+"/>\n", n...)
		case opText:
			write(`<text x="?" y="?" dominant-baseline="central"`, n[1:]...)
			write(` style="font-kerning:none;font:` + font + `"` + fill + ">" + escapeXML.Replace(l.strings[int(n[0])]) + "</text>\n")
		case opMove, opLine:
			if !inPath {
				write(`<path d="`)
			}
			if code == opMove || !inPath {
				write("M? ?", n...)
			} else {
				write("L? ?", n...)
			}
			inPath = true
		case opStroke, opFill:
			if inPath && code == opFill {
				write(`"` + fill + "/>\n")
			} else if inPath {
				write(`" stroke-width="?" stroke-dasharray="?" fill="none" stroke="`+color+`"`+opacity+"/>\n", n...)
			}
			inPath = false
		case opDot:
			write(`<circle cx="?" cy="?" r="?"`+fill+"/>\n", n...)
		case opClip:
			clipped = append(clipped, opacity)
			write(`<svg x="?" y="?" width="?" height="?"`, n...)
			write(` viewBox="? ? ? ?">`+"\n", n...)
		case opUnclip:
			if last := len(clipped) - 1; last >= 0 {
				opacity, clipped = clipped[last], clipped[:last]
				write("</svg>\n")
			}
		}
	})
	write(strings.Repeat("</svg>\n", 1+len(clipped)))
	return out
}
