package memory

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ccfg/core/claude"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
	"ccfg/settings"
)

// testFiles maps paths in a temporary directory to their text. The project is in repo/.
type testFiles testrepo.Files

func (files testFiles) writeFiles(t testing.TB) string { return testrepo.Files(files).Write(t) }

func (files testFiles) resolveSession(t testing.TB) (*Session, string) {
	tempDir := files.writeFiles(t)
	host := claude.Host{Home: tempDir + "/home", Managed: tempDir + "/managed"}
	launch := claude.NewLaunch(vfs.NewTree(vfs.Disk{}), host, tempDir+"/repo")
	return Resolve(launch, settings.Load(launch)), tempDir
}

const jsPathsFrontmatter = "---\npaths: \"*.js\"\n---\n"

func TestHeadersAndTexts(t *testing.T) {
	session, tempDir := testFiles{
		"managed/managed-settings.json": `{"claudeMd": " inline <!-- kept -->\n"}`,
		"home/.claude/CLAUDE.md":        "\n user \n",
		"home/.claude/settings.json":    `{"autoMemoryDirectory": "~/notes"}`,
		"home/notes/MEMORY.md":          "a\n\nb\r\nc\n",
		"repo/CLAUDE.md":                "project\n",
		"repo/CLAUDE.local.md":          "@mine.md\n",
		"repo/mine.md":                  "mine\n",
		"repo/.claude/rules/js.md":      jsPathsFrontmatter + "\n  scoped  \n\n",
	}.resolveSession(t)
	var got []string
	for _, i := range slices.Concat(session.AtLaunch.Loaded,
		session.LoadInstructionsOnRead(tempDir+"/repo/a.js").Loaded) {
		header := strings.ReplaceAll(filepath.ToSlash(i.FormatContextHeader()), filepath.ToSlash(vfs.ToOS(tempDir)), "")
		got = append(got, header+i.Text)
	}
	testrepo.AssertLines(t, got,
		"Contents of <managed-settings> (organization-managed policy instructions):inline <!-- kept -->",
		"Contents of /home/.claude/CLAUDE.md (user's private global instructions for all projects):user",
		"Contents of /repo/CLAUDE.md (project instructions, checked into the codebase):project",
		"Contents of /repo/CLAUDE.local.md (user's private project instructions, not checked in):@mine.md",
		"Contents of /repo/mine.md (user's private project instructions, not checked in):mine",
		"Contents of /home/notes/MEMORY.md (user's auto-memory, persists across conversations):"+
			"Each line's leading \"> \" was added here: leave it out of edits to the file.\n\n> a\n> \n> b\n> c",
		"Contents of /repo/.claude/rules/js.md:scoped  \n\n",
	)
}

func TestLongAutoMemoryIsTruncated(t *testing.T) {
	long := strings.Repeat("é", 997)
	// The wording is Claude Code's.
	for _, test := range []struct{ text, want string }{{
		strings.Repeat("a\n", 249) + "a",
		`250 lines (limit: 200). Only part of it was loaded: 50 of 250 lines were cut off, starting at line 201 ("a").`,
	}, {
		strings.Repeat(long+"\n", 49) + long,
		"48.7KB (limit: 24.4KB) — index entries are too long. Only part of it was loaded: " +
			`25 of 50 lines were cut off, starting at line 26 ("` + long[:158] + `…").`,
	}, {
		strings.Repeat(long, 30),
		"everything after the first 25000 characters of line 1 was cut off.",
	}} {
		_, warning, _ := strings.Cut(truncateAndQuoteAutoMemory(test.text), "\n> \n> WARNING: MEMORY.md is ")
		if !strings.Contains(warning, test.want) {
			t.Errorf("got %q, want %q", warning, test.want)
		}
	}
}

func TestSkipReasons(t *testing.T) {
	session, tempDir := testFiles{
		"repo/.claude/settings.json": `{
"claudeMdExcludes": ["**/old.md"],
"permissions": {"deny": ["Read(vault.md)"]}}`,
		"repo/CLAUDE.md": "@old.md @vault.md @../far.md @a.mdx @gone.md @dana @types/node (@near.md)\n",
		"repo/old.md":    "x", "repo/vault.md": "x", "far.md": "x", "repo/a.mdx": "x", "repo/near.md": "x",
		"repo/AGENTS.md":               "agents",
		"repo/.claude/CLAUDE.md":       "-> nothing",
		"repo/.claude/CLAUDE.local.md": "x",
		"repo/.claude/rules/js.md":     jsPathsFrontmatter + "x",
		"repo/api/CLAUDE.md":           "<!-- x -->",
	}.resolveSession(t)
	goldenMessages := golden.NewMessages(t)
	var got []string
	for _, s := range slices.Concat(session.AtLaunch.Skipped,
		session.LoadInstructionsOnRead(tempDir+"/repo/api/a.go").Skipped) {
		line := vfs.Rel(tempDir+"/repo", s.Path)
		goldenMessages.Add(line, s.Reason)
		if !s.Cause.IsZero() {
			line += fmt.Sprintf(" cause=%s:%d", vfs.Rel(tempDir+"/repo", s.Cause.Path()), s.Cause.Line())
		}
		if s.IsProblem {
			line += " problem"
		}
		got = append(got, line)
	}
	testrepo.AssertLines(t, got,
		".claude/rules/js.md",
		"old.md cause=.claude/settings.json:2",
		"vault.md cause=.claude/settings.json:3 problem",
		"../far.md cause=CLAUDE.md:1",
		"a.mdx cause=CLAUDE.md:1 problem",
		".claude/CLAUDE.md problem",
		"AGENTS.md cause=CLAUDE.md:1",
		".claude/CLAUDE.local.md problem",
		"gone.md cause=CLAUDE.md:1 problem",
		"near.md cause=CLAUDE.md:1 problem",
		"api/CLAUDE.md",
		".claude/rules/js.md",
	)
}

func TestReadsShareInstructions(t *testing.T) {
	session, tempDir := testFiles{"repo/.claude/rules/js.md": jsPathsFrontmatter + "x", "repo/a/CLAUDE.md": "a",
		"repo/a/b/CLAUDE.md": "b"}.resolveSession(t)
	var readers sync.WaitGroup
	results := make([][]*Instruction, 8)
	for i := range results {
		readers.Go(func() {
			results[i] = session.LoadInstructionsOnRead(fmt.Sprintf("%s/repo/a/b/%d/x.js", tempDir, i)).Loaded
		})
	}
	readers.Wait()
	ancestors := session.LoadInstructionsOnRead(tempDir + "/repo/a/x.js").Loaded
	for _, got := range results {
		if len(got) != 3 || !slices.Equal(ancestors, []*Instruction{got[0], got[2]}) {
			t.Errorf("got %v, want those of %v around one more", got, ancestors)
		}
	}
}

func BenchmarkOnRead(b *testing.B) {
	files := testFiles{"repo/CLAUDE.md": "x", "repo/src/CLAUDE.md": "y"}
	for i := range 30 {
		files[fmt.Sprintf("repo/.claude/rules/%d.md", i)] = fmt.Sprintf("---\npaths: \"src/%d/**/*.go\"\n---\nx", i)
	}
	session, tempDir := files.resolveSession(b)
	for i := 0; b.Loop(); i++ {
		session.LoadInstructionsOnRead(fmt.Sprintf("%s/repo/src/%d/%d/file%d.go", tempDir, i%100, i/100%200, i))
	}
}

func TestDirectoryPrunesUnreachableRules(t *testing.T) {
	session, tempDir := testFiles{
		"repo/.claude/rules/api.md": "---\npaths: apps/*/api/**/*.js\n---\nx",
		"repo/.claude/rules/js.md":  jsPathsFrontmatter + "x",
		"repo/.claude/rules/web.md": "---\npaths: apps/web/**, !gen/a.js\n---\nx",
		"repo/apps/web/api/v1/a.js": "", "repo/apps/cli/CLAUDE.md": "x", "repo/gen/a.js": "",
	}.resolveSession(t)
	for dir, want := range map[string]string{
		"apps": "api.md js.md web.md", "apps/web/api/v1": "api.md js.md web.md", "apps/web/ui": "js.md web.md",
		"apps/cli": "CLAUDE.md api.md js.md", "gen": "js.md",
	} {
		var got []string
		for _, e := range session.GetCachedDirectory(tempDir + "/repo/" + dir).candidates {
			got = append(got, filepath.Base(e.path))
		}
		testrepo.AssertLines(t, got, strings.Fields(want)...)
	}
}

func TestAgentsFileLoadedAtLaunchIsNotSkippedOnRead(t *testing.T) {
	for _, claudeText := range []string{"-> api/AGENTS.md", "@api/AGENTS.md\n"} {
		session, tempDir := testFiles{"repo/CLAUDE.md": claudeText,
			"repo/api/AGENTS.md": "Use tabs.\n"}.resolveSession(t)
		if got := session.LoadInstructionsOnRead(tempDir + "/repo/api/a.go"); len(got.Loaded)+len(got.Skipped) > 0 {
			t.Errorf("CLAUDE.md is %q: got %v, want nothing loaded or skipped", claudeText, got)
		}
	}
}
