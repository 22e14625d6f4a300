package memory

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
	"ccfg/settings"
)

// lintFiles is lintDir for the directory repo of files.
func lintFiles(t *testing.T, files testFiles, minSeverity check.Severity) (positions, messages []string) {
	return lintDir(t, vfs.Disk{}, files.writeFiles(t)+"/repo", minSeverity)
}

// lintDir returns the findings as "file:line:column severity id", followed by "=>" and what the fix writes, if any.
func lintDir(t *testing.T, fileSystem vfs.FS, root string, minSeverity check.Severity) (positions, messages []string) {
	repo, launch := testrepo.OpenRepo(t, fileSystem, root)
	inventory := Scan(repo, launch, settings.Load(launch))
	inventory.Settings = settings.Scan(repo, launch).Files
	for _, f := range testrepo.RunChecks(Checks(), inventory) {
		line := fmt.Sprintf("%s:%d:%d %s %s", vfs.Rel(root, f.At.Path()), f.At.Line(), f.At.Column(), f.Severity,
			f.Check)
		if f.Fix != nil && len(f.Fix.Edits) > 0 {
			line += fmt.Sprintf(" => %q", f.Fix.Edits[0].Text)
		} else if f.Fix != nil && f.Fix.Symlink != nil {
			line += " => symlink to " + f.Fix.Symlink.Target
		}
		if f.Severity >= minSeverity {
			positions, messages = append(positions, line), append(messages, f.Message, "  help: "+f.Help)
		}
	}
	return positions, messages
}

func newFilesWithImportTargets(name, text string) testFiles {
	files := testFiles{"repo/" + name: text}
	for _, target := range []string{
		"docs/a.md", "docs/my notes.md", "études.md", "package.json", "pkg/__init__.py", "lib/utils.ts", "b.mdx",
		"test/x", "src/home/Header.tsx",
	} {
		files["repo/"+target] = "x\n"
	}
	return files
}

func TestImportFindings(t *testing.T) {
	goldenMessages := golden.NewMessages(t)
	for text, want := range map[string]string{
		"@docs/b.md":                     `1:1 error broken-import`,
		"See @docs/b.json":               `1:5 warning broken-import`,
		"@docs/":                         `1:1 error broken-import`,
		"@docs\n":                        `1:1 error broken-import`,
		"See @lib/":                      `1:5 warning broken-import`,
		"@docs/*.md":                     `1:1 error broken-import`,
		"@Docs/A.md.":                    `1:1 error broken-import => "@docs/a.md"`,
		"@docs/a":                        `1:1 error broken-import => "@docs/a.md"`,
		"@/docs/a.md":                    `1:1 error broken-import => "@docs/a.md"`,
		"(@docs/a.md)":                   `1:2 warning malformed-import => " @docs/a.md"`,
		"见@docs/a.md。":                   `1:2 warning malformed-import => " @docs/a.md "`,
		"See @package.json.":             `1:5 warning malformed-import => "@package.json "`,
		"<x>\r\n@docs/a.md\r\n</x>":      `2:1 warning malformed-import => "\r\n"`,
		"[a](@docs/a.md)":                `1:5 warning malformed-import`,
		"@import docs/a.md":              `1:1 warning malformed-import => "@docs/a.md"`,
		`@"docs/a.md".`:                  `1:1 warning malformed-import => "@docs/a.md"`,
		"@$CLAUDE_PROJECT_DIR/docs/a.md": `1:1 warning malformed-import => "@docs/a.md"`,
		"@https://example.com/a.md":      `1:1 warning broken-import`,
		"@secrets.json":                  "1:1 error secret-import => \"`secrets.json`\"",
		"@docs/my notes.md now":          `1:1 warning malformed-import => "@docs/my\\ notes.md"`,
		`@docs\a.md`:                     `1:1 warning malformed-import => "@docs/a.md"`,
		"@études.md":                     `1:1 warning malformed-import => "@./études.md"`,
		"@pkg/__init__.py":               `1:1 warning malformed-import`,
		"@b.mdx":                         `1:1 error unloadable-import`,
		"- `x @package.json y`":          `1:6 warning accidental-import`,
		"No @.env here":                  "1:4 error secret-import => \"`.env`\"",
		"@~/mine.md":                     `1:1 warning external-import`,
		"@/dev/zero":                     `1:1 warning external-import`,
		"@/etc/hosts":                    `1:1 warning external-import`,
		"@/Users/me/team.json":           `1:1 warning external-import`,
		"@/tmp/notes.md":                 `1:1 warning external-import`,
		"@C:/team/style.md":              `1:1 warning external-import`,
		`See @C:\team\style.md.`:         `1:5 warning broken-import`,
	} {
		t.Run(text, func(t *testing.T) {
			got, messages := lintFiles(t, newFilesWithImportTargets("CLAUDE.md", text), check.Info)
			testrepo.AssertLines(t, got, "CLAUDE.md:"+want)
			goldenMessages.Add(strconv.Quote(text), messages...)
		})
	}
}

func TestNoFindingForNonImports(t *testing.T) {
	text := strings.Join([]string{
		"Ask @dana, @test or @acme/platform-team, or mail ops@package.json and @example.org today.",
		"Bump it @ package.json, as @https://example.com/docs says, and @include mixins.",
		"Use @types/node, @acme/ui/styles.css, @acme/config/package.json, @acme/*, @lib/*, @vue.js and pnpm@9.",
		"Import @/lib/utils.ts or @/components, and @components/Button.tsx too.",
		"Pages use @/home/Header, @/workspace/store, @/dev and @/etc/flags.ts.",
		"- Post it with `curl -d @/dev/stdin host`",
		"Mark @Override, @mock.patch and @app.route(\"/\") as such; @param is @media's kin.",
		"Write @path/to/file.md or @docs/{topic}.md to import, as in `@docs/none.md` or \\@docs/none.md.",
		"- Run `curl -d @none.json host` <!-- @none.md -->",
		"@docs/a.md, which is (@docs/a.md) again. Yours go in @CLAUDE.local.md",
	}, "\n\n")
	got, _ := lintFiles(t, newFilesWithImportTargets("CLAUDE.md", text), check.Warning)
	testrepo.AssertLines(t, got)
}

func TestFileFindings(t *testing.T) {
	goldenMessages := golden.NewMessages(t)
	run := func(name string, files testFiles, want ...string) {
		t.Run(name, func(t *testing.T) {
			got, messages := lintFiles(t, files, check.Warning)
			testrepo.AssertLines(t, got, want...)
			goldenMessages.Add(name, messages...)
		})
	}
	run("wrong base directory", newFilesWithImportTargets("api/CLAUDE.md", "@docs/a.md"),
		`api/CLAUDE.md:1:1 error broken-import => "@../docs/a.md"`)
	run("wrong case", testFiles{
		"repo/claude.md": "x", "repo/api/Claude.md": "x", "repo/docs/claude.md": "x", "repo/docs/agents.md": "x",
		"repo/.claude/agents/claude.md": "x", "repo/models/claude.md": "x", "repo/models/gemini.md": "x",
	}, "api/Claude.md:1:1 warning misnamed-instructions", "claude.md:1:1 error misnamed-instructions")
	run("symlinks",
		testFiles{
			"repo/CLAUDE.md":          "-> CLAUDE.md",
			"repo/.claude/rules/a.md": "-> b.txt",
			"repo/.claude/rules/c.md": "-> ../../../c.md",
		},
		"CLAUDE.md:1:1 error unreadable-instructions",
		".claude/rules/a.md:1:1 error unreadable-instructions",
		".claude/rules/c.md:1:1 warning unloadable-rule-link")
	run("wrong extension", testFiles{"repo/CLAUDE.md.txt": "x", "repo/api/CLAUDE.txt": "x", "repo/api/CLAUDE.md": "x"},
		"CLAUDE.md.txt:1:1 error misnamed-instructions")
	run("symlink as text", testFiles{"repo/CLAUDE.md": "AGENTS.md", "repo/AGENTS.md": "x"},
		"CLAUDE.md:1:1 warning link-as-text")
	run("nested AGENTS.md", testFiles{
		"repo/CLAUDE.md": "-> AGENTS.md", "repo/AGENTS.md": "x", "repo/a/AGENTS.md": "a", "repo/b/AGENTS.md": "x",
	}, "a/AGENTS.md:1:1 warning hidden-agents-md => symlink to AGENTS.md")
	run("nested AGENTS.md without symlinks", testFiles{"repo/CLAUDE.md": "x", "repo/a/AGENTS.md": "a"},
		`a/AGENTS.md:1:1 warning hidden-agents-md => "@AGENTS.md\n"`)
	run("AGENTS.md for other tools",
		testFiles{"repo/CLAUDE.md": "x", "repo/AGENTS.md": "Notes for Codex.", "repo/a/AGENTS.md": "a"})
	run("translated AGENTS.md", testFiles{"repo/CLAUDE.md": "x", "repo/docs/pt-BR/AGENTS.md": "a"})
	run("frontmatter over the limits",
		testFiles{"repo/CLAUDE.md": "---\na: " + strings.Repeat("[", 20_000) + "\n---\nx"})
	run("imports over the limit", testFiles{"repo/CLAUDE.md": strings.Repeat("@a\n", maxImportRefs+1)},
		"CLAUDE.md:5001:1 warning unchecked-markdown")
	run("encodings", testFiles{"repo/CLAUDE.md": "@a.md\ncaf\xe9", "repo/a.md": "a\x00"},
		"CLAUDE.md:2:4 warning garbled-instructions", "CLAUDE.md:1:1 warning garbled-instructions")
	run("denied directory", testFiles{
		"repo/.claude/settings.json": `{"permissions": {"deny": ["Read(old/**)", "Read(new/*.md)"]}}`,
		"repo/old/CLAUDE.md":         "x",
		"repo/new/CLAUDE.md":         "x",
	}, "new/CLAUDE.md:1:1 warning denied-instructions")
	longExclude := `{"claudeMdExcludes": ["**/{` + strings.Repeat("a,", 2048) + `b}/**"]}`
	run("long exclude", testFiles{"repo/.claude/settings.json": longExclude},
		".claude/settings.json:1:23 warning ineffective-exclude")
	const excludes = `{"claudeMdExcludes": ["old/", "**/{a,b}/**", "/home/me/CLAUDE.md", "CLAUDE.md"]}`
	run("nested excludes", testFiles{"repo/a/.claude/settings.json": excludes},
		`a/.claude/settings.json:1:23 warning ineffective-exclude => "\"**/old/**\""`,
		"a/.claude/settings.json:1:68 warning ineffective-exclude")
}

func FuzzInvalidImports(f *testing.F) {
	f.Add("(@docs/a.md) @docs/my notes.md\n\n<x>\n@Docs\\a\n\n@import package.json.")
	_, launch := testrepo.OpenRepo(f, vfs.Disk{}, newFilesWithImportTargets("README.md", "").writeFiles(f)+"/repo")
	f.Fuzz(func(t *testing.T, text string) {
		s := &Inventory{resolver: newResolver(launch, settings.Load(launch))}
		file := source.NewFile(launch.Dir+"/CLAUDE.md", []byte(text))
		for _, invalid := range s.findInvalidImports(parseFileCached(file)) {
			s.suggestImportFix(invalid) // must not panic
			if !strings.Contains(invalid.at.Text(), "@") && invalid.kind != importInLinkTarget {
				t.Fatalf("the invalid import at %q has no @", invalid.at.Text())
			}
		}
	})
}

func TestFindingsIgnoreFilesOutsideRepository(t *testing.T) {
	files := testFiles{
		"repo/CLAUDE.md":     "@../a.md @out/b.md @out/c.mdx",
		"repo/out":           "-> ../shared",
		"repo/.claude/rules": "-> ../../shared",
		"repo/api/CLAUDE.md": "-> ../../a.md",
	}
	want, wantMessages := lintFiles(t, files, check.Info)
	maps.Copy(files, testFiles{
		"a.md": "@gone.md", "CLAUDE.md": "@gone.md", "shared/b.md": "@gone.md", "shared/c.mdx": "x",
	})
	got, gotMessages := lintFiles(t, files, check.Info)
	testrepo.AssertLines(t, got, want...)
	testrepo.AssertLines(t, gotMessages, wantMessages...)
	if !slices.Contains(got, "CLAUDE.md:1:1 warning external-import") {
		t.Errorf("got %q, want a finding of external-import", got)
	}
}

func TestUnreadableDirectoryGivesOneFinding(t *testing.T) {
	goldenMessages := golden.NewMessages(t)
	root := testFiles{
		"repo/.claude/CLAUDE.md": "x", "repo/.claude/rules/a.md": "x",
		"repo/api/CLAUDE.md": "x", "repo/api/.claude/rules/a.md": "x",
		"repo/web/.claude/rules/css/a.md": "x",
	}.writeFiles(t) + "/repo"
	for _, dir := range []string{".claude", ".claude/rules", "api/.claude", "web/.claude", "web/.claude/rules/css"} {
		got, messages := lintDir(t, testrepo.UnreadableDirFS{Dir: root + "/" + dir}, root, check.Info)
		testrepo.AssertLines(t, got, dir+":1:1 error unreadable-instructions")
		goldenMessages.Add(dir, messages...)
	}
}

func TestExplicitPathLiftsExampleClass(t *testing.T) {
	root := testFiles{"examples/a/CLAUDE.md": strings.Repeat("Use tabs.\n", 400)}.writeFiles(t)
	for explicitPath, want := range map[string]int{"other": 0, "examples/a": 1, "examples/a/CLAUDE.md": 1} {
		repo, launch := testrepo.OpenRepo(t, vfs.Disk{}, root)
		repo.ExplicitPaths = []string{repo.Abs(explicitPath)}
		got := testrepo.RunChecks(Checks(), Scan(repo, launch, settings.Load(launch)))
		if len(got) != want || want > 0 && got[0].Check != "long-instructions" {
			t.Errorf("%s: got %v, want %d findings of long-instructions", explicitPath, got, want)
		}
	}
}
