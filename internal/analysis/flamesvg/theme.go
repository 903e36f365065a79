package flamesvg

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/site/css"
)

// A theme holds the values of CSS variables, by name.
type theme map[string]string

func lightTheme() theme {
	variables := theme{}
	declaration := regexp.MustCompile(`(--[\w-]+):\s*([^;]+);`)
	for _, sheet := range []string{css.Base, css.Flame} {
		_, rule, _ := strings.Cut(sheet, ":root {")
		rule, _, _ = strings.Cut(rule, "}")
		for _, match := range declaration.FindAllStringSubmatch(rule, -1) {
			variables[match[1]] = match[2]
		}
	}
	variables["--sans"] = variables["--mono"] // see charWidth
	return variables
}

// resolve does what a browser would with the colours and fonts of package paint, as
// programs that show SVG know neither the page's variables nor color-mix.
func (t theme) resolve(_, value string) string {
	variable := regexp.MustCompile(`var\((--[\w-]+)\)`)
	mix := regexp.MustCompile(`color-mix\(in srgb,(#\w+),(#\w+) (\d+)%\)`)
	for {
		if match := variable.FindStringSubmatch(value); match != nil {
			value = strings.Replace(value, match[0], t[match[1]], 1)
		} else if match := mix.FindStringSubmatch(value); match != nil {
			percent, _ := strconv.Atoi(match[3])
			value = strings.Replace(value, match[0], blend(match[1], match[2], float64(percent)/100), 1)
		} else {
			return value
		}
	}
}

func blend(first, second string, fraction float64) string {
	result, from, to := "#", channels(first), channels(second)
	for i := range from {
		result += fmt.Sprintf("%02x", int(math.Round(from[i]+(to[i]-from[i])*fraction)))
	}
	return result
}

// channels reads #rgb or #rrggbb.
func channels(color string) (rgb [3]float64) {
	digits := (len(color) - 1) / len(rgb)
	for i := range rgb {
		value, _ := strconv.ParseUint(strings.Repeat(color[1+i*digits:][:digits], 3-digits), 16, 8)
		rgb[i] = float64(value)
	}
	return rgb
}
