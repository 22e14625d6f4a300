package document

import "testing"

func TestCanonicalJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{"b":[1.0,1e2,null],  "a":"\u0041"}`: `{"a": "A", "b": [1, 100, null]}`,
		`{"a": 1, "a": true}`:                 `{"a": true}`,
		`["1", 1]`:                            `["1", 1]`,
	} {
		value, err := ParseJSON(newJSONSpan(text))
		if got := value.CanonicalJSON(); err != nil || got != want {
			t.Errorf("%s: got %s (%v), want %s", text, got, err, want)
		}
	}
	if got := (*Value)(nil).CanonicalJSON(); got != "" {
		t.Errorf("an absent value: got %s", got)
	}
}
