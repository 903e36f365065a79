package paint

// A Font is one of the page's fonts.
type Font uint8

// The fonts.
const (
	Body  Font = iota // 12 px
	Small             // 11 px, for axes
	Bold              // 12 px
	Mono              // 11.5 px
	fontCount
)

// CSS returns the font as a value of the CSS font property.
func (f Font) CSS() string {
	return [...]string{"12px var(--sans)", "11px var(--sans)", "600 12px var(--sans)", "11.5px var(--mono)"}[f]
}

// Metrics measures text. The player turns kerning off, so a text is as wide as
// its characters, and the browser is asked about each character only once.
type Metrics struct {
	Measure func(font Font, char rune) float64

	ascii [fontCount][128]float32
	other map[rune]float32 // by character and font
}

func (m *Metrics) charWidth(font Font, char rune) float64 {
	char = printable(char)
	if char < 128 {
		if m.ascii[font][char] == 0 {
			m.ascii[font][char] = float32(m.Measure(font, char))
		}
		return float64(m.ascii[font][char])
	}
	key := char*rune(fontCount) + rune(font)
	width, known := m.other[key]
	if !known {
		if m.other == nil {
			m.other = map[rune]float32{}
		}
		width = float32(m.Measure(font, char))
		m.other[key] = width
	}
	return float64(width)
}

// TextWidth returns how wide a text is drawn.
func (m *Metrics) TextWidth(text string, font Font) (width float64) {
	for _, char := range text {
		width += m.charWidth(font, char)
	}
	return width
}

// Fit cuts a text to a width, ending it with an ellipsis. It returns nothing if
// less than two characters would be left.
func (m *Metrics) Fit(text string, font Font, width float64) string {
	room, used := width-m.charWidth(font, '…'), 0.0
	cut := 0
	for at, char := range text {
		if used <= room {
			cut = at
		}
		used += m.charWidth(font, char)
		if used > width {
			if cut < 2 {
				return ""
			}
			return text[:cut] + "…"
		}
	}
	return text
}
