package memory

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/source"
)

func parseText(text string) *parsedFile {
	return parseFileCached(source.NewFile("/CLAUDE.md", []byte(text)))
}

func joinImportPaths(text string) string {
	var paths []string
	for _, ref := range parseText(text).imports {
		paths = append(paths, ref.path)
	}
	return strings.Join(paths, "|")
}

func TestFrontmatterAndCommentsAreStripped(t *testing.T) {
	for text, want := range map[string]string{
		"a\r\nb <!-- c -->\r\n":                       "a\r\nb <!-- c -->\r\n",
		"a\r\n\r\n<!-- c -->\r\n\r\nb\r\n":            "a\n\nb\n",
		"a\rb\r<!-- c -->\rd":                         "a\nb\nd",
		"a\n\n  <!-- c --> x <!-- d --> y\n\n\nb":     "a\n\n   x  y\n\n\nb",
		"a\n\n<!-- c -->  \n  \nb":                    "a\n\n  \nb",
		"a\n <!-- c -->\nb":                           "a\n <!-- c -->\nb",
		"<!-->\nb\n\n<!-- c\n\nd\n\n-->\ne":           "<!-->\nb\n\ne",
		"- a\n  <!-- c -->\n<!-- d -->\n- b":          "- a\n  <!-- c -->\n- b",
		source.BOM + "<!-- c -->\n\n<!-- d -->\nx":    source.BOM + "<!-- c -->\n\nx",
		source.BOM + "---\na: b\n---\n\n\n  body\nz ": "body\nz ",
		"caf\xe9 \xe2\x82":                            "caf\ufffd \ufffd",
		"\xff\xfea\x00":                               "\ufffd\ufffda\x00",
	} {
		if got := parseText(text).text; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFindImports(t *testing.T) {
	for text, want := range map[string]string{
		"@a.md, @b.json. @c.MD?! @d.md's @e.md#x":       "a.md|c.MD|d.md's|e.md",
		`@a\ b.md @c\d.md @~/e.md @~f.md @é.md @/ @/g`:  "a b.md|c|~/e.md|/g",
		"x@a.md (@b.md) `@c.md` ![@d.md](u) [@e.md](u)": "e.md",
		"\u00a0@a.md\u3000@b.md":                        "a.md|b.md",
		"- **@a.md** `x @b.md y` @c.md":                 "b.md|c.md|a.md",
		"- > `x @a.md y`":                               "",
		"> <!-- @a.md --> `x @b.md y`":                  "b.md",
		"<div>\n@a.md\n\n@b.md\n\n<!-- c\n\n@d.md":      "b.md",
		"@a/__b__/c.md":                                 "a/",
	} {
		if got := joinImportPaths(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLineEndingsDoNotChangeImports(t *testing.T) {
	lines := []string{
		"", "", "@a.md", "x @b.md.", "- `x @c.md y`", "  @d.md", "    @e.md", "```", "<div>", "<!--", "-->", "> @f.md",
		"# @g.md",
	}
	rapid.Check(t, func(t *rapid.T) {
		drawn := rapid.SliceOfN(rapid.SampledFrom(lines), 0, 12).Draw(t, "lines")
		if lf, crlf := joinImportPaths(strings.Join(drawn, "\n")),
			joinImportPaths(strings.Join(drawn, "\r\n")); lf != crlf {
			t.Fatalf("%q with LF, %q with CRLF", lf, crlf)
		}
	})
}

func FuzzParseFile(f *testing.F) {
	f.Add("---\na: b\n---\n<!-- c --> @a.md\n- `x @b\\ c.md y`\n")
	f.Fuzz(func(t *testing.T, text string) {
		if slices.ContainsFunc(parseText(text).imports, func(ref importRef) bool {
			return ref.path == "" || ref.at.Text()[0] != '@'
		}) {
			t.Fatal("an import is not an @ and a path")
		}
	})
}
