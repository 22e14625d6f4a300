package suggest

import "testing"

func TestFindClosest(t *testing.T) {
	names := []string{"name", "tools", "allowed-tools", "disallowed-tools", "if"}
	for word, want := range map[string]string{
		"anme": "name", "Name": "name", "allowedTools": "allowed-tools", "allowed_tuol": "allowed-tools",
		"name": "", "it": "", "color": "", "": "",
	} {
		if got, _ := FindClosest(word, names); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
