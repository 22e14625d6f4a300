package permissions

import (
	"slices"

	"ccfg/core/check"
)

// Checks returns the checks of permission rules.
func Checks() []check.Check[*Inventory] {
	return slices.Concat(listUnmatchableRuleChecks(), listPolicyChecks())
}

func listUnmatchableRuleChecks() []check.Check[*Inventory] {
	const (
		severityDoc = "\n\nThis is an error in `deny`, `ask` and `disallowed-tools`, where a restriction has no " +
			"effect, and a warning in `allow` and `allowed-tools`. It is info if another rule in the file already " +
			"covers the same calls."
		allowDoc = " Allow rules are never rewritten, because that would grant access."
	)
	checks := []check.Check[*Inventory]{{
		ID: malformedRuleID, Severity: check.Error,
		Summary: "A permission rule is not of the form Tool or Tool(pattern)",
		Doc: "Claude Code does not trim or split a rule, and ignores one that it cannot parse: a missing " +
			"parenthesis, a lowercase tool name, `WebFetch` without `domain:`, a pattern after an MCP tool, or a " +
			"wildcard tool name in an allow rule. With JSON output, as in CI, it does so silently." + severityDoc,
		Fix:  "Trims spaces, corrects the case, splits a string of several rules, and adds `domain:`." + allowDoc,
		Bad:  newSettingsExample(`"deny": ["bash(git push *)"]`),
		Good: newSettingsExample(`"deny": ["Bash(git push *)"]`),
	}, {
		ID: unknownToolID, Severity: check.Error,
		Summary: "A permission rule names a tool that does not exist",
		Doc: "A rule for a misspelled or removed tool, or for another product's tool such as `Shell`, matches " +
			"nothing. A name that resembles no tool may be newer than ccfg, and is reported as info." + severityDoc,
		Fix:  "Corrects the spelling, and replaces `MultiEdit(path)` with `Edit(path)`." + allowDoc,
		Bad:  newSettingsExample(`"deny": ["Webfetch"]`),
		Good: newSettingsExample(`"deny": ["WebFetch"]`),
	}, {
		ID: deadBashRuleID, Severity: check.Error,
		Summary: "A Bash rule matches no real command",
		Doc: "A Bash rule is an exact command, a prefix that ends in `:*`, or a pattern where `*` matches any text. " +
			"The forms do not combine: a `*` before a final `:*` is literal, as is a colon elsewhere. There are no " +
			"lists or regular expressions. Each command is matched separately, without its redirects." + severityDoc,
		Fix:  "Trims spaces, replaces `:*` with ` *`, and splits a list of commands into rules." + allowDoc,
		Bad:  newSettingsExample(`"deny": ["Bash(git * --force:*)"]`),
		Good: newSettingsExample(`"deny": ["Bash(git * --force)", "Bash(git * --force *)"]`),
	}, {
		ID: deadPathRuleID, Severity: check.Error,
		Summary: "A path rule matches no file",
		Doc: "Claude Code uses only `Read(path)` and `Edit(path)`; `Edit(path)` also applies to Write and " +
			"redirects. The path is a gitignore pattern, without braces, variables, `..` or backslashes. It starts " +
			"with `//` for the root, `~/` for home, or `/` for the project. Unicode is not normalized, so a " +
			"decomposed accent does not match a composed one." + severityDoc,
		Fix:  "Writes `Edit(path)`, one rule per item in braces, `~/` for `$HOME/`, and `//` for the root." + allowDoc,
		Bad:  newSettingsExample(`"deny": ["Write(db/migrations/**)"]`),
		Good: newSettingsExample(`"deny": ["Edit(db/migrations/**)"]`),
	}, {
		ID: deadNameRuleID, Severity: check.Error,
		Summary: "A rule for an MCP tool, a host, a skill or a subagent can never match",
		Doc: "An MCP rule is `mcp__SERVER` or `mcp__SERVER__TOOL`, with `*` as the only wildcard and `_` for a dot " +
			"or space in the server name. `WebFetch(domain:HOST)` accepts no path or port. `Skill(name)` accepts " +
			"only a final `:*` or ` *`, `Agent(name)` accepts no wildcard, and `ask` ignores both." + severityDoc,
		Fix:  "Rewrites the name in the supported form." + allowDoc,
		Bad:  newSettingsExample(`"deny": ["mcp__billing__.*"]`),
		Good: newSettingsExample(`"deny": ["mcp__billing__*"]`),
	}, {
		ID: spaceBeforeBracketID, Severity: check.Error,
		Summary: "A space before the parenthesis makes an allowed-tools entry match the whole tool",
		Doc: "`allowed-tools` and `disallowed-tools` are split at spaces, so `Bash (git status)` becomes " +
			"`Bash`, which matches every command, and an invalid entry `(git status)`.",
		Fix:  "Removes the space in `allowed-tools`, which narrows the grant.",
		Bad:  newSkillExample("Bash (git status)"),
		Good: newSkillExample("Bash(git status)"),
	}}
	for i := range checks {
		checks[i].Run = func(s *Inventory, report check.Report) {
			for _, finding := range s.ensureRulesDiagnosed().findingsByCheckID[checks[i].ID] {
				report(finding)
			}
		}
	}
	return checks
}

func newSettingsExample(permissionMembers string) check.Example {
	return check.NewExample(".claude/settings.json", "{\n  \"permissions\": {"+permissionMembers+"}\n}\n")
}

func newSkillExample(allowedTools string) check.Example {
	text := "---\ndescription: Summarize the working tree\nallowed-tools: " + allowedTools + "\n---\nSummarize it.\n"
	return check.NewExample(".claude/skills/status/SKILL.md", text)
}
