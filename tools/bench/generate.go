package main

import (
	"fmt"
	"strconv"
	"strings"
)

// repositorySize describes a repository to generate. fileCount includes configFileCount.
type repositorySize struct {
	name                       string
	fileCount, configFileCount int
}

var repositorySizes = []repositorySize{{"small", 200, 20}, {"large", 20_000, 500}, {"huge", 200_000, 5_000}}

// fileTemplate is a file to generate. A number replaces each § in its name and text.
type fileTemplate struct{ name, text string }

const fillerText = `
Keep each function short, and run ` + "`npm test`" + ` before you commit. Name things for what they mean,
and say **why** in a comment where the code cannot.

- Validate input at the edge.
- Log no secrets.
`

const settings = `{
  "permissions": {"allow": ["Bash(npm test)", "Bash(git status)", "Bash(git diff *)"], "deny": ["Read(./.env)"]},
  "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
    {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh"}]}]}
}
`

const (
	hookScript = "#!/bin/sh\nif grep -q 'push --force'; then echo 'No forced pushes.' >&2; exit 2; fi\n"
	servers    = `{"mcpServers": {"docs§": {"command": "node", "args": ["--version"], ` +
		`"env": {"TOKEN": "${DOCS_TOKEN}"}}}}` + "\n"
)

// rootFiles are generated once, and packageFiles for each package. The rule has an error, so that lint has output.
var (
	rootFiles = []fileTemplate{
		{"CLAUDE.md", "# Project\n\n@docs/style.md\n"},
		{"docs/style.md", "# Style\n"},
		{".claude/settings.json", settings},
		{".claude/hooks/guard.sh", hookScript},
		{".mcp.json", servers},
	}
	packageFiles = []fileTemplate{
		{"packages/p§/CLAUDE.md", "# Package §\n\nSee @notes.md and `src/d0/f0.ts`.\n"},
		{"packages/p§/notes.md", "# Notes on package §\n"},
		{".claude/rules/p§.md",
			"---\npaths:\n  - \"packages/p§/src/**/*.{ts,tsx}\"\n  - \"packages/p§/gone/**\"\n---\n# Rule §\n"},
		{".claude/skills/s§/SKILL.md", "---\nname: s§\ndescription: Release package §\n" +
			"allowed-tools: Read, Bash(npm test)\n---\nSee [the steps](steps.md).\n"},
		{".claude/skills/s§/steps.md", "# Steps for package §\n"},
		{".claude/commands/c§.md",
			"---\ndescription: Test package §\nargument-hint: \"[file]\"\n---\nTest $ARGUMENTS.\n"},
		{".claude/agents/a§.md",
			"---\nname: a§\ndescription: Reviews package §\ntools: Read, Grep\nmodel: sonnet\n---\nReview.\n"},
		{"packages/p§/.claude/settings.json", settings},
		{"packages/p§/.claude/hooks/guard.sh", hookScript},
		{"packages/p§/.mcp.json", servers},
		{"plugins/x§/.claude-plugin/plugin.json",
			`{"name": "x§", "version": "1.0.0", "description": "Plugin §"}` + "\n"},
		{"plugins/x§/skills/t§/SKILL.md", "---\nname: t§\ndescription: Deploy package §\n---\nDeploy.\n"},
	}
)

// filesPerDir is typical of real repositories.
const filesPerDir = 8

// generateFiles returns the text of each file, by its path.
func (s repositorySize) generateFiles() map[string]string {
	files := map[string]string{}
	add := func(file fileTemplate, number int) {
		if strings.HasSuffix(file.name, ".md") {
			file.text += strings.Repeat(fillerText, 10)
		}
		numbered := strings.NewReplacer("§", strconv.Itoa(number))
		files[numbered.Replace(file.name)] = numbered.Replace(file.text)
	}
	for _, file := range rootFiles {
		add(file, 0)
	}
	packages := 0
	for i := 0; len(files) < s.configFileCount; i++ {
		add(packageFiles[i%len(packageFiles)], i/len(packageFiles))
		packages = i/len(packageFiles) + 1
	}
	files[".gitignore"] = "node_modules/\n*.log\n.env\n.claude/settings.local.json\nCLAUDE.local.md\n"
	for i := 0; len(files) < s.fileCount; i++ {
		n := i / packages
		files[fmt.Sprintf("packages/p%d/src/d%d/f%d.ts", i%packages, n/filesPerDir, n%filesPerDir)] = "export {}\n"
	}
	return files
}
