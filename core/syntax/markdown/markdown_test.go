package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

func newBodySpan(text string) source.Span { return source.NewFile("/a.md", []byte(text)).FullSpan() }

func formatPartsWithAtSign(document *Document) []string {
	var parts []string
	for _, part := range document.Parts {
		if strings.Contains(part.Text(), "@") {
			kind := []string{"prose", "item", "tag", "html"}[part.Kind]
			parts = append(parts, kind+" "+strings.TrimSpace(part.Text()))
		}
	}
	return parts
}

func TestParts(t *testing.T) {
	for text, want := range map[string][]string{
		"a @b_c [d\n":                  {"prose a @b_c [d"},
		"**@a** `@b` \\@c \\*@d":       {"prose @a", "prose @d"},
		"@a\n===\n":                    {"prose @a"},
		"x\n===\n    @a\n":             nil,
		"- `x @a` @b\n":                {"item `x @a` @b", "prose @b"},
		"<div>\n@a\n\n@b <!-- @c -->":  {"html <div>\n@a", "prose @b", "tag <!-- @c -->"},
		"- a\n<tag>\n@b\n":             {"html <tag>\n@b"},
		"- <div>\n@a\n- @b":            {"html <div>\n@a", "item @b", "prose @b"},
		"- a\n</div>\n- @b":            {"item @b", "prose @b"},
		"- a\n  - b\n\n  `c @d`":       nil,
		"> ```\n@a":                    {"prose @a"},
		"> a\n<tag>\n@b":               {"prose @b"},
		"a\n\t\n\t@b":                  {"prose @b"},
		"- a\n      b\n\n      @c":     {"item @c", "prose @c"},
		"[a]:\n@b\n'c @d'\n@e":         {"prose @e"},
		"\ufeff**@a**":                 {"prose @a"},
		"<a_b>@c</a_b>@d":              {"prose @c", "prose @d"},
		"![@a](u)":                     nil,
		"a\n <!-- @b -->\n":            {"tag <!-- @b -->"},
		"```\n\nx\n\n@a\n```\n\n@b":    {"prose @b"},
		"```\r@a\r```\r@b":             {"prose @b"},
		"[@a][r]\n\nplain\n\n[r]: u\n": {"prose @a"},
	} {
		if got := formatPartsWithAtSign(Parse(newBodySpan(text), "@")); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestMarkupBeyondLimitIsPlainText(t *testing.T) {
	messages := golden.NewMessages(t)
	for name, text := range map[string]string{
		"inline budget":  strings.Repeat("[", 1<<16) + " `@a`",
		"nesting":        strings.Repeat("> ", 1000) + "    @a",
		"paragraph size": strings.Repeat("a\n", 1<<18) + "`@a`",
		"part count":     strings.Repeat("@a\n\n", maxParts+1),
	} {
		document := Parse(newBodySpan(text), "@")
		if document.Limit == nil || document.Parts[0].Kind != PlainText {
			t.Fatalf("%s: got the limit %v and %.40q", name, document.Limit, formatPartsWithAtSign(document)[0])
		}
		messages.Add(name, document.Limit.Message)
	}
	if limit := Parse(newBodySpan(strings.Repeat("a\n", 1<<18)+"@a"), "@").Limit; limit != nil {
		t.Errorf("a long paragraph without markup is past the limit %v", limit)
	}
}

func TestLinks(t *testing.T) {
	text := "[a](a.md#top) ![b](<img/b c.png>) [c](c%20d.md?x) [e][e] `[f](f.md)`\n" +
		"[g](https://x.test/g) [h](#h) [i](/i.md) [j](mailto:j) [k]()\n\n```\n[l](l.md)\n```\n\n[e]: ../e.md\n"
	var got []string
	for _, link := range FindRelativeLinks(newBodySpan(text)) {
		got = append(got, link.Target+" at "+link.At.Text())
	}
	want := []string{"a.md at a.md#top", "img/b c.png at img/b c.png", "c d.md at c%20d.md?x", "../e.md at ../e.md"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInCodeBlock(t *testing.T) {
	text := "$1\n\n```\n$2\n```\n`$3`\n\n    $4\n\n- a\n\n    $5\n"
	document := Parse(newBodySpan(text), "$")
	for mark, want := range map[string]bool{"$1": false, "$2": true, "$3": false, "$4": true, "$5": false} {
		if got := document.IsInCodeBlock(strings.Index(text, mark)); got != want {
			t.Errorf("%s: got %v", mark, got)
		}
	}
}

func TestLineEndingsAreEquivalent(t *testing.T) {
	tokens := []string{"\n", "\n", "\n\n", "a", "@a", " ", "    ", "- ", "1. ", "> ", "```", "~~~", "`", "<!--", "-->",
		"<div>", "<pre>", "</pre>", "===", "# ", "[@a]", "[@a]: u", "*", "\t"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 0, 60).Draw(t, "pieces"), "")
		want := strings.Join(formatPartsWithAtSign(Parse(newBodySpan(text), "@")), "|")
		for _, ending := range []string{"\r\n", "\r"} {
			document := Parse(newBodySpan(strings.ReplaceAll(text, "\n", ending)), "@")
			got := strings.Join(formatPartsWithAtSign(document), "|")
			if strings.ReplaceAll(got, ending, "\n") != want {
				t.Fatalf("%q with %q: got %q, want %q", text, ending, got, want)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("- a @b `c`\n\n<!-- d -->\n[e](f)\n\n[g]: h\n===\n> -\t@i\nj\n```\n@k")
	f.Fuzz(func(t *testing.T, text string) {
		in := newBodySpan(text)
		document, end := Parse(in, "@", "<!--", "]("), 0
		for _, part := range document.Parts {
			if part.Start >= part.End || part.End > in.End || document.IsInCodeBlock(part.Start) {
				t.Fatalf("part %d to %d is empty, outside the text or in code", part.Start, part.End)
			}
			if part.Kind == ItemLine {
				continue
			}
			if part.Start < end {
				t.Fatalf("part %d to %d overlaps the one before it", part.Start, part.End)
			}
			end = part.End
		}
	})
}

func BenchmarkPathologicalInput(b *testing.B) {
	for _, unit := range []string{
		"[", "[a](", "[a](<", "![[]", "*a_ ", "> ", "- ", "`a``", "<a ", "a <!--", "a <?",
		"[a]: b\n", "[a]: b \"\n", "# [@[\n", "-\n\n",
	} {
		for _, size := range []int{16 << 10, 1 << 20} {
			text := newBodySpan(strings.Repeat(strings.Repeat(unit, size/len(unit))+"@\n\n", 1<<20/size))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				for b.Loop() {
					Parse(text, "@")
				}
			})
		}
	}
}
