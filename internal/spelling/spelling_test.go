package spelling

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"own", "notOwn", "questions", "id", "startTime"}
	for typed, want := range map[string]string{
		"onw": "own", "not_own": "notOwn", "NOTOWN": "notOwn", "question": "questions", "savedQuestions": "questions",
		"start": "startTime", "colour": "", "xy": "", "": "",
	} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
