package document

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

func parseEmbeddedYAML(text string) (*Value, *SyntaxError) {
	const before, after = "é\n", "\n]"
	return ParseYAML((&source.File{Text: before + text + after}).Span(len(before), len(before)+len(text)))
}

func TestYAMLValuesAndSpans(t *testing.T) {
	for _, test := range []struct {
		yaml          string
		kind          Kind
		text, written string
	}{
		{"k: yes", String, "yes", "yes"},
		{"k: 2026-01-02", String, "2026-01-02", "2026-01-02"},
		{"k: 1_000", String, "1_000", "1_000"},
		{"k: True", Bool, "true", "True"},
		{"k: 1.50 # note", Number, "1.5", "1.50"},
		{"k: 0x1F", Number, "31", "0x1F"},
		{"k: 010", Number, "10", "010"},
		{"k:\nj: 1", Null, "null", ""},
		{"k: !!str 12", String, "12", "!!str 12"},
		{"k: !a b", String, "b", "!a b"},
		{"k: 1\nk: 2", Number, "2", "2"},
		{"\ufeffé: 😀\r\nk: é\r\n  à\r\n", String, "é à", "é\r\n  à"},
		{"j: a\u2028b\xff\nk: a\x01", String, "a\x01", "a\x01"},
		{`k: "a\"b" # c`, String, `a"b`, `"a\"b"`},
		{`k: "\/\\/\ud83d\ude00"`, String, `/\/😀`, `"\/\\/\ud83d\ude00"`},
		{`k: a\/b`, String, `a\/b`, `a\/b`},
		{"k: 'it''s'", String, "it's", "'it''s'"},
		{"k: |- # note\n  a\n\n  # b\n\nj: 1", String, "a\n\n# b", "|- # note\n  a\n\n  # b"},
		{"k: |\n  \ta\n\t\nj: 1", String, "\ta\n", "|\n  \ta"},
		{"k: [a?, {b: c}, d: e, # ]\n ]", List, "", "[a?, {b: c}, d: e, # ]\n ]"},
		{"k: , a", String, ", a", ", a"},
		{"k:\n-\ta\n- :", List, "", "-\ta\n- :"},
		{"k: {a: , b: c}", Object, "", "{a: , b: c}"},
		{"k: []", List, "", "[]"},
		{"k:\n  - a\n  - b: 1\nj: 1", List, "", "- a\n  - b: 1"},
		{"k:\n  a: {b}\n", Object, "", "a: {b}"},
		{"j: &x a\nk: *x", String, "a", "*x"},
		{"j: &x {k: a}\n<<: *x", String, "a", "a"},
		{"---\nk: a\n...\n", String, "a", "a"},
	} {
		root, err := parseEmbeddedYAML(test.yaml)
		got := root.Get("k")
		if err != nil || got.Type() != test.kind || got.Text != test.text || got.Span.Text() != test.written {
			t.Errorf("%q gives %+v, %v", test.yaml, got, err)
		}
	}
}

func TestYAMLErrors(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	messages := golden.NewMessages(t)
	for _, test := range []struct {
		yaml, at     string
		exceedsLimit bool
	}{
		{"a: 1\nb: c: d\ne: 1", "b: c: d", false},
		{"a:\n  - b\n  - *.js\nc: 1", "- *.js", false},
		{"a:\n\t- b", "- b", false},
		{"a: 1\nb: \"c\nd: 1", `b: "c`, false},
		{"a: 1\nb:\n    - c\n  - d\ne: 1", "- d", false},
		{"a: 1\n---\nb: 1", "b: 1", false},
		{"a:\u00a01\nb: 1", "\u00a0", false},
		{"```yaml\na: 1\n```", "```yaml", false},
		{"a: &a [*a]", "*a", true},
		{strings.Repeat("[", 101) + strings.Repeat("]", 101), "", true},
		{bomb, "*a10", true},
		{strings.Repeat("a", MaxYAMLSize+1), "", true},
	} {
		_, err := parseEmbeddedYAML(test.yaml)
		if err == nil || err.At.Text() != test.at || err.ExceedsLimit != test.exceedsLimit {
			t.Fatalf("%.40q gives %v", test.yaml, err)
		}
		messages.Add(fmt.Sprintf("%.40q", test.yaml), err.Message)
	}
}

func assertYAMLStringRoundTrips(t *testing.T, text string) {
	rawText := FormatYAMLString(text)
	root, err := parseEmbeddedYAML("k: " + rawText + "\nj: 1")
	if got := root.Get("k"); err != nil || !got.Is(String) || got.Text != text || got.Span.Text() != rawText {
		t.Errorf("%q is written as %s, and read as %+v, %v", text, rawText, got, err)
	}
	if strings.Contains(rawText, "---") || strings.ContainsAny(rawText, "\r\n") {
		t.Errorf("%q is written as %q", text, rawText)
	}
}

func TestYAMLStringRoundTrips(t *testing.T) {
	tokens := []string{"a", " ", ": ", " #", `"`, "'", `\`, "/", "--", "-", "\n", "true", "1", "?", `\ud800`}
	part := rapid.OneOf(rapid.StringN(0, 2, -1), rapid.SampledFrom(tokens))
	for seed := range 2000 {
		assertYAMLStringRoundTrips(t, strings.Join(rapid.SliceOfN(part, 0, 5).Example(seed), ""))
	}
	if got := FormatYAMLString("Review a change, and say why"); strings.Contains(got, `"`) {
		t.Errorf("plain prose is written as %s", got)
	}
}

func FuzzYAML(f *testing.F) {
	f.Add("a: &x [b?, \"\\/\"]\r\nc: |\n \td\n? e\n: *x\nf: !g {h, i: j}")
	f.Fuzz(func(t *testing.T, text string) {
		root, err := parseEmbeddedYAML(text)
		if err != nil {
			_ = err.At.Text()
		}
		for value := range root.Walk() {
			span := value.Span
			if span.Start < len("é\n") || span.Start > span.End || span.End > len("é\n")+len(text) {
				t.Errorf("%q has a value at %d to %d", text, span.Start, span.End)
			}
		}
		if utf8.ValidString(text) {
			assertYAMLStringRoundTrips(t, text)
		}
	})
}

func BenchmarkYAML(b *testing.B) {
	yaml := "name: reviewer\ndescription: " + strings.Repeat("Reviews a change. ", 12) + "\ntools: [Read, Grep]\n"
	text := (&source.File{Text: yaml}).FullSpan()
	for b.Loop() {
		if _, err := ParseYAML(text); err != nil {
			b.Fatal(err)
		}
	}
}
