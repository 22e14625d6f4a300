package document

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

func newJSONSpan(text string) source.Span { return source.NewFile("/f.json", []byte(text)).FullSpan() }

func TestJSONKeepsSpansAndLastDuplicateKey(t *testing.T) {
	value, err := ParseJSON(newJSONSpan(source.BOM + " {\"a\": 1,\r\n \"\\u0061\": [true, {\"b\": \"é\\n\"}]}\n"))
	if err != nil {
		t.Fatal(err)
	}
	b := value.Get("a").List()[1].Get("b")
	if b.Str() != "é\n" || b.Span.Text() != `"é\n"` || b.Span.Line() != 2 || b.Span.Column() != 25 {
		t.Errorf("b is %q, written %q at %d:%d", b.Str(), b.Span.Text(), b.Span.Line(), b.Span.Column())
	}
	if part := ParseJSONLazily(value.Span)("a"); part.Span != value.Get("a").Span {
		t.Errorf("the part at a is %q", part.Span.Text())
	}
}

func TestJSONSyntaxErrors(t *testing.T) {
	messages := golden.NewMessages(t)
	for text, want := range map[string]string{
		"":                             "1:1, 0 to remove",
		`{"a": [1,],}`:                 "1:9, 2 to remove",
		"{\n// why\n\"a\": \"//\"}":    "2:1, 1 to remove",
		`{"a": 1, /* b */ }`:           "1:8, 2 to remove",
		`{"a": 1 "b": 2,}`:             "1:9, 0 to remove",
		`{'a': 1}`:                     "1:2, 0 to remove",
		`{“a”: 1}`:                     "1:2, 0 to remove",
		"```json\n{}\n```":             "1:1, 0 to remove",
		`{a: 1}`:                       "1:2, 0 to remove",
		`{"a": "C:\dir"}`:              "1:11, 0 to remove",
		`{"a": 1`:                      "1:8, 0 to remove",
		`{} x`:                         "1:4, 0 to remove",
		strings.Repeat("[", 1_000_000): "1:10001, 0 to remove",
	} {
		_, err := ParseJSON(newJSONSpan(text))
		if got := fmt.Sprintf("%d:%d, %d to remove", err.At.Line(), err.At.Column(), len(err.Remove)); got != want {
			t.Errorf("%.30q: got %s, want %s", text, got, want)
		}
		messages.Add(fmt.Sprintf("%.30q", text), err.Message)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"a": [1, "b", null], /* c */ "d": {},}`)
	f.Add(" [-1.5e3 , {\"\\ud83d\": false} ]\n")
	f.Fuzz(func(t *testing.T, text string) {
		value, err := ParseJSON(newJSONSpan(text))
		if err != nil {
			value = ParseLenientJSON(newJSONSpan(text))
			if (value == nil) != (err.Remove == nil) {
				t.Fatalf("%s: removing %d spans, but parsed leniently as %v", err, len(err.Remove), value)
			}
			return
		}
		for node := range value.Walk() {
			if !json.Valid([]byte(node.Span.Text())) {
				t.Fatalf("a value has the span %q", node.Span.Text())
			}
		}
	})
}
