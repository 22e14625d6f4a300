package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccfg/internal/testing/golden"
)

// deletedFile is the text that removes a file from a fileTree.
const deletedFile = "<deleted>"

// fileTree maps paths to texts. The text "-> target" creates a symlink, and a text that starts with "#!" is executable.
type fileTree map[string]string

func (l fileTree) write(t testing.TB, dir string) {
	for name, text := range l {
		name, mode := filepath.Join(dir, name), os.FileMode(0o644)
		assertNoError(t, os.RemoveAll(name))
		assertNoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			assertNoError(t, os.Symlink(target, name))
		} else if text != deletedFile {
			assertNoError(t, os.WriteFile(name, []byte(text), mode))
		}
	}
}

func TestDiff(t *testing.T) {
	const (
		file, skill, agent = ".claude/settings.json", ".claude/skills/s/SKILL.md", ".claude/agents/a.md"
		hookSettings       = `{"hooks": {"PreToolUse": [{"hooks": [
{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/gate.sh"}]}]}}`
		apiRule = "---\npaths: api/**/*\n---\nCheck.\n"
	)
	settings := func(members string) fileTree { return fileTree{file: "{" + members + "}"} }
	rules := func(lists string) fileTree { return settings(`"permissions": {` + lists + "}") }
	withFrontmatter := func(name, keys string) fileTree { return fileTree{name: "---\n" + keys + "\n---\nDo it.\n"} }
	server := func(members string) fileTree {
		return fileTree{".mcp.json": `{"mcpServers": {"db": {` + members + "}}}"}
	}
	apiKey := "q7Lm2Xv9" + "Rk4Tz8Wb3Nd6"
	longArgument := strings.Repeat("x", 140)
	messages := golden.NewMessages(t)
	for name, c := range map[string]struct {
		before, after fileTree
		// want has a line for each change: its effect, and a value that its message quotes.
		want string
	}{
		"allow rule covered by a deny rule": {
			before: rules(`"deny": ["Bash(git *)"]`),
			after:  rules(`"deny": ["Bash(git *)"], "allow": ["Bash(git push *)"]`),
		},
		"deny rule removed": {
			before: rules(`"deny": ["Bash(git *)"], "allow": ["Bash(git push)"]`),
			after:  rules(`"allow": ["Bash(git push)"]`),
			want:   "widens Bash(git push)\nwidens Bash(git *)",
		},
		"deny rule broadened": {
			before: rules(`"deny": ["Bash(git push *)"]`),
			after:  rules(`"deny": ["Bash(git *)"]`),
			want:   "narrows Bash(git *)\nother Bash(git push *)",
		},
		"deny rule narrowed": {
			before: rules(`"deny": ["Read(.env)"]`),
			after:  rules(`"deny": ["Read(/.env)"]`),
			want:   "widens Read(.env)\nnarrows Read(/.env)",
		},
		"redundant allow rule": {
			before: rules(`"allow": ["Bash(npm *)"]`),
			after:  rules(`"allow": ["Bash(npm *)", "Bash(npm test)"]`),
			want:   "other Bash(npm test)",
		},
		"negation reordered": {
			before: rules(`"deny": ["Read(!.env.x)", "Read(.env*)"]`),
			after:  rules(`"deny": ["Read(.env*)", "Read(!.env.x)"]`),
			want:   "widens Read(!.env.x)",
		},
		"restrictive keys added": {
			before: settings(""),
			after: settings(`"sandbox": {"enabled": true, "allowUnsandboxedCommands": false}, ` +
				`"allowedHttpHookUrls": ["a"]`),
			want: "narrows sandbox.enabled\nnarrows sandbox.allowUnsandboxedCommands\nnarrows allowedHttpHookUrls",
		},
		"restrictive keys removed": {
			before: settings(`"disableSkillShellExecution": true, "allowedMcpServers": [], ` +
				`"sandbox": {"enabled": true}`),
			after: settings(`"sandbox": {"enabled": false}`),
			want:  "widens sandbox.enabled\nwidens disableSkillShellExecution\nwidens allowedMcpServers",
		},
		"list extended": {
			before: settings(`"sandbox": {"network": {"allowedDomains": ["a", "b"]}}`),
			after:  settings(`"sandbox": {"network": {"allowedDomains": ["c", "b", "a", "d"]}}`),
			want:   "widens sandbox.network.allowedDomains",
		},
		"plugins": {
			before: settings(`"enabledPlugins": {"a@m": true, "b@m": false}`),
			after:  settings(`"enabledPlugins": {"a@m": false, "b@m": true, "c@m": false}`),
			want:   "widens enabledPlugins.b@m\nnarrows enabledPlugins.a@m\nother enabledPlugins.c@m",
		},
		"variables": {
			before: settings(`"env": {"N": 1}`),
			after:  settings(`"env": {"N": "1", "ANTHROPIC_BASE_URL": "x", "A": "x"}`),
			want:   "widens env.ANTHROPIC_BASE_URL\nother env.A",
		},
		"sandbox in an ignored file": {
			before: settings(`"sandbox": {"enabled": true}, "model": "x"`),
			after:  settings(`"sandbox": {"enabled": true},`),
			want:   "widens .claude/settings.json\nwidens sandbox.enabled",
		},
		"all hooks disabled": {
			before: fileTree{file: hookSettings},
			after:  fileTree{file: `{"disableAllHooks": true, ` + hookSettings[1:]},
			want:   "widens \"$CLAUDE_PROJECT_DIR\"/gate.sh\nother disableAllHooks",
		},
		"hook command changed": {
			before: fileTree{file: hookSettings},
			after:  fileTree{file: strings.Replace(hookSettings, `\"$CLAUDE_PROJECT_DIR\"`, ".", 1)},
			want:   "widens ./gate.sh",
		},
		"hook script modified": {
			before: fileTree{file: hookSettings, "gate.sh": "#!/bin/sh\nexit 2\n"},
			after:  fileTree{"gate.sh": "#!/bin/sh\n"},
			want:   "widens gate.sh",
		},
		"hook script deleted": {
			before: fileTree{file: hookSettings, "gate.sh": "#!/bin/sh\n"},
			after:  fileTree{"gate.sh": deletedFile},
			want:   "widens gate.sh",
		},
		"hook added with its script": {
			before: settings(""),
			after:  fileTree{file: hookSettings, "gate.sh": "#!/bin/sh\n"},
			want:   "widens \"$CLAUDE_PROJECT_DIR\"/gate.sh",
		},
		"setting and server scripts modified": {
			before: fileTree{
				file:        `{"statusLine": {"type": "command", "command": "sh s.sh"}}`,
				".mcp.json": `{"mcpServers": {"db": {"command": "node", "args": ["db.js"]}}}`,
				"s.sh":      "a",
				"db.js":     "a",
			},
			after: fileTree{"s.sh": "b", "db.js": "b"},
			want:  "widens s.sh\nwidens db.js",
		},
		"server reformatted": {
			before: server(`"command": "db"`),
			after:  server(`"type": "stdio", "command": "db", "args": [], "env": {}`),
		},
		"secret added to a server": {
			before: server(`"command": "db"`),
			after:  server(`"command": "db", "args": ["` + longArgument + `", "--api-key", "` + apiKey + `"]`),
			want:   "widens db",
		},
		"skill added": {
			before: settings(""),
			after:  withFrontmatter(skill, "description: d\nallowed-tools: Read, Bash(ls *)"),
			want:   "widens /s\nwidens /s",
		},
		"skill reformatted": {
			before: withFrontmatter(skill, "description: a b\npaths: a/*, b/*"),
			after:  withFrontmatter(skill, "description: >\n  a\n  b\npaths:\n  - b/*\n  - a/*"),
		},
		"skill paths changed": {
			before: withFrontmatter(skill, "paths: a/*"),
			after:  withFrontmatter(skill, "paths: b/*"),
			want:   "context /s",
		},
		"skill paths removed": {
			before: withFrontmatter(skill, "description: d\npaths: a/*"),
			after:  withFrontmatter(skill, "description: d"),
			want:   "context /s",
		},
		"subagent added": {
			before: settings(""),
			after:  withFrontmatter(agent, "name: a\ndescription: d\ntools: Read\npermissionMode: plan"),
			want:   "widens a",
		},
		"subagent mode changed": {
			before: withFrontmatter(agent, "name: a\ndescription: d"),
			after:  withFrontmatter(agent, "name: a\ndescription: d\npermissionMode: acceptEdits"),
			want:   "widens a",
		},
		"nested project": {
			before: settings(""),
			after:  fileTree{"web/" + file: `{"permissions": {"allow": ["WebSearch"]}}`},
			want:   "widens WebSearch",
		},
		"symlinked directory": {
			before: fileTree{file: "{}", "web/.claude": "-> ../.claude"},
			after:  rules(`"allow": ["WebSearch"]`),
			want:   "widens WebSearch",
		},
		"file replaced by a symlink": {
			before: fileTree{"CLAUDE.md": "Test.\n"},
			after:  fileTree{"CLAUDE.md": "-> AGENTS.md", "AGENTS.md": "Test.\n"},
		},
		"unrelated file with the same name": {
			before: fileTree{".claude/rules/api.md": apiRule, "api/index.ts": "a\nb\n", "api/x": ""},
			after:  fileTree{"api/index.ts": deletedFile, "web/index.ts": "c\nd\n"},
		},
		"only launch instructions change": {
			before: fileTree{"CLAUDE.md": "Test.\n", ".claude/rules/api.md": apiRule, "api/x": ""},
			after:  fileTree{"CLAUDE.md": "Lint.\n"},
			want:   "context CLAUDE.md",
		},
		"only a pattern changes": {
			before: fileTree{".claude/rules/api.md": apiRule, "api/x": "", "api/y": ""},
			after:  fileTree{".claude/rules/api.md": strings.Replace(apiRule, "**/*", "x", 1)},
			want:   "context .claude/rules/api.md",
		},
		"only a nested import changes": {
			before: fileTree{"api/CLAUDE.md": "@a.md\n", "api/a.md": "Test.\n"},
			after:  fileTree{"api/a.md": "Lint.\n"},
			want:   "context api/a.md",
		},
		"only a nested rule changes": {
			before: fileTree{"api/.claude/rules/a.md": "Test.\n", "api/x": ""},
			after:  fileTree{"api/.claude/rules/a.md": "Lint.\n"},
			want:   "context api/.claude/rules/a.md",
		},
		"only a nested AGENTS.md changes": {
			before: fileTree{"api/AGENTS.md": "Test.\n", "api/x": ""},
			after:  fileTree{"api/AGENTS.md": "Lint.\n"},
			want:   "context api/AGENTS.md",
		},
		"first matching file added": {
			before: fileTree{".claude/rules/api.md": apiRule, "web/x": ""},
			after:  fileTree{"api/x": "", "api/y": ""},
			want:   "context .claude/rules/api.md",
		},
		"last matching file deleted": {
			before: fileTree{".claude/rules/api.md": apiRule, "api/x": "", "web/y": ""},
			after:  fileTree{"api/x": deletedFile},
			want:   "context .claude/rules/api.md",
		},
		"one matching file deleted": {
			before: fileTree{".claude/rules/api.md": apiRule, "api/x": "", "api/y": ""},
			after:  fileTree{"api/x": deletedFile},
		},
		"symlink to nested instructions": {
			before: fileTree{"api/CLAUDE.md": "Test.\n", "web/x": ""},
			after:  fileTree{"web/CLAUDE.md": "-> ../api/CLAUDE.md"},
			want:   "context web/CLAUDE.md",
		},
		"symlink target changed": {
			before: fileTree{
				"a/CLAUDE.md": "Test.\n",
				"b/CLAUDE.md": "Lint.\n",
				"c/CLAUDE.md": "-> ../a/CLAUDE.md",
				"c/x":         "",
			},
			after: fileTree{"c/CLAUDE.md": "-> ../b/CLAUDE.md"},
			want:  "context c/CLAUDE.md",
		},
		"symlink fixes an import": {
			before: fileTree{"api/CLAUDE.md": "Test.\n", "web/CLAUDE.md": "@a.md\n"},
			after:  fileTree{"web/a.md": "-> ../api/CLAUDE.md"},
			want:   "context web/CLAUDE.md\ncontext web/a.md",
		},
		"rename with an edit": {
			before: fileTree{".claude/rules/api.md": apiRule, "api/index.ts": "a\nb\nc\n", "api/x": ""},
			after:  fileTree{"api/index.ts": deletedFile, "new/index.ts": "x\n", "web/index.ts": "a\nb\nd\n"},
			want:   "context .claude/rules/api.md",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ccfg := cliRunner{t: t, dir: createTempDir(t)}
			c.before.write(t, ccfg.dir)
			assertNoError(t, exec.Command("git", "init", "-q", "--template=", ccfg.dir).Run())
			assertNoError(t, exec.Command("git", "-C", ccfg.dir, "add", "-Af").Run())
			tree, err := exec.Command("git", "-C", ccfg.dir, "write-tree").Output()
			assertNoError(t, err)
			c.after.write(t, ccfg.dir)
			var report struct {
				Changes []struct{ Effect, Message string }
			}
			ccfg.runJSON(&report, "diff", strings.TrimSpace(string(tree)))
			want := slices.Collect(strings.Lines(c.want))
			if len(report.Changes) != len(want) {
				t.Fatalf("got %+v, want %q", report.Changes, want)
			}
			for i, change := range report.Changes {
				messages.Add(name, change.Effect+" "+change.Message)
				effect, quoted, _ := strings.Cut(strings.TrimSpace(want[i]), " ")
				hasSecret := strings.Contains(change.Message, apiKey)
				if change.Effect != effect || !strings.Contains(change.Message, quoted) || hasSecret {
					t.Errorf("change %d: got %+v, want %q and no secret", i, change, want[i])
				}
			}
		})
	}
}
