package units

import "strings"

// Setting writes a recorder's period, threshold or throttle in one way, however it was
// spelled: "5ms" and "5000000 ns" are both "5 ms". It returns "" for one that holds no
// amount, or zero, and so sets no limit.
func Setting(value string) string {
	value = strings.TrimLeft(value, "0")
	unit := strings.TrimLeft(value, "0123456789")
	number := value[:len(value)-len(unit)]
	unit = strings.TrimSpace(unit)
	if number == "" {
		return ""
	}
	for _, step := range [...][2]string{{"ns", "us"}, {"us", "ms"}} {
		if thousands, whole := strings.CutSuffix(number, "000"); whole && unit == step[0] {
			number, unit = thousands, step[1]
		}
	}
	if unit == "" || unit[0] < 'a' { // a rate, such as "150/s"
		return number + unit
	}
	return number + " " + unit
}
