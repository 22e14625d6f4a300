package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
	"ccfg/internal/testing/golden"
)

const (
	settingsPath = ".claude/settings.json"
	localPath    = ".claude/settings.local.json"
	skillText    = "---\nname: style\ndescription: House style\n---\nTabs.\n"
)

func generateGuide(subject string, lineCount int) string {
	var text strings.Builder
	for i := range lineCount {
		fmt.Fprintf(&text, "Follow convention %d when you work on the %s.\n", i, subject)
	}
	return text.String()
}

func addExampleSymlink(example check.Example, name, target string) check.Example {
	example = example.WithFiles(name, "")
	example[len(example)-1].Link = target
	return example
}

// readContents maps each path below dir to its text, or to the target of a symlink.
func readContents(t testing.TB, dir string) map[string]string {
	contents := map[string]string{}
	assertNoError(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		switch relative := vfs.Rel(dir, name); {
		case err != nil, entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(name)
			contents[relative] = "-> " + target
		case entry.Type().IsRegular():
			data, _ := os.ReadFile(name)
			contents[relative] = string(data)
		}
		return nil
	}))
	return contents
}

// listFixes formats each error or warning that has a fix as "FILE:LINE CHECK safe" or "FILE:LINE CHECK unsafe".
func listFixes(findings []jsonFinding) (fixes []string) {
	for _, f := range findings {
		if f.Severity != "info" && f.Fix+f.UnsafeFix != "" {
			safety := map[bool]string{true: "safe", false: "unsafe"}[f.UnsafeReason == ""]
			fixes = append(fixes, fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Check, safety))
		}
	}
	return fixes
}

func TestUnsafeFixesRequireFlag(t *testing.T) {
	settings := func(text string) check.Example { return check.NewExample(settingsPath, text) }
	allowing := func(rule string) check.Example { return settings(`{"permissions": {"allow": ["` + rule + `"]},}`) }
	messages := golden.NewMessages(t)
	const dropped = settingsPath + ":1 dropped-settings"
	for name, c := range map[string]struct {
		example check.Example
		finding string
		// reason is a value that the unsafe_reason quotes, if any.
		reason string
	}{
		"comment":         {settings("{/* OPS-4471 */}"), dropped, ""},
		"whole tool":      {allowing("Bash(*)"), dropped, "`Bash(*)`"},
		"every path":      {allowing("Edit(//**)"), dropped, "`Edit(//**)`"},
		"every domain":    {allowing("WebFetch(domain:*)"), dropped, "`WebFetch(domain:*)`"},
		"whole server":    {allowing("mcp__db"), dropped, "`mcp__db`"},
		"interpreter":     {allowing("Bash(python3 -c:*)"), dropped, "python3"},
		"absolute path":   {allowing("Bash(/usr/bin/python3 *)"), dropped, "python3"},
		"version suffix":  {allowing("Bash(python3.12:*)"), dropped, "python3.12"},
		"run subcommand":  {allowing("Bash(uv run *)"), dropped, "uv run"},
		"wrapped runner":  {allowing("Bash(poetry run python *)"), dropped, "poetry run"},
		"bypass mode":     {settings(`{"permissions": {"defaultMode": "bypassPermissions"},}`), dropped, ""},
		"home directory":  {settings(`{"permissions": {"additionalDirectories": ["~"]},}`), dropped, "`~`"},
		"disableAllHooks": {settings(`{"disableAllHooks": "true"}`), dropped, "disableAllHooks"},
		"every server":    {settings(`{"enableAllProjectMcpServers": "true"}`), dropped, "enableAllProjectMcpServers"},
		"misspelled mode": {settings(`{"permissions": {"defaultMode": "acceptedits"}}`), dropped, "acceptEdits"},
		"ignored local settings": {
			check.NewExample(".gitignore", localPath+"\n", localPath, `{"disableAllHooks": true,}`),
			localPath + ":1 dropped-settings", "disableAllHooks"},
		"grant that local settings have already": {
			allowing("Bash").WithFiles(".gitignore", localPath+"\n").WithFiles(localPath,
				`{"permissions": {"allow": ["Bash"]}}`),
			dropped, "`Bash`"},
		"sandbox": {
			settings(`{"sandbox": {"enabled": true}}`).WithFiles(localPath, `{"sandbox": {"enabled": false},}`),
			localPath + ":1 dropped-settings", "sandbox.enabled"},
		"nested project": {
			check.NewExample("api/"+settingsPath, `{"permissions": {"allow": ["Bash"]},}`), "api/" + dropped, "`Bash`"},
		"deny exception": {
			settings(`{"permissions": {"deny": ["Read(*.key)", "read(!prod.key)"]}}`),
			settingsPath + ":1 malformed-rule", "prod.key"},
		"deny that stops covering a path in the project": {
			settings(`{"permissions": {"deny": ["Read(/etc/passwd)"]}}`), settingsPath + ":1 dead-path-rule", ""},
		"command grant": {
			check.NewExample(".claude/commands/tidy.md", "\n---\ndescription: Tidy\nallowed-tools: Bash\n---\nx\n"),
			".claude/commands/tidy.md:2 lost-skill-frontmatter", "`/tidy`"},
		"working import": {
			check.NewExample("CLAUDE.md", "@.claude/skills/style.md\n", ".claude/skills/style.md", skillText),
			".claude/skills/style.md:1 misplaced-skill", ""},
		"import that a deny rule covers": {
			settings(`{"permissions": {"deny": ["Read(style.md)"]}}`).
				WithFiles("CLAUDE.md", "@.claude/skills/style.md\n").WithFiles(".claude/skills/style.md", skillText),
			".claude/skills/style.md:1 misplaced-skill", ""},
		"variable that disables instructions": {
			settings(`{"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"},}`).WithFiles("CLAUDE.md", "Test.\n"),
			dropped, "`CLAUDE.md`"},
		"budget": {
			check.NewExample("CLAUDE.md", "Test.\n", "AGENTS.md", generateGuide("API", 5),
				".ccfg.yaml", "launch-budget: 20\n"),
			"AGENTS.md:1 hidden-agents-md", "launch-budget"},
		"second guide": {
			check.NewExample("CLAUDE.md", generateGuide("client", 30), "AGENTS.md", generateGuide("server", 30)),
			"AGENTS.md:1 hidden-agents-md", ""},
		"ignored file": {
			check.NewExample(".gitignore", "claude.md\n", "claude.md", "My notes.\n"),
			"claude.md:1 misnamed-instructions", ""},
		"symlink to another program's file": {
			addExampleSymlink(check.NewExample(".vscode/mcp.json", `{"servers": {"g": {"command": "x"}}}`),
				".mcp.json", ".vscode/mcp.json"),
			".mcp.json:1 mcp-file-dropped", ""},
		"symlink from another program's file": {
			addExampleSymlink(check.NewExample(".claude/rules/a.md", "---\nglobs: src/**\n---\nr\n", "src/a.ts", ""),
				".cursor/rules/a.mdc", "../../.claude/rules/a.md"),
			".claude/rules/a.md:2 ignored-scope-key", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ccfg := newExampleRunner(t, c.example)
			before, findings := readContents(t, ccfg.dir), ccfg.runLint()
			if got, want := listFixes(findings), []string{c.finding + " unsafe"}; !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
			for _, f := range findings {
				if f.UnsafeReason != "" {
					messages.Add(name, f.UnsafeReason)
				}
			}
			hasReason := func(f jsonFinding) bool { return strings.Contains(f.UnsafeReason, c.reason) }
			if !slices.ContainsFunc(findings, hasReason) {
				t.Errorf("no unsafe_reason contains %q: %+v", c.reason, findings)
			}
			if ccfg.run("lint", "--fix"); !maps.Equal(before, readContents(t, ccfg.dir)) {
				t.Error("--fix changed a file")
			}
			if ccfg.run("lint", "--fix", "--unsafe-fixes"); listFixes(ccfg.runLint()) != nil {
				t.Errorf("--unsafe-fixes left %q", listFixes(ccfg.runLint()))
			}
		})
	}
}

func TestSafeFixesAreAppliedBesideUnsafeOnes(t *testing.T) {
	const grant = `"permissions": {"allow": ["Bash"]}, `
	const runners = `{"permissions": {"allow": ["Bash(uv run pytest *)", "Bash(npm run *)"]}`
	const narrowRules = `{"permissions": {"allow": ["Bash(npm test *)"], ` +
		`"deny": ["Read(.env*)", "Read(!.env.example)"]}`
	for name, c := range map[string]struct {
		example check.Example
		// want has the expected contents of some files after --fix.
		want map[string]string
	}{
		"own deny rules and narrow grants": {
			check.NewExample(settingsPath, narrowRules+",}"), map[string]string{settingsPath: narrowRules + "}"}},
		"duplicate deny lists": {
			check.NewExample(settingsPath, `{"permissions": {"deny": ["Read(a)"], "deny": ["Read(b)"]}}`),
			map[string]string{settingsPath: `{"permissions": {"deny": ["Read(a)", "Read(b)"]}}`}},
		"runners with a fixed operand": {
			check.NewExample(settingsPath, runners+",}"), map[string]string{settingsPath: runners + "}"}},
		"in one file, after a syntax repair": {
			check.NewExample(settingsPath, `{"permissions": {"deny": ["Read(*.key)", "read(!a.key)", "bash(rm *)",]}}`),
			map[string]string{
				settingsPath: `{"permissions": {"deny": ["Read(*.key)", "read(!a.key)", "Bash(rm *)"]}}`}},
		"three that are unsafe only together": {
			check.NewExample(settingsPath, "{"+grant+`"cleanupPeriodDays": "9", "respectGitignore": "true",}`),
			map[string]string{settingsPath: "{" + grant + `"cleanupPeriodDays": 9, "respectGitignore": true,}`}},
		"a chain whose first step alone would hide AGENTS.md": {
			check.NewExample("claude.md", "Test.\n", "AGENTS.md", "Use REST.\n"),
			map[string]string{"CLAUDE.md": "@AGENTS.md\n\nTest.\n"}},
		"a boolean in a file that is ignored for another reason": {
			check.NewExample(settingsPath, `{"disableAllHooks": "true", "model": "opus",}`),
			map[string]string{settingsPath: `{"disableAllHooks": "true", "model": "opus"}`}},
		"a mode in a file that is dropped for another reason": {
			check.NewExample(settingsPath, `{"permissions": {"defaultMode": "Auto"}, "model": 1}`),
			map[string]string{settingsPath: `{"permissions": {"defaultMode": "Auto"}, "model": 1}`}},
		"a shared budget": {
			check.NewExample(".ccfg.yaml", "launch-budget: 30\n", ".claude/rules/a.mdc", generateGuide("API", 2),
				".claude/rules/b.mdc", generateGuide("CLI", 2), ".claude/rules/c.mdc", "Test.\n"),
			map[string]string{".claude/rules/a.md": generateGuide("API", 2),
				".claude/rules/b.md": "", ".claude/rules/c.md": "Test.\n"}},
		"a stub imports the guide": {
			check.NewExample("CLAUDE.md", "Test.\n", "AGENTS.md", generateGuide("API", 30)),
			map[string]string{"CLAUDE.md": "@AGENTS.md\n\nTest.\n"}},
		"symlink convention": {
			addExampleSymlink(check.NewExample("AGENTS.md", "Test.\n", "api/AGENTS.md", "Use REST.\n"),
				"CLAUDE.md", "AGENTS.md"),
			map[string]string{"api/CLAUDE.md": "-> AGENTS.md", "api/AGENTS.md": "Use REST.\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ccfg := newExampleRunner(t, c.example)
			ccfg.run("lint", "--fix")
			contents := readContents(t, ccfg.dir)
			for name, want := range c.want {
				if contents[name] != want {
					t.Errorf("%s: got %q, want %q", name, contents[name], want)
				}
			}
			if again := ccfg.run("lint", "--diff"); again.stdout != "" {
				t.Errorf("--fix is not idempotent:\n%s", again.stdout)
			}
		})
	}
}

func TestVerificationCostIsIndependentOfFixCount(t *testing.T) {
	countListings := func(projectCount int) (count int) {
		example, imports := check.NewExample(".ccfg.yaml", "launch-budget: 1\n"), ""
		for i := range projectCount {
			imports += fmt.Sprintf("@docs/PAGE%d.md\n", i)
			example = example.
				WithFiles(fmt.Sprintf("docs/page%d.md", i), generateGuide("API", 1)).
				WithFiles(fmt.Sprintf("safe%d/%s", i, settingsPath), `{"model": "opus",}`).
				WithFiles(fmt.Sprintf("unsafe%d/%s", i, settingsPath),
					`{"disableAllHooks": "true", "cleanupPeriodDays": "9"}`)
		}
		dir := newExampleRunner(t, example.WithFiles("CLAUDE.md", imports)).dir
		fixer := newTestFixer(vfs.NewTree(vfs.Disk{}), dir)
		fixer.List = func(options lint.Options) (*vfs.Repo, error) {
			count++
			return lint.ListFiles(options)
		}
		outcome, err := fixer.ComputeFixesInMemory(false)
		assertNoError(t, err)
		if len(outcome.Fixed) != 2*projectCount || len(outcome.Unsafe) != 2*projectCount {
			t.Errorf("%d projects: %d fixed and %d unsafe", projectCount, len(outcome.Fixed), len(outcome.Unsafe))
		}
		return count
	}
	if few, many := countListings(2), countListings(50); few != many {
		t.Errorf("the repository is listed %d times for 2 projects, and %d times for 50", few, many)
	}
}
