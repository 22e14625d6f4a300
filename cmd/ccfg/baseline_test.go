package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/internal/engine/lint"
)

func (s cliRunner) commitAll() {
	s.t.Helper()
	assertNoError(s.t, exec.Command("git", "-C", s.dir, "add", "-A").Run())
	assertNoError(s.t, exec.Command("git", "-C", s.dir, "-c", "user.name=test", "-c", "user.email=test@example.invalid",
		"-c", "commit.gpgsign=false", "commit", "-q", "--no-verify", "--allow-empty", "-m", "test").Run())
}

func TestBaselineAcceptsEveryCheck(t *testing.T) {
	forEachCheck(t, func(t *testing.T, c lint.Check) {
		ccfg := newExampleRunner(t, c.Bad)
		if lint.IsSecretCheck(c.ID) {
			ccfg.commitAll()
		}
		written, got := ccfg.run("lint", "--write-baseline"), ccfg.run("lint", "--fail-on=warning", "--format=json")
		if written.status != 0 || got.status != 0 || strings.Contains(got.stdout, `"notices"`) {
			t.Errorf("--write-baseline: %+v; lint: %+v; want exit status 0 and no notices", written, got)
		}
	})
}

func TestBaselineDoesNotCoverReplacedSecondSecretOfString(t *testing.T) {
	settings := func(token string) string {
		return `{"apiKeyHelper": "DB_PASSWORD=Heron4411 API_TOKEN=\"` + token + `Xv9Rk4Tz8Wb3Nd6\" true"}`
	}
	ccfg := newExampleRunner(t, check.NewExample(".claude/settings.json", settings("q7Lm2")))
	ccfg.commitAll()
	ccfg.run("lint", "--write-baseline")
	if got := ccfg.runLint(); len(got) > 0 {
		t.Fatalf("got %+v, want no findings", got)
	}
	assertNoError(t, os.WriteFile(filepath.Join(ccfg.dir, ".claude/settings.json"), []byte(settings("z8Kp3")), 0o644))
	if got := ccfg.runLint(); len(got) == 0 || got[0].Check != "secret-in-settings" {
		t.Errorf("got %+v, want secret-in-settings", got)
	}
}

func TestWorseFindingIsReported(t *testing.T) {
	const settings, skill = ".claude/settings.json", ".claude/skills/a/SKILL.md"
	repeatLine := func(count int) string { return strings.Repeat("Run the tests.\n", count) }
	describe := func(count int) string {
		return "---\ndescription: |\n" + strings.Repeat("  Deploys the service.\n", count) + "---\nDeploy.\n"
	}
	for _, c := range []struct {
		check, path string
		// equivalent differs from accepted, but is no worse.
		accepted, equivalent, worse string
		otherFiles                  check.Example
	}{
		{"over-launch-budget", "CLAUDE.md", repeatLine(9), repeatLine(8), repeatLine(10),
			check.NewExample(".ccfg.yaml", "launch-budget: 5\n")},
		{"long-instructions", "CLAUDE.md", repeatLine(210), repeatLine(205), repeatLine(211),
			check.NewExample(".ccfg.yaml", "checks: {long-instructions: error}\n")},
		{"long-skill-description", skill, describe(100), describe(99), describe(101), nil},
		{"dropped-settings", settings, `{"permissions": {"allow": ["Read",]}}`,
			"\ufeff{\r\n\"permissions\": {\"allow\": [\r\n\"Bash(cut -d, -f1)\",\r\n]}}",
			`{"permissions": {"allow": ["Read", "Grep",]}}`, nil},
		{"dropped-settings", settings, `{"permissions": {"allow": ["Read",]}}`, `{"permissions": {"allow": ["Grep",]}}`,
			`{"permissions": {"deny": ["Read",]}}`, nil},
		{"dropped-settings", settings, `{"env": {"A": "1"}`, `{"env": {"B": "1"}`, `{"env": {"A": "1", "B": "2"}`, nil},
		{"duplicate-setting", settings, `{"permissions": {"deny": ["Read"], "deny": []}}`,
			`{"permissions": {"deny": ["Grep"], "deny": []}}`,
			`{"permissions": {"deny": ["Read", "Grep"], "deny": []}}`, nil},
		{"broken-marketplace", ".claude-plugin/marketplace.json", `{"plugins": [{"name": "a"},]}`,
			`{"plugins": [{"name": "b"},]}`, `{"plugins": [{"name": "a"}, {"name": "b"},]}`, nil},
		{"mcp-file-dropped", ".mcp.json", `{"mcpServers": {"a": {"command": "a"},}}`,
			`{"mcpServers": {"b": {"command": "b"},}}`,
			`{"mcpServers": {"a": {"command": "a"}, "b": {"command": "b"},}}`, nil},
		{"lost-skill-frontmatter", skill, "---\ndescription: \"a\" b\n---\nA.\n",
			"---\ndescription: \"a\" b\n---\nA, B.\n",
			"---\ndescription: \"a\" b\ndisable-model-invocation: true\n---\nA.\n", nil},
		{"lost-rule-frontmatter", ".claude/rules/a.md", "\n---\npaths: [a]\n---\nA.\n", "\n---\npaths: [b]\n---\nA.\n",
			"\n---\npaths: [a, b]\n---\nA.\n", nil},
		{"rejected-plugin", "p/hooks/hooks.json", `{"hooks": {}}`, `{"hooks": { }}`,
			`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`,
			check.NewExample("p/.claude-plugin/plugin.json", `{"name": "p",}`, "p/commands/a.md", "A.\n")},
	} {
		for _, flag := range []string{"--staged", "--all"} {
			t.Run(c.check+flag, func(t *testing.T) {
				t.Parallel()
				ccfg := newExampleRunner(t, append(check.NewExample(c.path, c.accepted), c.otherFiles...))
				if flag != "--staged" {
					ccfg.run("lint", "--write-baseline")
				}
				ccfg.commitAll()
				for text, want := range map[string]bool{c.equivalent: false, c.worse: true} {
					assertNoError(t, os.WriteFile(filepath.Join(ccfg.dir, c.path), []byte(text), 0o644))
					assertNoError(t, exec.Command("git", "-C", ccfg.dir, "add", "-A").Run())
					var report struct{ Findings []jsonFinding }
					ccfg.runJSON(&report, "lint", flag)
					got := slices.ContainsFunc(report.Findings, func(f jsonFinding) bool { return f.Check == c.check })
					if got != want {
						t.Errorf("%q: reported = %v, want %v: %+v", text, got, want, report.Findings)
					}
				}
			})
		}
	}
}
