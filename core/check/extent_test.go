package check

import "testing"

func TestCountEntries(t *testing.T) {
	for text, want := range map[string]int{
		``:                       0,
		`{"a": ["b", "c"]}`:      3,
		`{"a": ["b", "c",],}`:    3,
		`{"a": ["b,{\",", "\\"]`: 3,
		`{'a': ['b', 'c']}`:      3,
		"\ufeff{\r\n  \"a\": [\r\n    \"b\",\r\n    \"c\"\r\n  ]\r\n}\r\n": 3,
		"{\"a\": [\"unterminated\n, \"c\"]}":                               3,
	} {
		if got := CountJSONEntries(text); got != want {
			t.Errorf("CountEntries(%q) = %d, want %d", text, got, want)
		}
	}
}
