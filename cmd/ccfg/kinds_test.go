package main

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/git"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/engine/project"
)

// kindFixture is a file of one kind of configuration. A view that covers the kind prints marker.
type kindFixture struct {
	path, text, marker string
	// exemptViews are the views that do not apply to the kind.
	exemptViews []string
}

var kindFixtures = map[string]kindFixture{
	"Memory":      {"CLAUDE.md", "Run the tests.\n", "CLAUDE.md", []string{"completion"}},
	"Rules":       {".claude/rules/style.md", "Use tabs.\n", "style.md", nil},
	"Skills":      {".claude/skills/deploy/SKILL.md", "---\ndescription: Deploys\n---\nDeploy.\n", "deploy", nil},
	"Servers":     {".mcp.json", `{"mcpServers": {"notes": {"command": "notes-mcp"}}}`, "notes", nil},
	"Settings":    {".claude/settings.json", `{"model": "opus"}`, "settings.json", nil},
	"Permissions": {".claude/settings.json", `{"permissions": {"deny": ["Read(a.txt)"]}}`, "Read(a.txt)", nil},
	"Hooks": {
		".claude/settings.json",
		`{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "log-call"}]}]}}`, "log-call", nil,
	},
	// A workflow starts Claude Code and is not loaded by it.
	"Review": {
		".github/workflows/review.yml", "jobs: {review: {steps: [{run: claude -p review}]}}\n", "review.yml",
		[]string{"explain", "explain JSON", "diff", "secrets", "completion"},
	},
}

func TestKindsMatchInventoryFields(t *testing.T) {
	var fieldNames []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[project.Inventory]()) {
		if field.IsExported() && field.Type.Kind() == reflect.Func {
			fieldNames = append(fieldNames, field.Name)
		}
	}
	kindNames := sliceutil.Map(project.ConfigurationKinds(), func(kind project.Kind) string { return kind.Name })
	if !slices.Equal(kindNames, fieldNames) {
		t.Errorf("Kinds() has %q, but Inventory has %q", kindNames, fieldNames)
	}
}

func TestEveryKindIsInEveryView(t *testing.T) {
	for _, kind := range project.ConfigurationKinds() {
		fixture, found := kindFixtures[kind.Name]
		if !found {
			t.Errorf("kindFixtures has no entry for %s", kind.Name)
			continue
		}
		for view, isCovered := range listViewCoverage(t, fixture) {
			if !isCovered && !slices.Contains(fixture.exemptViews, view) {
				t.Errorf("%s is missing from %s", kind.Name, view)
			}
		}
	}
}

// listViewCoverage reports for each view whether it covers fixture.
func listViewCoverage(t *testing.T, fixture kindFixture) map[string]bool {
	const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
	token := "ghp_" + "Z3kq8Vd1Lm7Xc4Rb9Tn2" + "Hw6Js5Fy0Pg8Ku3D"
	ccfg := newExampleRunner(t, check.NewExample(fixture.path, fixture.text))
	printsMarker := func(args ...string) bool { return strings.Contains(ccfg.run(args...).stdout, fixture.marker) }
	tree := vfs.NewTree(vfs.Disk{})
	repo, err := git.ListFiles(tree, ccfg.dir)
	assertNoError(t, err)
	inventory := project.Scan(repo, claude.NewRepositoryOnlyLaunch(tree, ccfg.dir))
	completions, _ := inventory.CompletionSchema(repo.Abs(fixture.path))
	findings := newExampleRunner(t, check.NewExample(fixture.path, fixture.text+token)).runLint()
	return map[string]bool{
		"explain":      printsMarker("explain", "a.txt"),
		"explain JSON": printsMarker("explain", "a.txt", "--format", "json"),
		"diff":         printsMarker("diff", emptyTree),
		"completion":   completions != nil,
		"secrets": slices.ContainsFunc(findings, func(f jsonFinding) bool {
			return strings.Contains(f.Check, "secret")
		}),
	}
}
