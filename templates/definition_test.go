package templates

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/frontmatter"
	"ccfg/core/source"
)

func TestDescriptionRoundTrips(t *testing.T) {
	fragments := rapid.OneOf(rapid.StringMatching(`[\x00-\x{1FFFF}]*`),
		rapid.SampledFrom([]string{"---", ": ", " #", `"`, "'", `\`, "\n", "\r\n", "{{name}}", "{{description}}",
			"true", "- ", "!`a`"}))
	rapid.Check(t, func(t *rapid.T) {
		description := strings.Join(rapid.SliceOfN(fragments, 1, 6).Draw(t, "pieces"), "") + "."
		text, err := Set{}.RenderDefinition("agent", "a", description, NewStringField("description", description))
		block := frontmatter.Read(source.NewFile("", []byte(text)))
		if err != nil || block.Fields.Get("description").Str() != description ||
			block.Fields.Get("tools").Str() != "Read, Grep, Glob" || len(block.Repaired) > 0 {
			t.Fatalf("%v:\n%s", err, text)
		}
	})
}

func TestDescriptionIsEscapedInBody(t *testing.T) {
	for _, c := range [][3]string{
		{"skill", "Run !`make` on $1, $ARGUMENTS and {{name}}", "Run !\\`make` on \\$1, \\$ARGUMENTS and {{name}}\n"},
		{"rule", "--- see @a.md <!-- b", "\\--- see \\@a.md \\<!-- b\n"},
	} {
		if got, err := (Set{}).RenderDefinition(c[0], "a", c[1]); err != nil || got != c[2] {
			t.Errorf("%s: got %q (%v), want %q", c[0], got, err, c[2])
		}
	}
}
