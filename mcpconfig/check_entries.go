package mcpconfig

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/vfs"
)

func newServerEntryChecks() []check.Check[*Inventory] {
	return []check.Check[*Inventory]{{
		ID: "mcp-server-skipped", Severity: check.Error,
		Summary: "Claude Code skips an invalid MCP server entry",
		Doc: "Claude Code silently skips an invalid entry. A URL requires `type`: `http`, `streamable-http`, " +
			"`sse` or `ws`. `args`, `env` and `headers` must contain only strings, an invalid optional value " +
			"invalidates the whole entry, and a few names are reserved. In a subagent's `mcpServers`, each item " +
			"defines one server, under its name.",
		Fix:  "Quotes numbers and booleans, unquotes a timeout, renames `transport`, fixes `type` or joins `scopes`.",
		Bad:  newServersExample(`"db": {"command": "db-mcp", "env": {"PORT": 5432}}`),
		Good: newServersExample(`"db": {"command": "db-mcp", "env": {"PORT": "5432"}}`),
		Run:  forEachEntry(checkEntryProblems),
	}, {
		ID: "mcp-server-cannot-start", Severity: check.Error,
		Summary: "An MCP server cannot start with its command or URL",
		Doc: "`command` is the name of one program. It does not run in a shell, so it is not split at spaces or " +
			"trimmed, and `~` is not expanded. Put arguments in `args`, and write `${HOME}`. A URL requires a scheme.",
		Fix:  "Moves plain arguments to `args`, trims the command, or writes `${HOME}` for `~`.",
		Bad:  newServersExample(`"docs": {"command": "npx docs-mcp"}`),
		Good: newServersExample(docsServer),
		Run:  forEachEntry(checkServerCanStart),
	}, {
		ID: "mcp-fragile-path", Severity: check.Warning,
		Summary: "A server's path depends on the launch directory or on a shell",
		Doc: "A server starts in the launch directory, not next to the file that defines it, and `~` in `args` " +
			"is passed literally. In a project, the finding is `info`. In a plugin, a relative path never resolves " +
			"to the plugin's own files: start it with `${CLAUDE_PLUGIN_ROOT}`.",
		Bad:  newServersExample(`"notes": {"command": "notes-mcp", "args": ["~/notes"]}`),
		Good: newServersExample(`"notes": {"command": "notes-mcp", "args": ["${HOME}/notes"]}`),
		Run:  forEachEntry(checkNonPortablePaths),
	}, {
		ID: "mcp-key-ignored", Severity: check.Warning,
		Summary: "A key of an MCP server has no effect",
		Doc: "Claude Code ignores unknown keys, such as `cwd`, `envFile` and `environment` from other clients. " +
			"It also ignores `env` on a remote server, `headers` on a local one, and a `timeout` below 1000 ms.",
		Fix:  "Renames `environment` to `env`.",
		Bad:  newServersExample(`"db": {"command": "db-mcp", "environment": {"MODE": "dev"}}`),
		Good: newServersExample(`"db": {"command": "db-mcp", "env": {"MODE": "dev"}}`),
		Run:  forEachEntry(checkIgnoredKeys),
	}, {
		ID: "mcp-name-clash", Severity: check.Warning,
		Summary: "A server's name hides or renames its tools",
		Doc: "Tools are named `mcp__NAME__tool`, with `_` for each character of the name other than letters, " +
			"digits, `-` and `_`. Two names that normalize to the same text share their tool names, and the tools of " +
			"a server named `ide` are hidden. A server in a nearer `.mcp.json` entirely replaces one of the same name.",
		Bad:  newServersExample(`"ide": {"command": "editor-mcp"}`),
		Good: newServersExample(`"editor": {"command": "editor-mcp"}`),
		Run:  checkNameConflicts,
	}}
}

// forEachEntry returns a check function that calls checkServer for every server entry.
func forEachEntry(checkServer func(*Inventory, *serverEntry, check.Report)) func(*Inventory, check.Report) {
	return func(s *Inventory, report check.Report) {
		for _, e := range s.listServerEntries() {
			checkServer(s, e, report)
		}
	}
}

func checkEntryProblems(_ *Inventory, e *serverEntry, report check.Report) {
	if !e.value.Is(document.Object) && isCommentKey(e.name) {
		return
	}
	_, isDisabled := e.findDisableKey()
	for _, problem := range e.problems {
		if e.file.isInManifest && !strings.HasPrefix(problem.At.Text(), userConfigPrefix) {
			continue // it invalidates the whole plugin, so the plugin's check reports it
		}
		finding := problem.ToFinding("Claude Code skips " + e.String())
		if isDisabled {
			finding.Fix = nil // the fix would start a server that its author disabled
		}
		report(finding)
	}
}

func checkNameConflicts(s *Inventory, report check.Report) {
	type location struct{ dir, normalizedName string }
	firstAt := map[location]*serverEntry{}
	loadable := slices.DeleteFunc(s.listServerEntries(), func(e *serverEntry) bool {
		return e.file.isMisplaced || e.file.plugin != nil || e.file.scope == agentScope || len(e.problems) > 0
	})
	for _, e := range slices.Backward(loadable) {
		firstAt[location{path.Dir(e.at.Path()), claude.NormalizeServerName(e.name)}] = e
	}
	for _, e := range loadable {
		normalized := claude.NormalizeServerName(e.name)
		var conflicting *serverEntry
		finding := check.Finding{At: e.at, Help: "rename the server"}
		for _, dir := range vfs.ListPathsBetween("/", path.Dir(e.at.Path())) {
			other := firstAt[location{dir, normalized}]
			if other != nil && other != e && other.file.scope == e.file.scope {
				conflicting, finding.Notes = other, []check.Note{{At: other.at, Message: "the other server"}}
			}
		}
		switch {
		case e.name == "ide":
			finding.Message = `a server named "ide" connects, but Claude Code hides its tools`
		case conflicting != nil && conflicting.name != e.name:
			finding.Message = check.Quote(e.name) + " and " + check.Quote(conflicting.name) +
				" both name their tools mcp__" + normalized + "__*, so one can shadow the other's"
		case conflicting != nil:
			finding.Severity, finding.Help = check.Info, "rename the server to keep both"
			finding.Message = "in this directory and below, " + e.String() + " replaces the one in " +
				vfs.Rel(s.repo.Root, conflicting.at.Path())
		case normalized != e.name:
			finding.Severity = check.Info
			finding.Message = "the tools of " + e.String() + " are named mcp__" + normalized + "__*"
			finding.Help = "use that name in permission rules and hooks, or rename the server"
		default:
			continue
		}
		report(finding)
	}
}
