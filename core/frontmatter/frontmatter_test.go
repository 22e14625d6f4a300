package frontmatter

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

func parseText(text string) *Block { return Read(&source.File{Text: text}) }

func addFences(yaml string) string { return "---\n" + yaml + "\n---\nBody\n" }

func toCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func applyFix(text string, fix *check.Fix) string {
	for _, edit := range slices.Backward(fix.Edits) {
		text = text[:edit.At.Start] + edit.Text + text[edit.At.End:]
	}
	return text
}

func TestFieldsAndBody(t *testing.T) {
	for _, test := range []struct{ text, value, raw, body string }{
		{addFences("k: a"), "a", "a", "Body\n"},
		{"\ufeff--- \r\n\r\nk: a\r\n--- \r\n\r\nBody", "a", "a", "Body"},
		{"---\nk: a---Body", "a", "a", "Body"},
		{addFences("j: é: à\nk: Use \"x\": y"), `Use "x": y`, `Use "x": y`, "Body\n"},
		{addFences("j:\n\t- a\nk: b"), "b", "b", "Body\n"},
		{addFences("k: a: b\u00a0"), "a: b\u00a0", "a: b\u00a0", "Body\n"},
		{addFences("k: Use for: "), "Use for:", "Use for:", "Body\n"},
		{addFences("j: a: b\nk: true # note"), "true # note", "true # note", "Body\n"},
		{addFences("j: a: b\nk: \"c\" # note"), "c", `"c"`, "Body\n"},
		{addFences(`k: "a"#b`), `"a"#b`, `"a"#b`, "Body\n"},
		{addFences("k: !_a b"), "!_a b", "!_a b", "Body\n"},
		{addFences("j: [a, !b]\nk: c # note"), "c", "c", "Body\n"},
		{addFences("j: [\n  a\n]\nk: b"), "b", "b", "Body\n"},
		{toCRLF(addFences("k: [a] [b]")), "[a] [b]", "[a] [b]", "Body\r\n"},
		{toCRLF(addFences("j:\n\t- a\nk: b # note")), "b", "b", "Body\r\n"},
		{toCRLF(addFences("k: [a] b")), "", "", "Body\r\n"},
		{toCRLF(addFences("j: a: b\nk: c # note")), "", "", "Body\r\n"},
		{addFences("k: a\n...\nj: b"), "", "", "Body\n"},
		{"\ufeff\n" + addFences("k: a"), "", "", "\n" + addFences("k: a")},
	} {
		block := parseText(test.text)
		got, raw := block.Fields.Get("k"), ""
		if got != nil {
			raw = got.Span.Text()
		}
		if got.Str() != test.value || raw != test.raw || block.Body.Text() != test.body {
			t.Errorf("%q: got value %q, raw text %q, body %q", test.text, got.Str(), raw, block.Body.Text())
		}
	}
}

func TestProblems(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, test := range []struct {
		text        string
		kind        ProblemKind
		want, fixed string // want is the position and the discarded keys
	}{
		{"\n" + addFences("k: a"), Unrecognized, "2:1 [k]", addFences("k: a")},
		{"# Title\n" + addFences("k: a"), Unrecognized, "2:1 [k]", ""},
		{"```markdown\n" + addFences("k: a") + "```\n", Unrecognized, "2:1 [k]", ""},
		{"----\nk: a\n----\nBody\n", Unrecognized, "1:1 [k]", addFences("k: a")},
		{"---\rk: a\r---\rBody\r", Unrecognized, "1:1 [k]", addFences("k: a")},
		{"---\nk: a\nBody", Unrecognized, "1:1 [k]", ""},
		{"k: a\n---\nBody", Unrecognized, "1:1 [k]", ""},
		{addFences("j: a --- b\nk: c"), Truncated, "2:6 [k]", addFences(`j: "a --\x2d b"` + "\nk: c")},
		{
			addFences("paths:\n  - *.js # web\n  - !a\nk: b"), Invalid, "3:5 [paths k]",
			addFences("paths:\n  - \"*.js\" # web\n  - \"!a\"\nk: b"),
		},
		{addFences(`k: "a", "b"`), Invalid, "2:4 [k]", addFences(`k: ["a", "b"]`)},
		{addFences(`k: "C:\dist"`), Invalid, "2:4 [k]", addFences(`k: 'C:\dist'`)},
		{addFences(`k: "it\'s"`), Invalid, "2:4 [k]", addFences(`k: "it's"`)},
		{addFences("k: 'it's'"), Invalid, "2:4 [k]", addFences(`k: "it's"`)},
		{addFences("k:a"), Invalid, "2:3 [k]", addFences("k: a")},
		{addFences("k: [\na\n]"), Invalid, "3:1 [k]", addFences("k: [\n  a\n  ]")},
		{addFences("j: >\n  a\nk: b: c"), Invalid, "4:4 [j k]", addFences("j: >\n  a\nk: \"b: c\"")},
		{addFences("k: a\nstray"), Invalid, "3:1 [k]", ""},
		{
			toCRLF(addFences("description: a\n<example>\nuser: b\n</example>\nk: c")), Invalid, "3:1 [description k]",
			toCRLF(addFences("description: >-\n  a\n  <example>\n  user: b\n  </example>\nk: c")),
		},
		{
			toCRLF(addFences("k: [a] b")), Invalid,
			"2:4 [k]", toCRLF(addFences(`k: "[a] b"`)),
		},
		{addFences("j: |\n  a\nk: 'b'\n\t"), Invalid, "5:1 [j k]", addFences("j: |\n  a\nk: 'b'\n")},
		{addFences("k: |\n  a\n \tb"), Invalid, "4:2 [k]", ""},
		{addFences("j: |\n  a\nk: [-]"), Invalid, "4:4 [j k]", addFences("j: |\n  a\nk: \"[-]\"")},
		{addFences("k: issue #42"), Misread, "2:10 []", addFences(`k: "issue #42"`)},
		{addFences("k: !a b"), Misread, "2:4 []", addFences(`k: "!a b"`)},
		{addFences("j: a: b\nk: true # c"), Misread, "3:4 []", addFences("j: \"a: b\"\nk: true # c")},
		{addFences("j: a: b\nk: issue #42"), NeedsRepair, "2:4 []", addFences("j: \"a: b\"\nk: \"issue #42\"")},
		{addFences("k: &a [*a]"), TooLarge, "2:8 []", ""},
	} {
		block := parseText(test.text)
		if len(block.Problems) != 1 {
			t.Errorf("%q: got problems %+v", test.text, block.Problems)
			continue
		}
		problem, fixed := block.Problems[0], ""
		if problem.Fix != nil {
			fixed = applyFix(test.text, problem.Fix)
		}
		got := fmt.Sprintf("%d:%d %v", problem.At.Line(), problem.At.Column(), block.DiscardedKeys())
		messages.Add(strconv.Quote(test.text), problem.Message, "  help: "+problem.Help)
		if problem.Kind != test.kind || got != test.want || fixed != test.fixed {
			t.Errorf("%q: got kind %d, %s, fixed as %q", test.text, problem.Kind, got, fixed)
		}
	}
}

func TestValidInputHasNoProblem(t *testing.T) {
	for _, text := range []string{
		"", "---\n---\n", addFences("# only a comment"), addFences("A title between thematic breaks"),
		addFences("k: a # note"), addFences("j: &a b\nk: *a"),
		addFences("k: a") + "---\nj: b\n---\n", "---\nk: a\n  ---\nSome text\n\n---\n",
		"# Title\n\n---\n\nNote: this is prose\n\n---\n",
		addFences("k: 'a'\n\t\nj: b\n\t\n\t# c"), addFences("k: a\nj: |\n  b\n\t"),
		addFences("k: a\nj: 'b'\t# c"), addFences("k: [:a, :b]"),
		"```yaml\nj: b\n" + addFences("k: a") + "```\n",
		"Start with:\n```\n" + addFences("k: a") + "```\n", "note: this is prose\n\nAnd more.\n\n---\n",
	} {
		if problems := parseText(text).Problems; len(problems) > 0 {
			t.Errorf("%q: got problems %+v", text, problems)
		}
	}
}

func TestUTF16IsNotDecoded(t *testing.T) {
	block := Read(&source.File{Text: addFences("k: a"), Path: "/a.md", Encoding: source.UTF16LE})
	if block.Fields != nil || block.IntendedFields.Get("k").Str() != "a" ||
		block.FindProblemThatDiscardsKeys().Fix.SaveAsUTF8 != "/a.md" {
		t.Errorf("got %+v", block)
	}
}

// assertInvariants checks that all spans lie in the file and that a fix for invalid YAML produces valid YAML.
func assertInvariants(t *testing.T, text string) {
	file := &source.File{Text: text}
	block := Read(file)
	for _, root := range []*document.Value{block.Fields, block.IntendedFields} {
		for value := range root.Walk() {
			if span := value.Span; span.File != file || span.Start > span.End || span.End > len(text) {
				t.Fatalf("%q has a value at %+v", text, span)
			}
		}
	}
	for _, problem := range block.Problems {
		if _ = problem.At.Text(); problem.Fix == nil || problem.Kind != Invalid && problem.Kind != NeedsRepair {
			continue
		}
		fixed := applyFix(text, problem.Fix)
		if after := parseText(fixed); after.Fields == nil || len(after.Repaired) > 0 {
			t.Errorf("%q is fixed as %q", text, fixed)
		}
	}
}

func TestRandomFrontmatter(t *testing.T) {
	part := rapid.SampledFrom([]string{
		"a", "b c", "é", ": ", " #", `"`, "'", `\`, "[", "]", "{", "}", ",", "*", "!", "&", "|", ">", " ",
		"\n", "\n  ", "\n\t", "\n  - ", "\nk: ", "\npaths: ", "\ndescription: ",
	})
	for seed := range 3000 {
		text := addFences("j: " + strings.Join(rapid.SliceOfN(part, 1, 10).Example(seed), ""))
		assertInvariants(t, text)
		assertInvariants(t, toCRLF(text))
	}
}

func FuzzRead(f *testing.F) {
	f.Add(addFences("description: a: b\n  c\npaths:\n\t- *.js\n  - !a{b}\nk: \"x\", \"y\" --- z"))
	f.Add(toCRLF("\n----\nk: [a] b\n...\n"))
	f.Fuzz(assertInvariants)
}
