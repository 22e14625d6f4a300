package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
)

const (
	root     = "/no-such-directory"
	rulePath = ".claude/rules/a.md"
)

// distIgnoringGit is a vfs.Git that ignores the directory dist.
type distIgnoringGit struct{ vfs.Git }

func (distIgnoringGit) IsIgnored(name string) bool { return vfs.IsWithin(root+"/dist", name) }

type tree = testrepo.Files

func runChecks(files tree) []check.Finding {
	paths := slices.Sorted(maps.Keys(files))
	repo := &vfs.Repo{Tree: vfs.NewTree(files.Overlay(root)), Root: root, Paths: paths, Git: distIgnoringGit{}}
	return testrepo.RunChecks(Checks(), Scan(repo, claude.NewLaunch(repo.Tree, claude.Host{}, root)))
}

func addSourceFiles(files tree) tree {
	for _, name := range []string{
		"src/a.ts", "src/a.test.ts", "src/gen/b.ts", "app/[id]/page.ts", "docs/app/My Notes/a b.txt", "web/src/c.js",
	} {
		files[name] = ""
	}
	return files
}

func formatFindings(findings []check.Finding) string {
	return strings.Join(sliceutil.Map(findings, func(f check.Finding) string {
		return fmt.Sprintf("%d:%d %s %s", f.At.Line(), f.At.Column(), f.Severity, f.Check)
	}), "\n")
}

func listMessages(findings []check.Finding) []string {
	return sliceutil.Map(findings, func(f check.Finding) string { return f.Message + "\n  help: " + f.Help })
}

func TestFindingsAndFixes(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, test := range []struct{ yaml, want, fixed string }{
		{`paths: .\src\*.ts`, "2:8 error dead-pattern", "paths: /src/*.ts"},
		{`paths: "src/*, ./web/**"`, "2:16 error dead-pattern", `paths: "src/*, /web/**"`},
		{"paths: [src/*.@(js|ts)]", "2:9 error dead-pattern", `paths: ["src/*.{js,ts}"]`},
		{"paths: /workspace/app/src/**", "2:8 error dead-pattern", ""},
		{"include: src/**/*.ts", "2:1 warning ignored-scope-key", "paths: src/**/*.ts"},
		{"paths: ../src/*", "2:8 error dead-pattern", ""},
		{`paths: 'a\,b'`, "2:9 error dead-pattern", ""},
		{`paths: "!*.js"`, "2:9 error dead-pattern", ""},
		{"paths: [**/*.js, **/*.ts] # c", "2:8 error misread-paths", "paths:\n  - \"**/*.js\"\n  - \"**/*.ts\" # c"},
		{"paths:\n- src/*.ts web/**", "3:3 error misread-paths", "paths:\n- \"src/*.ts\"\n- \"web/**\""},
		{"paths: [“src/*”]", "2:9 error misread-paths", `paths: ["src/*"]`},
		{`paths: "app/[id]/**"`, "2:9 warning misread-brackets", `paths: 'app/\[id\]/**'`},
		{"paths: src/**.ts", "2:8 warning glued-globstar", ""},
		{"paths: [src/*.ts, !src/*.test.ts]", "2:19 warning idle-negation", `paths: [src/*.ts, "!src/*.test.ts"]`},
		{
			"paths:\n  - src/*.ts\n  - !src/*.test.{js,ts}", "4:5 warning idle-negation",
			"paths:\n  - src/*.ts\n  - \"!src/*.test.{js,ts}\"",
		},
		{`paths: "/src/**, !*.test.ts"`, "2:18 warning idle-negation", ""},
		{`paths: "*.ts, !*.d.ts"`, "2:15 info idle-negation", ""},
		{"paths: lib/**", "2:8 warning unmatched-pattern", ""},
		{"paths: src/*, src/old/**", "2:15 warning unmatched-pattern", ""},
		{"paths: src/*, tests/**", "2:15 info unmatched-pattern", ""},
		{"paths: app/**", "2:8 info floating-pattern", ""},
		{"paths:\n  - **/*.ts", "3:5 error lost-rule-frontmatter", "paths:\n  - \"**/*.ts\""},
		{"title: Note:", "2:8 info lost-rule-frontmatter", `title: "Note:"`},
		{"globs: src/*\nalwaysApply: false", "2:1 warning ignored-scope-key", "paths: src/*\nalwaysApply: false"},
		{"globs: ../src/*", "2:1 warning ignored-scope-key", ""},
		{"globs: gen/*.ts", "2:1 warning ignored-scope-key", ""},
		{"paths:\n  - *.ts\n  - ~/src/*", "3:5 error lost-rule-frontmatter", ""},
		{"paths: " + strings.Repeat("a,", maxEntries+1), "2:8 warning unmatched-pattern", ""},
		{"paths: {src,web}", "2:8 warning unusable-paths", ""},
		{"paths: []", "2:1 info unusable-paths", ""},
		{"paths: web/*\npaths: src/*", "2:1 warning duplicate-paths", ""},
		{"paths: *.ts", "2:8 info repaired-rule-frontmatter", `paths: "*.ts"`},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(formatRule(test.yaml), "\n", newline)
			findings := runChecks(addSourceFiles(tree{rulePath: text}))
			if newline != "\n" && strings.Contains(test.yaml, " # ") {
				continue // Claude Code does not repair this with CRLF
			}
			if got := formatFindings(findings); got != test.want {
				t.Errorf("%q: got findings\n%s", text, got)
				continue
			}
			if newline == "\n" {
				messages.Add(fmt.Sprintf("%.80q", test.yaml), listMessages(findings)...)
			}
			assertFix(t, text, findings[0].Fix, strings.ReplaceAll(test.fixed, "\n", newline))
		}
	}
}

func assertFix(t *testing.T, text string, fix *check.Fix, wantYAML string) {
	if fix == nil {
		if wantYAML != "" {
			t.Errorf("%q has no fix", text)
		}
		return
	}
	text = check.ApplyEdits(fix.Edits[0].At.File, fix.Edits)
	if yaml := strings.TrimSpace(strings.Split(text, "---")[1]); yaml != wantYAML {
		t.Errorf("got fixed frontmatter %q, want %q", yaml, wantYAML)
	}
	if remaining := runChecks(addSourceFiles(tree{rulePath: text})); len(remaining) > 0 {
		t.Errorf("%q: got findings after the fix\n%s", text, formatFindings(remaining))
	}
}

func TestValidRulesHaveNoFindings(t *testing.T) {
	for _, yaml := range []string{
		`paths: "*.{ts, tsx}, /src, gen"`, `paths: "**/My Notes/a b.*"`, `paths: 'app/\[id\]/**'`,
		`paths: "[a-c].ts"`, `paths: "**.ts"`,
		`paths: ["src/**/*.ts", "!*.test.ts", "a.test.ts"]`, `paths: ["src/**/*", "!src/gen", "!src/gen/**/*"]`,
		"paths: dist/**", `paths: "**/vendor/**"`, "paths: api/venv/*.py", "paths: packages/*/build/**",
		`paths: ["*.ts", "!**/node_modules/**"]`, "paths: src/*\nglobs: web/*", "globs: src/*\nalwaysApply: true",
		"globs:", "scope: backend", "pattern: console.*", `globs: "**/*"`, "description: Style # note",
	} {
		if findings := runChecks(addSourceFiles(tree{rulePath: formatRule(yaml)})); len(findings) > 0 {
			t.Errorf("%q: got findings\n%s", yaml, formatFindings(findings))
		}
	}
}

func TestUnusualNamesAreValidPatterns(t *testing.T) {
	for _, text := range []string{
		"**/design docs/**", "My Docs/Old Files/*.md", "app/(admin)/@modal/$id/+page.ts", "[id]/[slug]", "/home/**",
		`*\.cs`, "-/a", "a - b/*",
	} {
		if problems := parseTestPaths(`paths: ['` + text + `']`).Problems(); len(problems) > 0 {
			t.Errorf("%s", problems[0].Message)
		}
	}
}

func TestFileLayoutFindings(t *testing.T) {
	template := tree{}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		template[".claude/rules/"+name+".md"] = formatRule("paths: x/**")
	}
	const misplaced, discarded = "1:1 error misplaced-rule", "1:1 error lost-rule-frontmatter"
	const noMatch = "2:8 warning unmatched-pattern"
	messages := golden.NewMessages(t)
	for _, test := range []struct {
		name  string
		files tree
		want  string
	}{
		{"Cursor rule", tree{".claude/rules/a.mdc": formatRule("globs: src/*")}, misplaced},
		{"no fences", tree{rulePath: "paths: src/*\n\nBody"}, discarded},
		{"singular directory", tree{".claude/rule/a.md": "Body"}, misplaced},
		{"file instead of directory", tree{".claude/rules.md": "Body"}, "1:1 warning misplaced-rule"},
		{"imported text file", tree{".claude/rules/a.txt": "Body", "CLAUDE.md": "@.claude/rules/a.txt"}, ""},
		{".md counterpart", tree{".claude/rules/a.mdc": "Body", rulePath: "Body", ".claude/rules/a.json": ""}, ""},
		{"UTF-16", tree{rulePath: "\xff\xfeB\x00"}, discarded},
		{"nested rule repeats its base", tree{"web/" + rulePath: formatRule("paths: web/src/**")}, noMatch},
		{"nested rule names its base", tree{"web/" + rulePath: formatRule("paths: web/**")}, noMatch},
		{"nested rule written for the root", tree{"web/" + rulePath: formatRule("paths: src/gen/*")}, noMatch},
		{"bare extension", tree{rulePath: formatRule("paths: .ts")}, noMatch},
		{"trailing slash", tree{rulePath: formatRule("paths: src/a.ts/")}, noMatch},
		{"relative to a subdirectory", tree{rulePath: formatRule("paths: gen/*.ts")}, noMatch},
		{"templates subdirectory", tree{".claude/rules/templates/a.md": formatRule("paths: cmd/**")}, noMatch},
		{"starter rules", template, strings.Repeat("\n2:8 info unmatched-pattern", 5)[1:]},
	} {
		findings := runChecks(addSourceFiles(test.files))
		if got := formatFindings(findings); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
		messages.Add(test.name, listMessages(findings)...)
	}
}

func TestEveryReasonHasMessage(t *testing.T) {
	for r := noReason + 1; r <= repeatsBaseDir; r++ {
		if messageTemplates[r].message == "" {
			t.Errorf("reason %d has no message template", r)
		}
	}
}

func TestListRuleFilesFollowsSymlinksAndStopsAtCycles(t *testing.T) {
	dir := tree{
		"rules/a.md": "", "rules/b.txt": "", "shared/c.md": "",
		"rules/shared": "-> ../shared", "shared/back": "-> ../rules", "rules/gone.md": "-> nothing",
	}.Write(t) + "/rules"
	got := ListRuleFiles(vfs.NewTree(vfs.Disk{}), dir)
	testrepo.AssertLines(t, got, dir+"/a.md", dir+"/gone.md", dir+"/shared/c.md")
}
