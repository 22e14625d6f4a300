package main

import (
	"fmt"
	"slices"
	"testing"

	"ccfg/core/check"
)

// Users have committed files like these. Never edit them: a failure means that ccfg broke backward compatibility.
const (
	frozenConfig = `version: 1
checks:
  hidden-agents-md: off
  long-instructions: warning
ignore:
  - /fixtures/
overrides:
  - paths: [/experiments/]
    checks: {broken-import: info}
suppress:
  - check: mcp-key-ignored
    file: .mcp.json
    text: cwd
    reason: another client reads it
tools: [Bush]
launch-budget: 2
expect:
  deny: [Read(.env)]
  ask: [Bash(git push)]
  allow: [Bash(make)]
templates: .ccfg/templates
`
	frozenBaseline = `# Findings that ` + "`ccfg lint`" + ` passes over.
ccfg-baseline 1
old%20notes/CLAUDE.md broken-import 4b62f914322c
`
)

func TestVersion1FilesAreCompatible(t *testing.T) {
	const broken = "See @docs/gone.md\n"
	ccfg := newExampleRunner(t, check.Example{
		{Path: ".ccfg.yaml", Text: frozenConfig},
		{Path: ".ccfg-baseline", Text: frozenBaseline},
		{Path: "CLAUDE.md", Text: "Run the tests before you commit.\n"},
		{Path: "AGENTS.md", Text: "Use tabs.\n"},
		{Path: "fixtures/CLAUDE.md", Text: broken},
		{Path: "experiments/CLAUDE.md", Text: broken},
		{Path: "old notes/CLAUDE.md", Text: broken + "And @docs/new.md\n"},
		{Path: "web/CLAUDE.md", Text: "<!-- ccfg-ignore broken-import: a reason -->\n" + broken},
		{Path: ".mcp.json", Text: `{"mcpServers": {"db": {"command": "db", "cwd": "db"}}}`},
		{Path: ".claude/settings.json", Text: `{"permissions": {"deny": ["Read(.env)", "Bush"]}}`},
	})
	var got []string
	for _, f := range ccfg.runLint() {
		got = append(got, fmt.Sprint(f.File, ":", f.Line, " ", f.Check))
		if f.File == "experiments/CLAUDE.md" && f.Severity != "info" {
			t.Errorf("the override does not apply: %+v", f)
		}
	}
	want := []string{
		".ccfg.yaml:16 over-launch-budget", ".ccfg.yaml:20 unmet-expectation",
		"experiments/CLAUDE.md:1 broken-import", "old notes/CLAUDE.md:2 broken-import",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
