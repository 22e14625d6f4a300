package schema_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/source"
)

func parseYAML(t *testing.T, text string) *document.Value {
	value, err := document.ParseYAML(source.NewFile("/a.md", []byte(text)).FullSpan())
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func applyFix(fix *check.Fix) string {
	if fix == nil {
		return ""
	}
	return check.ApplyEdits(fix.Edits[0].At.File, fix.Edits)
}

func TestRewriteFixPreservesYAMLStyle(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"a: sh $D/x # why\n", "a: sh \"$D\"/x # why\n"},
		{"a: $D/x\n", "a: \"\\\"$D\\\"/x\"\n"},
		{"a: '$D/x'\n", "a: '\"$D\"/x'\n"},
		{"a: \"$D/x\"\n", "a: \"\\\"$D\\\"/x\"\n"},
		{"a: |\n  $D/x\n", "a: |\n  \"$D\"/x\n"},
		{"a: >\n  sh\n  $D/x\n", ""},
	} {
		value := parseYAML(t, test.text).Get("a")
		fix := schema.NewReplaceScalarFix("", value, strings.Replace(value.Text, "$D", `"$D"`, 1))
		if got := applyFix(fix); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestPrependMemberFixPreservesYAMLStyle(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"a:\r\n  - command: x\r\n", "a:\r\n  - type: command\r\n    command: x\r\n"},
		{"a:\n  - {command: x}\n", "a:\n  - {\"type\": \"command\", command: x}\n"},
	} {
		fix := schema.NewPrependMemberFix(parseYAML(t, test.text).Get("a").Items[0], "type", "command")
		if got := applyFix(fix); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestRewriteFixProducesJSONString(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab\"\\\né😀 ")))
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		replacement := before + rapid.StringMatching(`["a$/]*`).Draw(t, "added") + after
		value, _ := document.ParseJSON(source.NewFile("/a.json", []byte(document.QuoteJSON(before+after))).FullSpan())
		if got := applyFix(schema.NewReplaceScalarFix("", value, replacement)); got != document.QuoteJSON(replacement) {
			t.Fatalf("got %s for %q", got, replacement)
		}
	})
}
