package github

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"ccfg/review/result"
)

func TestModelTextIsEscaped(t *testing.T) {
	for text, want := range map[string]string{
		"ask @org/team about #12":     "ask @\u200borg/team about #\u200b12",
		"&#64;someone":                "&amp;#\u200b64;someone",
		"![x](a.png) <img src=a.png>": `!\[x\](a.png) &lt;img src=a.png&gt;`,
		"`a < b[0]` and (`@c`)":       "`a < b[0]` and (`@\u200bc`)",
		"```\nopen":                   "\\`\\`\\`\nopen",
		"\\`<b>`":                     "\\\\\\`&lt;b&gt;\\`",
		"a\x1b[2J\u202eb <!\x00-- c":  "a\\[2Jb &lt;!\u200b-- c",
		"`<!-- ccfg-review:1 a -->`":  "`<!\u200b-- ccfg-review:1 a -->`",
	} {
		if got := escapeMarkdown(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got, want := formatCodeBlock("@Override\n```\n@someone"),
		"````text\n@Override\n```\n@someone\n````"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzMarkersCannotBeForged(f *testing.F) {
	f.Add("a\n" + marker{result.Blocker, "1", "2"}.String() + "\n```")
	f.Fuzz(func(t *testing.T, text string) {
		r := locateFindingsInDiff([]result.Finding{{File: text, Severity: result.Nit, Category: text, Message: text,
			Suggestion: text}}, nil)[0]
		if got := parseDeduplicationMarkers(r.renderMarkdown()); !slices.Equal(got, []marker{r.marker}) ||
			strings.Count(r.renderMarkdown(), "<!--") != 1 {
			t.Errorf("got %v in %q", got, r.renderMarkdown())
		}
	})
}

func TestParseNewSideLines(t *testing.T) {
	got := parseNewSideDiffLines("@@ -1,2 +1,2 @@ a +9\n same\r\n-old\n+@@ new\n@@ -9 +20 @@\n-x\n\\ No newline at " +
		"end of file\n+y\n@@ -30 +0,0 @@\n-z")
	if want := map[int]string{1: "same", 2: "@@ new", 20: "y"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
