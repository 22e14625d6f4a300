package mcpconfig

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
)

// newServersExample returns a repository whose .mcp.json has the JSON members servers, one per line.
func newServersExample(servers ...string) check.Example {
	return check.NewExample(fileName, "{\n  \"mcpServers\": {\n    "+strings.Join(servers, ",\n    ")+"\n  }\n}\n")
}

const docsServer = `"docs": {"command": "npx", "args": ["docs-mcp"]}`

func newServerFileChecks() []check.Check[*Inventory] {
	const staging = `{"command": "db-mcp", "args": ["staging"]}`
	const production = `{"command": "db-mcp", "args": ["production"]}`
	return []check.Check[*Inventory]{{
		ID: "mcp-file-dropped", Severity: check.Error,
		Summary: "Claude Code ignores a whole file of MCP servers",
		Doc: "`.mcp.json` must be strict JSON in UTF-8, with its servers in an object under `mcpServers`. With a " +
			"comment, a trailing comma, UTF-16 or another client's `servers` key, Claude Code silently ignores the " +
			"whole file. A plugin's file may omit `mcpServers`, but must not start with a byte order mark.",
		Fix:  "Removes comments and trailing commas, saves the file as UTF-8, or renames the key.",
		Bad:  check.NewExample(fileName, "{\n  \"servers\": {\n    "+docsServer+"\n  }\n}\n"),
		Good: newServersExample(docsServer),
		Run:  checkFileProblems,
	}, {
		ID: "mcp-servers-misplaced", Severity: check.Error,
		Summary: "MCP servers are in a file that Claude Code does not read them from",
		Doc: "A project's servers come from `.mcp.json` in the launch directory or one of its ancestors. " +
			"`mcpServers` in a settings file, `.claude/mcp.json` and `.claude/.mcp.json` are ignored. A file that a " +
			"script or workflow passes to `--mcp-config` is not reported.",
		Fix:  "Moves the servers to `.mcp.json`, if that file does not exist.",
		Bad:  check.NewExample(".claude/mcp.json", newServersExample(docsServer)[0].Text),
		Good: newServersExample(docsServer),
		Run:  checkMisplacedFiles,
	}, {
		ID: "mcp-duplicate-key", Severity: check.Warning,
		Summary: "A server or one of its keys is defined twice",
		Doc: "For a duplicate key, Claude Code keeps the last value and does not merge them. Remove one, or give " +
			"each server a unique name.",
		Bad:  newServersExample(`"db": `+staging, `"db": `+production),
		Good: newServersExample(`"staging": `+staging, `"production": `+production),
		Run:  checkDuplicateKeys,
	}}
}

func checkFileProblems(s *Inventory, report check.Report) {
	for _, f := range s.files {
		if len(f.problems) == 0 || f.isForOtherClient() {
			continue
		}
		consequence := "Claude Code ignores the whole file"
		if f.scope == claude.Managed {
			consequence = "Claude Code loads no server from any file"
		}
		report := report.WithExtent(check.Extent{Size: check.CountJSONEntries(f.source.Text)})
		for _, problem := range f.problems {
			report(problem.ToFinding(consequence))
		}
	}
}

func checkDuplicateKeys(s *Inventory, report check.Report) {
	for _, f := range s.files {
		if f.isMisplaced || f.scope == agentScope {
			continue
		}
		for value := range f.value.Walk() {
			for overridden, effective := range value.OverriddenAndEffectivePairs() {
				if isCommentKey(overridden.Key) {
					continue
				}
				message := "duplicate key " + check.Quote(overridden.Key) + ", so Claude Code ignores this one"
				finding := newFinding(overridden.KeySpan, message, "remove or rename one of the two")
				finding.Notes = []check.Note{{At: effective.KeySpan, Message: "this one takes effect"}}
				report(finding)
			}
		}
	}
}

// isCommentKey reports whether key is commonly used for comments in JSON.
func isCommentKey(key string) bool {
	words := []string{"", "description", "comment", "note", "notes", "name", "title"}
	return slices.Contains(words, key) || strings.ContainsAny(key[:1], "_$/#")
}
