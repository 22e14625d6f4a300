package skills

import (
	"os/exec"
	"strings"
	"testing"

	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
	"ccfg/skills/manifest"
)

func TestFindings(t *testing.T) {
	const pluginFile, allowMake = manifest.PluginFile, `{"permissions": {"allow": ["Bash(make *)"]}}`
	invalidEffort := formatSkill("effort: huge\n", "")
	symlinkedSkill := fileTree{"tools/s/SKILL.md": invalidEffort, ".claude/skills/s": "-> ../../tools/s"}
	tests := []struct {
		name          string
		files         fileTree
		explicitPaths []string
		want          []string
	}{{
		name: "supporting files are not misplaced",
		files: fileTree{
			skillPath:                          formatSkill("", "See ../shared.md."),
			".claude/skills/shared.md":         "Notes.",
			".claude/skills/README.md":         validSkill,
			".claude/skills/s/sub/SKILL.md":    validSkill,
			".claude/skills/scripts/run.sh":    "true",
			".claude/agents/data.json":         "{}",
			".claude/commands/old.md.disabled": validSkill,
			".claude/commands/notes.txt":       "Notes.",
		},
	}, {
		name:  "nested skill loaded through a symlink",
		files: fileTree{".claude/skills/group/s/SKILL.md": validSkill, ".claude/skills/s": "-> group/s"},
	}, {
		name:  "nested skill declared in the manifest",
		files: fileTree{pluginFile: `{"name": "k", "skills": "./skills/group"}`, "skills/group/s/SKILL.md": validSkill},
	}, {
		name: "nested skill referenced by a command",
		files: fileTree{
			".claude/skills/more/de/SKILL.md": validSkill,
			".claude/skills/more/fr/SKILL.md": validSkill,
			commandPath:                       formatSkill("", "Follow `.claude/skills/more/de/SKILL.md`."),
		},
		want: []string{".claude/skills/more/fr/SKILL.md:1:1 error misplaced-skill"},
	}, {
		name:  "frontmatter over the size limit",
		files: fileTree{agentPath: formatAgent(strings.Repeat("k: v\n", 30_000))},
		want:  []string{agentPath + ":1:1 warning lost-skill-frontmatter"},
	}, {
		name:  "shell commands over the limit",
		files: fileTree{commandPath: formatSkill("", strings.Repeat("!`ls`\n", maxShellCommands+1))},
		want:  []string{commandPath + ":1004:1 warning unapproved-skill-shell"},
	}, {
		name:  "shell command after many sigils",
		files: fileTree{commandPath: formatSkill("", strings.Repeat("$1k x!`a`\n", 5000)+"!`make`")},
		want:  []string{commandPath + ":5004:1 error unapproved-skill-shell"},
	}, {
		name:  "each malformed hook is reported",
		files: fileTree{agentPath: formatAgent("hooks:\n  PreToolUse:\n    - 1\n    - 2\n")},
		want:  []string{agentPath + ":6:7 error skipped-subagent", agentPath + ":7:7 error skipped-subagent"},
	}, {
		name:  "indented key is not folded into the description",
		files: fileTree{skillPath: formatSkill("  disable-model-invocation: true\n", "Body.")},
		want:  []string{skillPath + ":3:3 error lost-skill-frontmatter"},
	}, {
		name:  "second argument by index",
		files: fileTree{commandPath: formatSkill("", "Fix $ARGUMENTS[1].")},
		want:  []string{commandPath + ":4:5 warning argument-off-by-one"},
	}, {
		name: "second argument used with the first",
		files: fileTree{
			commandPath: formatSkill("", "Move $0 to $ARGUMENTS[1]."),
			skillPath:   formatSkill("", "Move $ARGUMENTS[0] to $1."),
		},
	}, {
		name:  "duplicate key",
		files: fileTree{agentPath: formatAgent("tools: Read\ntools: Grep\n")},
		want:  []string{agentPath + ":4:1 info repeated-skill-key"},
	}, {
		name:  "marketplace.json of another program",
		files: fileTree{manifest.MarketplaceFile: `{"agents": []}`},
		want:  []string{manifest.MarketplaceFile + ":1:1 info broken-marketplace"},
	}, {
		name:  "no-break spaces",
		files: fileTree{agentPath: formatAgent("model:\u00a0opus\ntools:\n\u00a0\u00a0-\u00a0Read\n")},
		want:  []string{agentPath + ":4:7 error lost-skill-frontmatter fixable"},
	}, {
		name:  "secret is redacted before truncation",
		files: fileTree{commandPath: strings.Repeat("x", 80) + " ghp_" + strings.Repeat("aB3xY9", 6)},
		want:  []string{commandPath + ":1:1 info missing-skill-description"},
	}, {
		name: "plugin root contains files other than skills",
		files: fileTree{
			pluginFile:         `{"name": "k", "skills": "."}`,
			"s/SKILL.md":       validSkill,
			"notes.md":         "Notes.",
			"tests/a/SKILL.md": "",
		},
	}, {
		name:  "symlink checked out as text",
		files: fileTree{".claude/skills/s": "../../tools/s", "tools/s/SKILL.md": validSkill},
		want:  []string{".claude/skills/s:1:1 warning misplaced-skill"},
	}, {
		name: "symlink loops",
		files: fileTree{
			".claude/commands/up":      "-> .",
			".claude/commands/self.md": "-> self.md",
			commandPath:                validSkill,
		},
		want: []string{".claude/commands/self.md:1:1 warning unreadable-skill"},
	}, {
		name: "file over the size limit",
		files: fileTree{
			skillPath:   strings.Repeat("x", maxSkillSize+1),
			commandPath: formatSkill("", strings.Repeat("x", maxSkillSize)),
		},
		want: []string{skillPath + ":1:1 error unreadable-skill"},
	}, {
		name:          "symlinked skill is reported once, at its real path",
		files:         symlinkedSkill,
		explicitPaths: []string{"."},
		want:          []string{"tools/s/SKILL.md:3:9 warning invalid-skill-value"},
	}, {
		name:          "symlinked skill is reported at the symlink if only that is requested",
		files:         symlinkedSkill,
		explicitPaths: []string{".claude"},
		want:          []string{skillPath + ":3:9 warning invalid-skill-value"},
	}, {
		name:  "standalone files are not checked by default",
		files: fileTree{"lib/s/SKILL.md": invalidEffort},
	}, {
		name: "standalone files are checked on request",
		files: fileTree{
			"lib/s/SKILL.md":       invalidEffort,
			"lib/agents/a.md":      formatAgent("Tools: Read\n"),
			"docs/agents/intro.md": "---\ntitle: Agents\ndescription: A page\n---\n",
			".github/agents/a.md":  formatAgent("tools: codebase\n"),
		},
		explicitPaths: []string{"."},
		want: []string{
			"lib/agents/a.md:4:1 error misspelled-skill-key fixable",
			"lib/s/SKILL.md:3:9 warning invalid-skill-value",
		},
	}, {
		name: "valid values",
		files: fileTree{
			skillPath: formatSkill("model: Opus[1m]\neffort: 3\nshell: Bash\ndisable-model-invocation: \"Off\"\n"+
				"disallowedTools: Write\nversion: 1\n", ""),
			agentPath: formatAgent("model: us.anthropic.claude-x:0\nmaxTurns: \"4\"\nbackground: true\n" +
				"tools: Read, Task, mcp__db, Bash(*)\nskills: s, simplify\n"),
		},
	}, {
		name:  "misspelled key with the default value",
		files: fileTree{skillPath: formatSkill("disable_model_invocation: false\n", "")},
		want:  []string{skillPath + ":3:1 info misspelled-skill-key fixable"},
	}, {
		name: "empty key in a command's manifest entry does not override its frontmatter",
		files: fileTree{
			"kit/.claude-plugin/plugin.json": `{"name": "kit", "commands": {"c": {"source": "./c.md", "": "x"}}}`,
			"kit/c.md":                       validSkill,
		},
	}, {
		name:  "tool that may be new",
		files: fileTree{agentPath: formatAgent("tools: Read, Teleport\n")},
		want:  []string{agentPath + ":4:14 info unknown-subagent-tool"},
	}, {
		name:  "retired tool is not treated as new",
		files: fileTree{agentPath: formatAgent("tools: TodoRead\n")},
		want:  []string{agentPath + ":4:8 error subagent-without-tools"},
	}, {
		name:  "retired tool without a successor",
		files: fileTree{agentPath: formatAgent("tools: Read, TodoRead\n")},
		want:  []string{agentPath + ":4:14 info unknown-subagent-tool"},
	}, {
		name:  "disallowed tool in the wrong case",
		files: fileTree{agentPath: formatAgent("disallowedTools: write\n")},
		want:  []string{agentPath + ":4:18 error unknown-subagent-tool fixable"},
	}, {
		name:  "shell command allowed by settings",
		files: fileTree{commandPath: formatSkill("", "!`make a`"), ".claude/settings.json": allowMake},
	}, {
		name:  "shell command allowed by the settings of a nested project",
		files: fileTree{"web/" + commandPath: formatSkill("", "!`make a`"), "web/.claude/settings.json": allowMake},
	}, {
		name:  "named argument in a shell command",
		files: fileTree{skillPath: formatSkill("arguments: goal\nallowed-tools: Bash(make *)\n", "!`make $goal`")},
	}, {
		name:  "ancestor's skill shadows a nested command",
		files: fileTree{".claude/skills/c/SKILL.md": validSkill, "web/" + commandPath: validSkill},
		want:  []string{"web/.claude/commands/c.md:1:1 warning shadowed-skill"},
	}, {
		name:  "nested skill overrides intentionally",
		files: fileTree{skillPath: validSkill, "web/" + skillPath: validSkill},
	}, {
		name: "links",
		files: fileTree{
			skillPath: formatSkill("", "[a](gone.md) [b](here.md#top) [c](docs/x.md) [d](url) [e](<{name}.md>) "+
				"`[f](f.md)` [g](https://example.com/g.md)"),
			".claude/skills/s/here.md": "",
			"docs/x.md":                "",
		},
		want: []string{skillPath + ":4:5 warning missing-skill-file"},
	}, {
		name:  "hooks inside .claude-plugin",
		files: fileTree{pluginFile: `{"name": "k", "comands": "./x"}`, ".claude-plugin/hooks.json": "{}"},
		want: []string{
			".claude-plugin/hooks.json:1:1 error lost-plugin-part",
			pluginFile + ":1:15 warning ignored-plugin-field",
		},
	}}
	goldenMessages := golden.NewMessages(t)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, messages := lintDir(t, vfs.Disk{}, test.files.Write(t), test.explicitPaths...)
			testrepo.AssertLines(t, got, test.want...)
			goldenMessages.Add(test.name, messages...)
		})
	}
}

func TestFindingsAreIndependentOfLineEndingsAndBOM(t *testing.T) {
	const body = "Use $1.\n```!\nmake a\n```\n[a](gone.md)"
	unixFiles := fileTree{
		skillPath:                formatSkill("context: Fork\nuser-invocable: ture\n", body),
		agentPath:                formatAgent("tools: read, grep\n"),
		".claude/skills/flat.md": validSkill,
	}
	windowsFiles := fileTree{}
	for name, text := range unixFiles {
		windowsFiles[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	_, want := lintDir(t, vfs.Disk{}, unixFiles.Write(t))
	if len(want) != 7 {
		t.Errorf("got %d findings, want 7:\n%s", len(want), strings.Join(want, "\n"))
	}
	_, got := lintDir(t, vfs.Disk{}, windowsFiles.Write(t))
	testrepo.AssertLines(t, got, want...)
}

func TestNoFindingForMissingBuildOutput(t *testing.T) {
	dir := fileTree{
		".gitignore":        "dist/\n",
		manifest.PluginFile: `{"name": "k", "commands": "./dist/commands"}`,
		"skills/s/SKILL.md": formatSkill("", "[a](dist/a.md)"),
	}.Write(t)
	testrepo.AssertNoError(t, exec.Command("git", "init", "-q", vfs.ToOS(dir)).Run())
	got, _ := lintDir(t, vfs.Disk{}, dir)
	testrepo.AssertLines(t, got)
}

func TestOnlyTheUnreadableDirectoryIsReported(t *testing.T) {
	dir, goldenMessages := fileTree{skillPath: validSkill}.Write(t), golden.NewMessages(t)
	for unreadableDir, want := range map[string][]string{
		".claude":          nil,
		".claude/skills":   {".claude/skills:1:1 warning unreadable-skill"},
		".claude/skills/s": {".claude/skills/s:1:1 warning unreadable-skill"},
	} {
		got, messages := lintDir(t, testrepo.UnreadableDirFS{Dir: dir + "/" + unreadableDir}, dir)
		testrepo.AssertLines(t, got, want...)
		goldenMessages.Add(unreadableDir, messages...)
	}
}
