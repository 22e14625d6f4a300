package settings

import (
	"ccfg/core/check"
	"ccfg/core/document"
)

// Checks returns the checks of settings files.
func Checks() []check.Check[*Inventory] {
	localExample := check.NewExample(".claude/settings.local.json", "{\"model\": \"opus\"}\n")
	return []check.Check[*Inventory]{{
		ID: "dropped-settings", Severity: check.Error,
		Summary: "One error makes Claude Code ignore a whole settings file",
		Doc: "After a comment, a trailing comma, a value of the wrong type, a malformed `PreToolUse` or " +
			"`PermissionRequest` hook, or such a hook outside `hooks`, Claude Code ignores the whole file, including " +
			"its deny rules and hooks. The session still starts; with JSON output, as in CI, it does so silently. A " +
			"managed file that is not valid JSON prevents Claude Code from starting.",
		Fix: "Removes comments and trailing commas, unquotes numbers and booleans, corrects the case of an enum " +
			"value, nests a flat hook, and adds a missing type.",
		Bad:  newExample(`{"permissions": {"deny": ["Read(.env)"]}, "cleanupPeriodDays": "30"}`),
		Good: newExample(`{"permissions": {"deny": ["Read(.env)"]}, "cleanupPeriodDays": 30}`),
		Run:  forEachFile(checkWhollyRejectedFile),
	}, {
		ID: "duplicate-setting", Severity: check.Error,
		Summary: "A duplicate key overrides an earlier value",
		Doc: "If an object has a duplicate key, Claude Code uses the last value. A merge often leaves two " +
			"`deny` lists or two `PreToolUse` lists.",
		Fix:  "Merges two lists of deny rules, ask rules or hooks.",
		Bad:  newExample(`{"permissions": {"deny": ["Read(.env)"], "deny": ["Bash(git push *)"]}}`),
		Good: newExample(`{"permissions": {"deny": ["Read(.env)", "Bash(git push *)"]}}`),
		Run:  forEachFile(checkDuplicateKeys),
	}, {
		ID: "rejected-setting", Severity: check.Error,
		Summary: "Claude Code ignores an invalid value",
		Doc: "For a few keys, such as `effortLevel`, and for every key of a managed file, Claude Code ignores " +
			"only the invalid value and not the whole file. It also ignores an item of `allow`, `ask` or `deny` that " +
			"is not a string. This is an error if a restriction has no effect as a result.",
		Fix:  "Unquotes numbers and booleans, and corrects the case of an enum value.",
		Bad:  newExample(`{"effortLevel": "High"}`),
		Good: newExample(`{"effortLevel": "high"}`),
		Run:  forEachFile(checkRejectedValues),
	}, {
		ID: "unread-settings-file", Severity: check.Error,
		Summary: "Settings or hooks are in a file that Claude Code never reads",
		Doc: "In `.claude`, Claude Code reads settings only from `settings.json` and `settings.local.json`. " +
			"`hooks/hooks.json` is for plugins, and `managed-settings.json` belongs in a system directory.",
		Bad:  check.NewExample(".claude/hooks.json", stopHook+"\n"),
		Good: newExample(stopHook),
		Run:  checkNeverLoadedSettingsFiles,
	}, {
		ID: "misplaced-setting", Severity: check.Error,
		Summary: "A key is at the wrong level or misspelled, so it has no effect",
		Doc: "Claude Code silently ignores unknown keys. Rules and `defaultMode` belong inside `permissions`, " +
			"and events inside `hooks`. `allowedTools` and `ignorePatterns` are not settings. This is an error if a " +
			"hook does not run as a result.",
		Bad:  newExample(`{"deny": ["Read(.env)"]}`),
		Good: newExample(`{"permissions": {"deny": ["Read(.env)"]}}`),
		Run:  forEachFile(checkMisplacedKeys),
	}, {
		ID: "out-of-scope-setting", Severity: check.Warning,
		Summary: "A key has no effect in this settings file",
		Doc: "Some keys apply only in managed settings. Others cannot be set by a repository, such as " +
			"`autoMode`, or a `defaultMode` of `bypassPermissions` or `auto`.",
		Bad:  newExample(`{"permissions": {"defaultMode": "bypassPermissions"}}`),
		Good: newExample(`{"permissions": {"defaultMode": "acceptEdits"}}`),
		Run:  forEachFile(checkOutOfScopeKeys),
	}, {
		ID: "unexpanded-env", Severity: check.Warning,
		Summary: "A value in env contains a variable or ~, which is not expanded",
		Doc: "Values in `env` are literal: `\"PATH\": \"$PATH:./bin\"` sets the path to exactly that string. To " +
			"compute a value, use a `SessionStart` hook that appends an `export` line to `$CLAUDE_ENV_FILE`. " +
			"`additionalDirectories` supports `~/`, but not variables.",
		Bad:  newExample(`{"env": {"CACHE_DIR": "$HOME/.cache"}}`),
		Good: newExample(`{"env": {"CACHE_DIR": "/tmp/cache"}}`),
		Run:  forEachFile(checkUnexpandedVariables),
	}, {
		ID: "committed-local-settings", Severity: check.Warning,
		Summary: "settings.local.json is committed",
		Doc: "The file is personal. It overrides `settings.json`, and Claude Code saves each \"don't ask " +
			"again\" answer in it, so committing it applies those approvals to everyone.",
		Bad:  localExample,
		Good: localExample.WithFiles(".gitignore", ".claude/settings.local.json\n"),
		Run:  checkCommittedLocalFiles,
	}, {
		ID: "unknown-setting", Severity: check.Info,
		Summary: "A key is unknown to ccfg",
		Doc:     "Claude Code ignores unknown keys. This one may be newer than ccfg, or intended for another program.",
		Bad:     newExample(`{"maxFileSize": 1000}`),
		Good:    newExample(`{"model": "opus"}`),
		Run:     forEachFile(checkUnknownKeys),
	}}
}

const stopHook = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}`

func newExample(settingsJSON string) check.Example {
	return check.NewExample(".claude/settings.json", settingsJSON+"\n")
}

func forEachFile(run func(*File, check.Report)) func(*Inventory, check.Report) {
	return func(s *Inventory, report check.Report) {
		for _, file := range s.Files {
			run(file, report)
		}
	}
}

// hasNoScalars reports whether value consists only of lists, objects and nulls.
func hasNoScalars(value *document.Value) bool {
	for inner := range value.Walk() {
		if !inner.Is(document.List) && !inner.Is(document.Object) && !inner.Is(document.Null) {
			return false
		}
	}
	return true
}
