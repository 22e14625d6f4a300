package sanitize

import "testing"

func TestShortenCountsRunes(t *testing.T) {
	for text, want := range map[string]string{"abcd": "abcd", "éééé": "éééé", "é23456é": "é2…6é"} {
		if got := Shorten(text, 4); got != want {
			t.Errorf("Shorten(%q, 4) = %q, want %q", text, got, want)
		}
	}
}
