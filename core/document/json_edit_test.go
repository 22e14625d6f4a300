package document

import (
	"strings"
	"testing"

	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

var appendItemCases = [][2]string{
	{"", "{\n  \"a\": {\n    \"b\": [\n      1\n    ]\n  }\n}\n"},
	{"{}", "{\n  \"a\": {\n    \"b\": [\n      1\n    ]\n  }\n}"},
	{`{"x":0}`, `{"x":0, "a": {"b": [1]}}`},
	{`{"a": {"b": [ 0 ]}}`, `{"a": {"b": [ 0, 1 ]}}`},
	{`{"a": {"b": [9]}, "a": {"b": [0]}}`, `{"a": {"b": [9]}, "a": {"b": [0, 1]}}`},
	{"{\n\t\"a\": {\"b\": []}\n}\n", "{\n\t\"a\": {\"b\": [\n\t\t1\n\t]}\n}\n"},
	{"{\n \"a\": {\n  \"b\": [\n  ]\n }\n}\n\n", "{\n \"a\": {\n  \"b\": [\n   1\n  ]\n }\n}\n\n"},
	{source.BOM + "{\r\n    \"a\": {\r\n        \"é\": 0 \r\n    }\r\n}",
		source.BOM + "{\r\n    \"a\": {\r\n        \"é\": 0,\r\n" +
			"        \"b\": [\r\n            1\r\n        ] \r\n    }\r\n}"},
}

func TestAppendJSONItemKeepsFormatting(t *testing.T) {
	for _, c := range appendItemCases {
		if got, err := AppendJSONItem(source.NewFile("", []byte(c[0])), "1", "a", "b"); err != nil || got != c[1] {
			t.Errorf("%q:\n got %q (%v)\nwant %q", c[0], got, err, c[1])
		}
	}
}

func TestJSONEditErrors(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, text := range []string{`{"a": 1,}`, `[]`, `{"a": null}`, `{"a": {"b": ""}}`} {
		_, err := AppendJSONItem(source.NewFile("", []byte(text)), "1", "a", "b")
		if err == nil {
			t.Fatalf("%s: got no error", text)
		}
		messages.Add(text, err.Error())
	}
	if _, err := AddJSONMember(source.NewFile("", []byte(`{"a": 0}`)), "1", "a"); err == nil {
		t.Error("a member was replaced")
	}
}

func FuzzAddItemOnlyInserts(f *testing.F) {
	for _, c := range appendItemCases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, before string) {
		after, err := AppendJSONItem(&source.File{Text: before}, "1", "a", "b")
		if err != nil {
			return
		}
		root, syntaxErr := ParseJSON((&source.File{Text: after}).FullSpan())
		if items := root.Get("a", "b").List(); syntaxErr != nil || len(items) == 0 || items[len(items)-1].Text != "1" {
			t.Fatalf("%q gives %q", before, after)
		}
		same := 0
		for same < len(before) && before[same] == after[same] {
			same++
		}
		if !strings.HasSuffix(after, before[same:]) {
			t.Fatalf("%q is not within %q", before, after)
		}
	})
}
