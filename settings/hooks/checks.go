package hooks

import (
	"fmt"

	"ccfg/core/check"
	"ccfg/core/document"
)

// Checks returns the hook checks.
func Checks() []check.Check[*Inventory] {
	return append(newHookDeclarationChecks(), newCommandChecks()...)
}

func newHookDeclarationChecks() []check.Check[*Inventory] {
	return []check.Check[*Inventory]{{
		ID: "malformed-hook", Severity: check.Error,
		Summary: "A hook does not have the structure that Claude Code requires",
		Doc: "An event contains a list of groups, each with a `matcher` and a `hooks` list, and each hook requires a " +
			"`type`. Claude Code ignores a malformed entry. Under `PreToolUse` or `PermissionRequest` it ignores the " +
			"whole file instead: see `dropped-settings`.",
		Fix:  "Nests a flat hook, adds a missing type, and unquotes numbers and booleans.",
		Bad:  newExample("PostToolUse", `{"matcher": "Edit|Write", "command": "make format"}`),
		Good: newExample("PostToolUse", formatMatcherGroupJSON("Edit|Write", "make format")),
		Run:  reportMalformedHooks,
	}, {
		ID: "unknown-hook-event", Severity: check.Error,
		Summary: "Hooks are declared under a name that is not an event",
		Doc: "Event names are case-sensitive, and there is no event for commits or edits. A name that could be an " +
			"event of a later release is only `info`.",
		Fix:  "Corrects the case of the name.",
		Bad:  newExample("postToolUse", formatMatcherGroupJSON("Edit|Write", "make format")),
		Good: newExample("PostToolUse", formatMatcherGroupJSON("Edit|Write", "make format")),
		Run:  reportUnknownEvents,
	}, {
		ID: "dead-hook-matcher", Severity: check.Error,
		Summary: "A matcher can never match",
		Doc: "A matcher is compared with a name, such as the tool name, and never with arguments or files. Letters, " +
			"digits, `_` and `-` separated by `|` or `,` are exact, case-sensitive names. Any other character makes " +
			"the whole matcher a JavaScript regular expression.",
		Fix: "Corrects the case of a name, moves a permission rule to `if`, and appends `__.*` to an MCP server name.",
		Bad: newExample("PostToolUse", formatMatcherGroupJSON("Bash(git commit *)", "make lint")),
		Good: newExample("PostToolUse",
			`{"matcher": "Bash", "hooks": [{"type": "command", "if": "Bash(git commit *)", "command": "make lint"}]}`),
		Run: reportUnmatchableMatchers,
	}, {
		ID: "dead-hook-condition", Severity: check.Error,
		Summary: "A hook's `if` condition can never be true",
		Doc: "`if` is one permission rule for a tool that the matcher matches. It has no operators, and it is never " +
			"true for an event without a tool.",
		Bad: newExample("PostToolUse",
			`{"hooks": [{"type": "command", "if": "Bash(git *)|Bash(gh *)", "command": "make lint"}]}`),
		Good: newExample("PostToolUse",
			`{"hooks": [{"type": "command", "if": "Bash(git *)", "command": "make lint"}]}`),
		Run: reportUnmatchableConditions,
	}, {
		ID: "ignored-hook-key", Severity: check.Warning,
		Summary: "A key of a hook has no effect",
		Doc: "`if` and `timeout` belong to a hook, and `matcher` to its group. `\"enabled\": false` does not disable " +
			"a hook, `once` applies only in skills, and events such as `Stop` and `UserPromptSubmit` ignore matchers.",
		Bad:  newExample("Stop", formatMatcherGroupJSON("Edit", "make test")),
		Good: newExample("Stop", formatMatcherGroupJSON("", "make test")),
		Run:  reportIgnoredKeys,
	}, {
		ID: "hook-timeout-in-milliseconds", Severity: check.Warning,
		Summary: "A hook's timeout looks like milliseconds, but the unit is seconds",
		Doc:     "With `\"timeout\": 5000`, a hook that hangs delays Claude for over an hour.",
		Bad:     newExample("Stop", `{"hooks": [{"type": "command", "command": "make test", "timeout": 5000}]}`),
		Good:    newExample("Stop", `{"hooks": [{"type": "command", "command": "make test", "timeout": 5}]}`),
		Run:     reportMillisecondTimeouts,
	}}
}

func newCommandChecks() []check.Check[*Inventory] {
	const blockingScript = "#!/bin/sh\nif grep -q 'push --force'; then exit 2; fi\n"
	const schemaScript = "#!/bin/sh\nif grep -q schema.sql; then exit 2; fi\n"
	const anchored = `"$CLAUDE_PROJECT_DIR"/.claude/hooks/gate.sh`
	withScript := func(matcher, command, text string, isExecutable bool) check.Example {
		script := check.File{Path: ".claude/hooks/gate.sh", Text: text, Executable: isExecutable}
		return append(newExample("PreToolUse", formatMatcherGroupJSON(matcher, command)), script)
	}
	valid := withScript("Bash", anchored, blockingScript, true)
	statusLine := check.File{
		Path: ".claude/settings.json",
		Text: `{"statusLine": {"type": "command", "command": ".claude/status.sh"}}` + "\n",
	}
	return []check.Check[*Inventory]{{
		ID: "missing-hook-script", Severity: check.Error,
		Summary: "A hook runs a script that does not exist",
		Doc: "A blocking hook whose script is missing allows every call; if Python runs the script, it blocks every " +
			"call instead. A script is not reported if git ignores it, a build generates it or the command tests for " +
			"it first. A name without a slash is looked up only in `PATH`: that is a warning if the script is in the " +
			"project directory or in `.claude/hooks`, and otherwise `info`.",
		Bad:  newExample("PreToolUse", formatMatcherGroupJSON("Bash", anchored)),
		Good: valid,
		Run:  forEachInvocation(reportMissingScripts),
	}, {
		ID: "hook-script-not-executable", Severity: check.Error,
		Summary: "A hook's script is not executable",
		Doc: "The shell cannot start the script, so a blocking hook allows every call. The file mode is read from " +
			"git, so the result is the same on Windows.",
		Fix:  "Makes the script executable.",
		Bad:  withScript("Bash", anchored, blockingScript, false),
		Good: valid,
		Run:  forEachInvocation(reportNonExecutableScripts),
	}, {
		ID: "hook-script-with-crlf", Severity: check.Error,
		Summary: "A hook's script has CRLF line endings",
		Doc: "Linux and macOS treat the carriage return as part of the interpreter name, so the script never starts " +
			"and a blocking hook allows every call. If git stores the script with LF, only this checkout is affected " +
			"and the finding is not an error.",
		Fix:  "Converts the script's line endings to LF.",
		Bad:  withScript("Bash", anchored, "#!/bin/sh\r\nexit 2\r\n", true),
		Good: valid,
		Run:  forEachInvocation(reportCRLFScripts),
	}, {
		ID: "unset-hook-variable", Severity: check.Error,
		Summary: "A hook reads a variable that is never set or never expanded",
		Doc: "The event is passed as JSON on standard input; `$CLAUDE_FILE_PATH` and `$TOOL_INPUT` do not exist. " +
			"`${CLAUDE_PLUGIN_ROOT}` is set only for plugins and skills. `$CLAUDE_PROJECT_DIR` is not expanded in " +
			"single quotes, and it requires braces if the hook has `args`.",
		Bad: newExample("PostToolUse", formatMatcherGroupJSON("Edit|Write", `gofmt -w "$CLAUDE_FILE_PATH"`)),
		Good: newExample("PostToolUse",
			formatMatcherGroupJSON("Edit|Write", `gofmt -w "$(jq -r .tool_input.file_path)"`)),
		Run: forEachInvocation(reportUnsetVariable),
	}, {
		ID: "broken-hook-command", Severity: check.Error,
		Summary: "A hook's command has a syntax error",
		Doc: "On a syntax error the shell exits with status 2, which Claude Code treats as a decision to block. If " +
			"the hook has `args`, `command` must be only the program name.",
		Bad:  newExample("Stop", formatMatcherGroupJSON("", `echo 'done`)),
		Good: newExample("Stop", formatMatcherGroupJSON("", `echo 'done'`)),
		Run:  forEachInvocation(reportSyntaxError),
	}, {
		ID: "gate-fails-open", Severity: check.Warning,
		Summary: "A PreToolUse hook tries to block a call in a way that has no effect",
		Doc: "A call is blocked only by exit status 2, or by JSON with `hookEventName` and `permissionDecision` " +
			"inside `hookSpecificOutput`. With status 1, other JSON, `async` or a trailing `|| true`, the call runs. " +
			"`asyncRewake` is documented to imply `async`, although such a hook does block in `claude -p`.",
		Bad:  withScript("Bash", anchored, "#!/bin/sh\nif grep -q 'push --force'; then exit 1; fi\n", true),
		Good: valid,
		Run:  forEachInvocation(reportFailOpenHook),
	}, {
		ID: "gate-walked-around", Severity: check.Warning,
		Summary: "A blocking hook can be bypassed with another editing tool",
		Doc: "A blocking hook for `Write` does not run for `Edit`, and neither runs for a shell redirect. The deny " +
			"rule `Edit(path)` covers all three.",
		Bad:  withScript("Write", anchored, schemaScript, true),
		Good: withScript("Edit|Write|Bash", anchored, schemaScript, true),
		Run:  reportBypassableHooks,
	}, {
		ID: "fragile-hook-path", Severity: check.Warning,
		Summary: "A hook's script path breaks after a cd or in a directory with a space",
		Doc: "Hooks run in the directory that Claude last changed to, so a relative path can break during a session. " +
			"An unquoted `$CLAUDE_PROJECT_DIR` is split at spaces. For events that cannot block, this is `info`.",
		Fix:  "Starts the path with `\"$CLAUDE_PROJECT_DIR\"`, in quotes.",
		Bad:  withScript("Bash", ".claude/hooks/gate.sh", blockingScript, true),
		Good: valid,
		Run:  forEachInvocation(reportRelativeOrUnquotedPath),
	}, {
		ID: "bash-only-hook", Severity: check.Warning,
		Summary: "A hook's command requires bash but runs in /bin/sh",
		Doc: "On Debian and Ubuntu, and therefore in most CI, `/bin/sh` is dash, even with `\"shell\": \"bash\"`. In " +
			"dash, `[[` is an unknown command, so a blocking hook that tests with it never blocks.",
		Bad:  newExample("Stop", formatMatcherGroupJSON("", "if [[ -f go.mod ]]; then go vet ./...; fi")),
		Good: newExample("Stop", formatMatcherGroupJSON("", "if [ -f go.mod ]; then go vet ./...; fi")),
		Run:  forEachInvocation(reportBashOnlySyntax),
	}, {
		ID: "broken-helper-script", Severity: check.Warning,
		Summary: "The script of statusLine, apiKeyHelper or a similar setting cannot start",
		Doc: "`apiKeyHelper` runs in `/bin/sh` from the launch directory, and fails if its script is missing, is not " +
			"executable or has CRLF line endings. `statusLine`, `subagentStatusLine`, `fileSuggestion` and the other " +
			"credential helpers are documented as commands and get the same check; how they fail was not observed.",
		Fix:  "Makes the script executable and converts its line endings to LF.",
		Bad:  check.Example{statusLine, {Path: ".claude/status.sh", Text: "#!/bin/sh\npwd\n"}},
		Good: check.Example{statusLine, {Path: ".claude/status.sh", Text: "#!/bin/sh\npwd\n", Executable: true}},
		Run:  reportBrokenHelperCommands,
	}}
}

func forEachInvocation(checkFunc func(*hookInvocation, check.Report)) func(*Inventory, check.Report) {
	return func(s *Inventory, report check.Report) {
		for _, inv := range s.listInvocations() {
			checkFunc(inv, report)
		}
	}
}

func newExample(event, matcherGroupJSON string) check.Example {
	return check.NewExample(".claude/settings.json", "{\"hooks\": {\""+event+"\": [\n  "+matcherGroupJSON+"\n]}}\n")
}

func formatMatcherGroupJSON(matcher, command string) string {
	const format = `{"matcher": %q, "hooks": [{"type": "command", "command": %s}]}`
	return fmt.Sprintf(format, matcher, document.QuoteJSON(command))
}
