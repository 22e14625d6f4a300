package skills

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/source"
)

func newBodySpan(text string) source.Span { return source.NewFile("/a.md", []byte(text)).FullSpan() }

func listShellCommands(text string) (commands []string) {
	for _, line := range findShellCommands(newBodySpan(text)) {
		commands = append(commands, line.text)
	}
	return commands
}

func TestFindShellCommands(t *testing.T) {
	for text, want := range map[string][]string{
		"!`a` and !` b `": {"a", "b"}, "x\n```!\na\r\nb\n```": {"a\nb"}, "```sh\nx = !`a`\n```": {"a"},
		"`` !`a` ``": {"a"}, "`!` then !`a`": {"a"}, "!`a\nb`": {"a\nb"},
		"x=!`a`": nil, "\\!`a`": nil, "`a !` and `b`": nil, "` !`a` `": nil, "!` `": nil, "!`a": nil, "```!\na": nil,
	} {
		if got := listShellCommands(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestFindArgumentUses(t *testing.T) {
	for want, texts := range [][]string{
		{`\$1`, "$10", "$1k", "$1_", "$1.50", "$1,000", "${1}", "awk '{print $1}'", "awk -F: '{ print $0, $1 }'"},
		{
			"$1", "$1.", "$1,5", `\\$1`, "a$1",
			"'{print $1}'", "awk '{s+=$1}'", `awk "{print $1}"`, "awk '/x/ {print $1}'",
		},
	} {
		for _, text := range texts {
			if got := len(findArgumentPlaceholders(newBodySpan(text), "1")); got != want {
				t.Errorf("%q has %d uses, want %d", text, got, want)
			}
		}
	}
}

func TestParseWorkflowMeta(t *testing.T) {
	const validScript = "// a\n/* b */ export const meta = {name: 'a', x: [{name: 'no'}], \"description\": `b}`,}\n" +
		"return {name: 'c'}"
	for script, want := range map[string]string{
		validScript:                                   "map[description:b} name:a]",
		"export const meta = {name: 'a' + 'b'}":       "map[]",
		"const a = 1; export const meta = {name:'a'}": "map[]",
		"export const meta = {name: 'a":               "map[]",
	} {
		if got := fmt.Sprint(parseWorkflowMeta(script)); got != want {
			t.Errorf("%q gives %s, want %s", script, got, want)
		}
	}
}

func TestEveryShellCommandInPlainTextIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.StringMatching(`[a-z]([a-z |$]*[a-z])?`)).Draw(t, "commands")
		var text strings.Builder
		for _, command := range want {
			text.WriteString(rapid.StringMatching("[a-z!\n]*( `[a-z!]+x`)?[ \n]").Draw(t, "text"))
			text.WriteString("!`" + command + "` ")
		}
		if got := listShellCommands(text.String()); !slices.Equal(got, want) {
			t.Fatalf("%q gives %q", text.String(), got)
		}
	})
}

func FuzzBody(f *testing.F) {
	for _, seed := range []string{
		"!`a` $1", "```!\na\n```", "awk '{print $1}'", "export const meta = {name: 'a', /* b */ c: [`d`]}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		body := newBodySpan(text)
		for _, line := range findShellCommands(body) {
			if line.text == "" || !strings.Contains(line.at.Text(), "!") {
				t.Errorf("the command %q is located at %q", line.text, line.at.Text())
			}
		}
		for _, use := range findArgumentPlaceholders(body, "1") {
			if use.Text() != "$1" {
				t.Errorf("a use covers %q", use.Text())
			}
		}
		for _, value := range parseWorkflowMeta(text) {
			if !strings.Contains(text, value) {
				t.Errorf("%q is not in the script", value)
			}
		}
	})
}
