package cursor

import (
	"strings"
	"testing"

	"ccfg/core/source"
)

// formatContext returns the path of p, then "key" or "value", then its word.
func formatContext(p Context) string {
	role := " value "
	if p.Key {
		role = " key "
	}
	return "/" + strings.Join(p.Path, "/") + role + p.Word.Text()
}

func parseCursorMarker(text string) (*source.File, int) {
	return source.NewFile("/f", []byte(strings.Replace(text, "‸", "", 1))), strings.Index(text, "‸")
}

func TestLocateInJSON(t *testing.T) {
	for text, want := range map[string]string{
		`‸`:                                  "/ value ",
		source.BOM + `{"a‸b": 1}`:            "/ key ab",
		`{"a": {"b": [1, {"c": "x y‸z"}]}}`:  "/a/b//c value yz",
		`{"a": "}\"{[", "b": {‸`:             "/b key ",
		`{"a": [], "b": tr‸`:                 "/b value tr",
		"{\"a\": \"open\n\"b\": {\"c‸":       "/b key c",
		"{\"a\": 1\r\"no comma\": {\"é‸\"}}": "/no comma key é",
		`}]{"a": ‸`:                          "/a value ",
	} {
		if got := formatContext(LocateInJSON(parseCursorMarker(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLocateInFrontmatter(t *testing.T) {
	for text, want := range map[string]string{
		"---\nna‸me: x\n---\n":                     "/ key name",
		source.BOM + "---\r\na: b c‸\r\n":          "/a value c",
		"---\na:\n  b: 1\n\n# note\n  c‸":          "/a key c",
		"---\na: # note\n  b:\n  - c: 1\n    d‸":   "/a/b/ key d",
		"---\na:\n- b\n- - c‸":                     "/a// key c",
		"---\na:\n- b\nc‸":                         "/ key c",
		"---\na: |\n  b: text\n  c‸":               "/a value c",
		"---\na: [\n  b,\n  {c: \"d‸":              "/a//c value d",
		"---\n'a': x\n\"b‸\": y":                   "/ key b",
		"---\ra:\r  b‸":                            "/a key b",
		"---\na: b # c‸":                           "",
		"---\na: b\n---\nc‸":                       "",
		"--‸-\na: b":                               "",
		"a: b\nc‸":                                 "",
		"---\ndescription: Use when: you th‸ink\n": "/description value think",
	} {
		got := ""
		if context, found := LocateInFrontmatter(parseCursorMarker(text)); found {
			got = formatContext(context)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzLocate(f *testing.F) {
	f.Add("---\na:\n  - b: [c, {\"d\": 'e'}] # f\n")
	f.Fuzz(func(t *testing.T, text string) {
		file := &source.File{Text: text}
		for offset := range len(text) + 1 {
			context, found := LocateInFrontmatter(file, offset)
			isValid := !found || context.Word.ContainsCursor(offset)
			if !isValid || !LocateInJSON(file, offset).Word.ContainsCursor(offset) {
				t.Fatalf("the word is not at %d", offset)
			}
		}
	})
}
