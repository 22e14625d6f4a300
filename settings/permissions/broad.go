package permissions

import (
	"path"
	"slices"
	"strings"
)

// commandRunners are the programs that run arbitrary code or commands from their arguments.
const commandRunners = "bash sh zsh dash fish pwsh eval exec env sudo xargs python node deno bun ruby " +
	"perl php npx bunx uvx"

// runnerSubcommands are the subcommands that do the same, each as PROGRAM:SUBCOMMAND.
const runnerSubcommands = "uv:run poetry:run pipenv:run pipx:run pdm:run conda:run bundle:exec npm:exec " +
	"pnpm:exec pnpm:dlx yarn:exec yarn:dlx deno:run deno:eval bun:x"

// IsBroad reports whether r matches every call of a tool or MCP server, or nearly every call:
// any path below its anchor, any domain, or any code passed to an interpreter.
func (r *Rule) IsBroad() bool {
	if isMCPTool(r.Tool) {
		_, tool, _ := splitMCPToolName(r.Tool)
		return strings.Trim(tool, "*") == ""
	}
	if PrimaryArgumentField(r.Tool) != "command" {
		return strings.Trim(strings.TrimPrefix(r.Content, "domain:"), "*/.~") == ""
	}
	prefix, _, hasWildcard := strings.Cut(r.Content, "*")
	words := strings.Fields(strings.TrimSuffix(prefix, ":"))
	if len(words) == 0 {
		return true
	}
	isOption := func(word string) bool { return word[0] == '-' }
	return hasWildcard && containsOnlyCommandRunners(slices.DeleteFunc(words, isOption))
}

// containsOnlyCommandRunners reports whether words is a chain such as "sudo uv run python3", which can run any code.
func containsOnlyCommandRunners(words []string) bool {
	for len(words) > 0 {
		program := strings.TrimRight(strings.TrimSuffix(path.Base(words[0]), ".exe"), "0123456789.")
		switch {
		case len(words) > 1 && containsWord(runnerSubcommands, program+":"+words[1]):
			words = words[2:]
		case containsWord(commandRunners, program):
			words = words[1:]
		default:
			return false
		}
	}
	return true
}
